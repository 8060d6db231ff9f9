import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from forewrite_models.errors import ModelError
from forewrite_models.ngrams.reader import Model
from tests.models.reference import generated_text
from tests.models.writer import Writer


@pytest.fixture
def path(build_model, tmp_path):
    return shutil.copy(build_model("the harbour is calm\nthe harbour"), tmp_path / "a b?#%.db")


def alter(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_an_odd_file_name_is_just_a_name(path):
    assert Model(path).word_id("harbour")


def test_missing_empty_foreign_and_truncated_files(path, tmp_path):
    with pytest.raises(ModelError, match="no such model"):
        Model(tmp_path / "absent.db")
    whole = path.read_bytes()
    for contents, message in [(b"", "not a"), (b"words " * 99, "not a"), (whole[:5000], "damaged")]:
        path.write_bytes(contents)
        with pytest.raises(ModelError, match=message):
            Model(path)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA application_id = 7", "not a Forewrite model"),
        ("PRAGMA user_version = 2", "newer model"),
        ("DELETE FROM info", "damaged"),
        ("UPDATE info SET value = '[[[['", "damaged"),
        ("DELETE FROM words WHERE word = '<s>'", "damaged"),
        ("DELETE FROM words WHERE word = 'calm'", "damaged"),
        ("UPDATE words SET id = 1e15 WHERE word = 'the'", "damaged"),
        ("UPDATE contexts1 SET entries = x'ffffff0101'", "damaged"),
        ("UPDATE contexts1 SET width = 3", "damaged"),
        ("UPDATE contexts1 SET entries = x''", "damaged"),
        ("UPDATE contexts0 SET entries = 'text'", "damaged"),
        (
            "DROP TABLE words; CREATE VIEW words AS WITH RECURSIVE r(id) AS"
            " (SELECT 1 UNION ALL SELECT id + 1 FROM r) SELECT id, '' word FROM r",
            "damaged",
        ),
    ],
)
def test_an_altered_model_is_refused_with_its_name(path, script, message):
    alter(path, script)
    with pytest.raises(ModelError, match=message) as refusal:
        Writer(path).open("the ¦").menu()
    assert str(path) in str(refusal.value)


@pytest.mark.parametrize("form", ["harbour\x1b[2J", "harbour\nrm -rf", "${1:harbour}", "other"])
def test_a_strangers_model_cannot_insert_anything_but_the_word(path, form):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE words SET form = ? WHERE word = 'harbour'", [form])
    assert Writer(path).open("the harb¦").menu() == []


def test_random_damage_gives_words_or_a_model_error(build_model, tmp_path):
    whole = build_model(generated_text(1, lines=1500), order=3).read_bytes()
    chance = random.Random(0)
    refused = 0
    for attempt in range(150):
        damaged = bytearray(whole)
        for _ in range(40):
            damaged[chance.randrange(100, len(whole))] = chance.randrange(256)
        (path := tmp_path / f"{attempt}.db").write_bytes(damaged)
        try:
            writer = Writer(path)
            for marked in ["¦", "a ¦", "ab c¦", "cab bacc¦"]:
                assert all(word.isalpha() for word in writer.only(marked).menu())
        except ModelError:
            refused += 1
    assert 0 < refused < 150
