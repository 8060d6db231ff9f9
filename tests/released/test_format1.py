"""What release 0.1.0 stored must open whole. It made every file in format1/ from text.txt.

Never make these files again: a later format gets a folder of its own.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from forewrite_models.personal.store_file import store_path

FILES = Path(__file__).parent / "format1"
OFFERS = {
    "The harbour ma": "master",
    "we don't wait for openk": "OpenKiln",
    "The ledger isn’": "isn’t",
    "by the caf": "café",
    "Die Straß": "Straße",
    "Bugün İst": "İstanbul",
    "тихая гав": "гавань",
    "Il aime l'armo": "l'armoire",
}


def forewrite(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


def entries(text):
    return sorted(json.loads(text), key=lambda entry: (entry["kind"], entry["word"]))


def offered(text, *options):
    return forewrite("suggest", text, *options).splitlines()


@pytest.fixture
def released_store():
    store_path().parent.mkdir(parents=True)
    shutil.copy(FILES / "personal.db", store_path())


def test_a_model_keeps_every_count():
    counts = forewrite("export", FILES / "model.db", "--format", "tsv")
    assert sorted(counts.splitlines()) == sorted(
        (FILES / "counts.tsv").read_text("utf-8").splitlines()
    )


@pytest.mark.parametrize(("text", "word"), OFFERS.items())
def test_a_model_offers_its_words(text, word):
    assert word.endswith(offered(text, "--model", FILES / "model.db")[0])


def test_a_store_keeps_every_entry_through_a_change(released_store):
    released = entries((FILES / "words.json").read_text("utf-8"))
    assert entries(forewrite("words", "export")) == released
    forewrite("words", "add", "Saltmarch")
    now = entries(forewrite("words", "export"))
    assert [entry for entry in now if entry["word"] != "Saltmarch"] == released


def test_a_store_is_in_force(released_store):
    assert offered("Weather permitting we ")[0] == "sail"
    assert offered("We met Zorv")[0] == "Zorvath"
    assert "Tidewrack" in offered("See tidew")
    assert offered("Regards, sig")[0] == "Yours, the harbour master"
    assert "moist" not in offered("The cake was mois")
    assert "shit" in offered("Oh shi")


def test_an_export_imports_whole():
    forewrite("words", "import", FILES / "words.json")
    released = entries((FILES / "words.json").read_text("utf-8"))
    assert entries(forewrite("words", "export")) == released


def test_a_store_is_in_force_after_its_migration(released_store):
    forewrite("words", "add", "Saltmarch")
    test_a_store_is_in_force(None)


def test_a_text_that_a_store_holds_is_not_counted_twice(released_store, tmp_path):
    (file := tmp_path / "moved.txt").write_text("We met Zorvath. We met Zorvath.")
    with closing(sqlite3.connect(store_path())) as connection, connection:
        tokens = "We met Zorvath <s> We met Zorvath <s> <s>"
        connection.execute("UPDATE texts SET tokens = ?", [tokens])
    forewrite("learn", file)
    assert "Zorvath\tlearned\t2" in forewrite("words", "list")
