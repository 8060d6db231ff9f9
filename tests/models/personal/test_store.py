import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal import actions, learning, store
from forewrite_models.personal.snapshot import read_personal
from forewrite_models.personal.store import look_in_store, with_store
from forewrite_models.personal.store_file import StoreDamaged, set_aside_files, store_path
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import PlainText
from tests.home import move_home
from tests.models.workspace.following import ngrams, write

# Spills its changes into the file, as a commit does, and waits there to be killed.
HALF_WRITTEN = """
from forewrite_models.personal import store
def write(changing):
    changing.remove_rule("moist", "blocked")
    changing.set_text("big", "halfway " * 500_000)
    print(flush=True)
    input()
store.PRAGMAS["cache_spill"] = "ON"
store.with_store(write, print, create=True)
"""


@pytest.fixture(autouse=True)
def impatience(monkeypatch):
    monkeypatch.setattr(store, "STILL_SECONDS", 0)


@pytest.fixture
def model(build_model):
    return build_model("we asked about the garden again")


@pytest.fixture
def learn(tmp_path, model):
    def learn(text, name="a.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return learning.learn_paths([tmp_path / name], [model], lambda *_: None)

    return learn


def learned():
    return look_in_store(actions.learned_words)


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
    assert "block it" in change("forget", "zorbel")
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


@pytest.mark.parametrize("harm", [lambda data: b"x" * len(data), lambda data: data[:4000]])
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
    move_home(monkeypatch, tmp_path / "file")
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


def about(name):
    return f"We asked {name} about {name}."


def names():
    return {word: count for word, count in learned().items() if word not in "We asked about"}


def test_learning_a_folder_again_makes_the_store_match_it(tmp_path, model):
    files = {"a.md": "Abel", "b.md": "Bela", "x/c.md": "Cleo", "d.md": "Dora", "e.txt": "Eve"}
    write(root := tmp_path / "notes", {name: about(word) for name, word in files.items()})
    write(tmp_path, {"notes2/f.md": about("Fay")})
    learning.learn_paths([root, tmp_path / "notes2"], [model], print)
    (root / "b.md").unlink()
    write(root, {".gitignore": "x/", "d.md": about("Dina"), "e.txt": b"unreadable for now \xff"})
    assert learning.learn_paths([root], [model], print).forgotten == 2
    assert names() == dict.fromkeys(["Abel", "Dina", "Eve", "Fay"], 2)
    assert b"cleo" not in stored_bytes()
    write(root, {".gitignore": "*"})
    learning.learn_paths([root / "a.md"], [model], print)
    assert "Abel" not in names()


def test_text_counts_once_wherever_it_lives_and_can_be_forgotten(tmp_path, model):
    write(tmp_path, {"old/a.md": about("Abel"), "old/b.md": about("Bela")})
    write(tmp_path, {"copy/a.md": about("Abel")})
    learning.learn_paths([tmp_path / "old", tmp_path / "copy"], [model], print)
    change("block", "moist")
    (tmp_path / "old").rename(new := tmp_path / "new")
    learning.learn_paths([new], [model], print)
    assert names() == {"Abel": 2, "Bela": 2}
    shutil.rmtree(new)
    assert "2 files" in learning.forget_paths([new], print)
    assert names() == {"Abel": 2}
    learning.forget_paths([tmp_path / "copy" / "a.md"], print)
    assert (learned(), read_personal().model) == ({}, None)
    assert read_personal().rules.blocked == {"moist"}
    assert b"abel" not in stored_bytes()


def test_named_files_are_judged_from_the_current_folder(tmp_path, model, monkeypatch):
    write(tmp_path, dict.fromkeys([".notes/a.md", "diary/b.md", "x/diary/c.md"], about("Plum")))
    write(tmp_path, {"ok.md": about("Abel"), "the-secret-garden.md": about("Bela") + "\nPIN: plum"})
    paths = [Path(name) for name in ("ok.md", ".notes/a.md", ".notes", "diary/b.md", "diary", "x")]
    for folder in (tmp_path, tmp_path.parent, Path.home()):
        monkeypatch.chdir(folder)
        named = [tmp_path / path for path in [*paths, "the-secret-garden.md"]]
        learning.learn_paths(named, [model], print, ["diary/"])
        assert names() == {"Abel": 2, "Bela": 2}


def test_forgetting_a_word_keeps_the_abbreviations_and_names_that_hold_it(learn):
    learn("We asked Priya Raman, Priya Shah, Raman and Shah about C and C.")
    actions.set_abbreviation("ott", "over the top", print)
    actions.change_each("add", ["Priya  Raman", "C++", "Priya Shah"], print)
    assert "“ott”" in change("forget", "the")
    change("forget", "priya raman")
    change("forget", "C++")
    rules = read_personal().rules
    assert (rules.abbreviations, rules.added) == ({"ott": "over the top"}, {"Priya Shah"})
    assert [learned()[word] for word in ("Priya", "Raman", "C")] == [1, 1, 2]
    change("forget", "ott")
    assert not read_personal().rules.abbreviations


def test_a_half_copied_file_is_left_alone_by_readers_and_by_saves(learn, tmp_path, model):
    learn(about("Zorbel") * 999)
    whole = store_path().read_bytes()
    store_path().write_bytes(whole[: len(whole) // 2])
    with pytest.raises(StoreDamaged):
        read_personal()
    with pytest.raises(StoreDamaged):
        learning.learn_saved({tmp_path / "b.md": "we asked"}, [model])
    with store_path().open("ab") as file:
        file.write(whole[len(whole) // 2 :])
    assert read_personal().model.word_id("zorbel")
    assert not set_aside_files(store_path())


def test_rules_and_texts_are_recovered_from_a_file_that_is_cut_short(learn):
    change("block", "moist")
    learn(about("Zorbel"))
    store_path().write_bytes(store_path().read_bytes()[:-5000])
    actions.change_each("add", ["Quillon"], (notes := []).append)
    personal = read_personal()
    assert (personal.rules.blocked, personal.rules.added) == ({"moist"}, {"Quillon"})
    assert personal.model.word_id("zorbel")
    assert "Rules recovered: 1" in notes[0]


def test_an_unreadable_model_is_counted_again(learn):
    learn(about("Zorbel"))
    with closing(sqlite3.connect(store_path())) as connection, connection:
        connection.execute("UPDATE model SET contents = 'rubbish'")
    assert read_personal().model.word_id("zorbel")
    learn(about("Quillon") + " Zorbel", "b.md")
    assert (learned()["Zorbel"], set_aside_files(store_path())) == (3, [])


def test_saves_give_the_counts_of_a_recount_without_one(tmp_path, model, monkeypatch):
    monkeypatch.setattr(store, "SMALL_TOKENS", 0)
    chance, words = random.Random(3), "we asked about the garden again <s> <s>".split()  # noqa: SIM905
    (tmp_path / "first.md").write_text("We asked about the garden. " * 3)
    learning.learn_paths([tmp_path / "first.md"], [model], print)
    settled = read_personal().revisions[0]
    for number in range(25):
        text = " ".join(chance.choices(words, k=20) + [f"name{'abc'[number % 3]}"] * 2)
        learning.learn_saved(
            {tmp_path / chance.choice(["first.md", "a.md", "b.md"]): text}, [model]
        )
    layered = read_personal()
    assert layered.revisions[0] == settled
    learning.settle(print, even_if_settled=False)
    assert read_personal().revisions[0] != settled
    assert ngrams(layered.model) == ngrams(read_personal().model)
