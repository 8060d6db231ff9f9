import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal import actions, learning
from forewrite_models.personal.snapshot import read_personal
from forewrite_models.personal.store import with_store
from forewrite_models.personal.store_file import set_aside_files, store_path
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import PlainText

# Spills its changes into the file, as a commit does, and waits there to be killed.
HALF_WRITTEN = """
from forewrite_models.personal import store
def write(changing):
    changing.remove_rule("moist", "blocked")
    changing.set_text("big", ["halfway"] * 500_000)
    print(flush=True)
    input()
store.PRAGMAS["cache_spill"] = "ON"
store.with_store(write, print, create=True)
"""


@pytest.fixture
def learn(tmp_path, build_model):
    model = build_model("we asked about the garden again")

    def learn(text, name="a.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return learning.learn_paths([tmp_path / name], [model], lambda *_: None)

    return learn


def learned():
    return with_store(actions.learned_words, print, create=False)


def change(action, word):
    return actions.change_each(action, [word], print)[0]


def stored_bytes():
    return b"".join(file.read_bytes() for file in store_path().parent.iterdir()).lower()


def test_learning_again_replaces_a_files_share(learn):
    learn("Zorbel asked Zorbel.")
    learn("the garden", "b.md")
    learn("Quillon asked Quillon.")
    learn("Quillon asked Quillon.")
    assert learned() == {"Quillon": 2, "asked": 1, "the": 1, "garden": 1}
    assert b"zorbel" not in stored_bytes()


def test_code_keys_and_one_off_misspellings_are_not_stored(learn):
    learn("The gardne, plumKq83zv plumKq83zv `plumb plumb` me@plum.org\n\n```\nplumb plumb\n```")
    assert list(learned()) == ["The"]
    assert b"plum" not in stored_bytes()
    assert b"gardne" not in stored_bytes()


@pytest.mark.parametrize("name", [".env", "ignored.md", "passwords.txt", "a.py"])
def test_private_files_are_refused_even_by_name(learn, tmp_path, name):
    (tmp_path / ".gitignore").write_text("ignored.md")
    with pytest.raises(ForewriteError, match=f"Skipped .*{name}"):
        learn("plum plum", name)
    assert not store_path().parent.exists()


def test_forgetting_leaves_no_trace_and_joins_no_neighbours(learn):
    learn("We asked Zorbel about ZORBEL’s garden. " * 3000, "zorbel.md")
    change("add", "Zorbel")
    with_store(lambda store: actions.abbreviate(store, "zz", "Dear Zorbel,"), print, create=True)
    assert "`block`" in change("forget", "zorbel")
    assert b"zorbel" not in stored_bytes()
    assert set(learned()) == {"We", "asked", "about", "garden"}
    model = read_personal().model
    after_asked = model.continuations(1, 0, model.word_id("asked"))
    assert after_asked is None


def test_a_block_outlasts_forgetting_and_allow_lifts_it():
    change("block", "Moist")
    assert "stays blocked" in change("forget", "moist")
    assert read_personal().rules.blocked == {"moist"}
    change("allow", "MOIST")
    assert not read_personal().rules.blocked


def test_english_words_do_not_crowd_out_german(learn, build_model):
    learn("We sat in the garden. It is in the house. We walked in the dark. " * 200)
    german = "wir sind in der stadt\nsie ist in dem haus\nwir gehen in die schule\ndas ist gut"
    predictor = Predictor([Model(build_model(f"{german}\n" * 3))], Options())
    predictor.set_learned("personal", read_personal().model)
    text = "Das ist gut. Sie ist in dem Haus. Wir gehen in die Schule. Wir sind in "
    predictor.open(document := Document(text, PlainText()))
    while predictor.catch_up():
        pass
    best = [item.text for item in predictor.suggest(document, 0, len(text)).items[:3]]
    assert sorted(best) == ["dem", "der", "die"]


def test_reading_and_erasing_make_no_file():
    assert read_personal().model is None
    change("forget", "zorbel")
    with_store(actions.clear, print, create=False)
    assert not store_path().parent.exists()


@pytest.mark.skipif(os.name == "nt", reason="needs permission bits")
def test_only_its_owner_can_read_it():
    change("add", "Zorbel")
    assert (store_path().stat().st_mode | store_path().parent.stat().st_mode) & 0o077 == 0


@pytest.mark.parametrize("harm", [lambda data: b"x" * len(data), lambda data: data[:5000]])
def test_a_damaged_file_is_set_aside_until_cleared(harm):
    change("add", "Zorbel")
    store_path().write_bytes(damaged := harm(store_path().read_bytes()))
    notes = []
    actions.change_each("add", ["Quillon"], notes.append)
    [copy] = set_aside_files(store_path())
    assert copy.read_bytes() == damaged
    assert str(copy) in notes[0]
    assert read_personal().rules.added == {"Quillon"}
    with_store(actions.clear, print, create=False)
    assert not copy.exists()
    assert b"quillon" not in stored_bytes()


def test_a_newer_file_is_left_alone():
    change("add", "Zorbel")
    with closing(sqlite3.connect(store_path())) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = store_path().read_bytes()
    with pytest.raises(ForewriteError, match="newer"):
        change("add", "Quillon")
    assert store_path().read_bytes() == before


def test_a_data_folder_that_cannot_be_made(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file"))
    assert read_personal().model is None
    with pytest.raises(ForewriteError, match="cannot store your words"):
        change("add", "Zorbel")


def test_past_the_limit_nothing_is_learned(learn, monkeypatch):
    monkeypatch.setattr(learning, "MAX_TOKENS", 5)
    learn("the garden again")
    with pytest.raises(ForewriteError, match="limit"):
        learn("we asked about", "b.md")
    assert set(learned()) == {"the", "garden", "again"}


def test_a_kill_during_a_write_loses_nothing_earlier():
    change("block", "moist")
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", HALF_WRITTEN], stdin=pipe, stdout=pipe) as writer:
        writer.stdout.readline()
        writer.kill()
    assert b"halfway" in store_path().read_bytes()
    assert read_personal().rules.blocked == {"moist"}
    assert b"halfway" not in stored_bytes()
