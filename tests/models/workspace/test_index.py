import os
import random
import shutil

import pytest

from forewrite_models.ngrams import counting, in_memory
from forewrite_models.workspace import index, survey
from tests.models.workspace.following import Workspace, ngrams, write

WORDS = ["the", "The", "a", "of", "sea", "boat", "sails", "calm", "Zorbel", "café", ",", ".", "."]
RARE = ["aardvark", "Middle", "zzz", "Ångström"]
FOLDERS = ["", "x/", "x/y/", "z/"]


@pytest.fixture(autouse=True)
def small_scale(monkeypatch):
    monkeypatch.setattr(index, "SMALL_BYTES", 0)
    monkeypatch.setattr(index, "_LAYER_TOKENS", 30)


def prose(chance):
    return " ".join(chance.choices(WORDS * 5 + RARE, k=chance.randint(1, 25)))


def change_something(root, chance):
    """Returns the paths that an editor would report."""
    files = sorted(root.rglob("*.md"))
    file, folder = chance.choice(files), root / chance.choice(FOLDERS[1:])
    new = root / f"{chance.choice(FOLDERS)}{chance.randrange(99)}.md"
    match chance.randrange(9):
        case 0 if len(files) > 3:
            file.unlink()
        case 1 if folder.exists() and not (moved := root / f"m{len(files)}").exists():
            return [folder, folder.rename(moved)]
        case 2:
            write(root, {".gitignore": chance.choice(["", "y/", "1*", "/z"])})
            return [root / ".gitignore"]
        case 3 if folder.exists() and len(files) - len(list(folder.rglob("*.md"))) > 3:
            shutil.rmtree(folder)
            return [folder]
        case 4 | 5:
            write(root, {file: f"{file.read_text('utf-8')}\n\n{prose(chance)}"})
        case _:
            write(root, {(file := chance.choice([file, new, new])): prose(chance)})
    return [file]


def started(root, chance):
    write(root, {f"{folder}{n}.md": prose(chance) for folder in FOLDERS for n in range(3)})
    return Workspace(root)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_the_counts_are_a_fresh_indexs(tmp_path, seed):
    workspace, layered = started(tmp_path, chance := random.Random(seed)), 0
    for step in range(30):
        # Folders' times may be too coarse to show changes that come as fast as these.
        for folder in workspace.survey.folders:
            os.utime(folder, (step, step))
        workspace.update()
        changed = change_something(tmp_path, chance)
        workspace.update(changed if seed % 2 else None)
        fresh = Workspace(tmp_path)
        assert workspace.survey.files == fresh.survey.files
        assert ngrams(workspace.index.model) == ngrams(fresh.index.model)
        layered += not workspace.index.is_settled
    assert layered > 20


def test_a_pruned_index_offers_nothing_deleted_and_settles_to_a_fresh_one(tmp_path, monkeypatch):
    monkeypatch.setattr(in_memory, "_MIN_COUNTS", [(float("inf"), (1, 2, 2, 3, 3))])
    workspace = started(tmp_path, chance := random.Random(7))
    for _ in range(30):
        workspace.update(change_something(tmp_path, chance))
        ours, fresh = ngrams(workspace.index.model), ngrams(Workspace(tmp_path).index.model)
        assert all(count <= fresh[ngram] for ngram, count in ours.items())
        assert all(ours[word] == count for word, count in fresh.items() if " " not in word)
    workspace.run(workspace.index.plan_settling())
    models = workspace.index.model, Workspace(tmp_path).index.model
    for table in ("info", "words", *(f"contexts{length}" for length in range(5))):
        assert len({tuple(model.query(f"SELECT * FROM {table}")) for model in models}) == 1


def test_counting_in_parts_changes_nothing(monkeypatch):
    texts = [prose(random.Random(seed)) for seed in range(50)]
    whole = in_memory.own_model(texts)
    monkeypatch.setattr(counting, "_POSITIONS_A_PART", 40)
    assert in_memory.own_model(texts) == whole


def test_only_what_changed_is_read_again(tmp_path):
    workspace = started(tmp_path, random.Random(1))
    assert workspace.update() is workspace.update([tmp_path / "x", tmp_path / "1.md"]) is None
    write(tmp_path, {"x/1.md": "Quillon"})
    assert list(workspace.update().job(print).texts) == [str(tmp_path / "x" / "1.md")]


def test_a_folder_that_is_not_indexed_says_why(home, tmp_path):
    write(home, {"a.md": "mine"})
    write(tmp_path, {".gitignore": "notes", "notes/a.md": "mine"})
    for root, reason in [(home, "home folder"), (tmp_path / "notes", "git ignores it")]:
        workspace = Workspace(root)
        assert not workspace.words()
        assert reason in workspace.notes[0]


def test_past_the_limit_the_newest_files_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "MAX_BYTES", 5)
    write(tmp_path, {"a.md": "old", "b.md": "new"})
    os.utime(tmp_path / "a.md", (1, 1))
    workspace = Workspace(tmp_path)
    assert workspace.words() == {"new"}
    assert "limits" in workspace.notes[0]
