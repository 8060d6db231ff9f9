import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from forewrite_models.discovery import folder
from forewrite_models.discovery.credentials import holds_credentials, is_credentials_path
from forewrite_models.discovery.folder import Folder, why_private
from forewrite_models.ngrams.reader import Model
from forewrite_models.workspace import index
from forewrite_models.workspace.index import IndexTask

NAMES = ["a.md", "b.txt", "x/a.md", "x/b.txt", "x/y/a.md", "x/y/c d.md", "y/a.md", "y/x/b.txt"]
PATTERNS = ["*", "*/", "*.md", "x", "x/", "/x", "y/", "x/y", "x/*", "**/y", "a.md", "/a.md"]
PATTERNS += ["x/**/a.md", "[ab].*", "c d.md ", "# a.md", "[z-a]", "y/*.md"]


def write(root, files):
    for name, contents in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def found(root, exclude=()):
    return {path.relative_to(root).as_posix() for path in Folder(root, exclude).prose_files()}


def indexed(root):
    result = IndexTask((root,), (), frozenset(), {})()
    words = Model.from_bytes(result.model).words() if result.model else []
    return set(filter(str.isalpha, words)), result.notes


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_ignores_what_git_ignores(tmp_path):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=tmp_path, text=True)

    git("init", "-q")
    git("config", "--global", "core.excludesFile", "~/my ignores")
    write(tmp_path, dict.fromkeys(NAMES, "text"))
    chance = random.Random(1)
    for round_number in range(150):
        files = [".gitignore", "x/.gitignore", ".git/info/exclude", Path.home() / "my ignores"]
        rules = {}
        for file in files:
            chosen = chance.choices(PATTERNS, k=chance.randint(0, 2))
            lines = [chance.choice(["", "!"]) + pattern for pattern in chosen]
            rules[file] = "\r\n".join([*lines, "#" * round_number])
        write(tmp_path, rules)
        expected = set(git("ls-files", "-o", "--exclude-standard", "-z").split("\0")) & set(NAMES)
        assert found(tmp_path) == expected, rules
        assert {n for n in NAMES if not why_private(tmp_path / n, [tmp_path], [])} == expected
        assert found(tmp_path / "x") == {name[2:] for name in expected if name.startswith("x/")}


def test_only_the_writers_own_prose_is_indexed(tmp_path):
    write(tmp_path, {"outside/a.md": "linked"})
    files = {
        "a.md": "\ufeffkept\r\n\r\n```\r\nfenced\r\npassword: example\r\n```",
        ".hidden/a.md": "hidden",
        "a.py": "# code",
        "binary.txt": b"binary\0",
        "latin.txt": b"caf\xe9",
        "node_modules/x/README.md": "dependency",
        "requirements-dev.txt": "requirement",
        "secrets/a.md": "secret",
        "wifi.txt": "network\nPassword: plumtree\n",
    }
    write(root := tmp_path / "root", files)
    (root / "link.md").symlink_to(tmp_path / "outside" / "a.md")
    (root / "linked").symlink_to(tmp_path / "outside")
    (root / "loop").symlink_to(root)
    if hasattr(os, "mkfifo"):
        os.mkfifo(root / "pipe.md")
    assert indexed(root) == ({"kept"}, [])
    assert why_private(root / "link.md", [root], []) == folder.OUTSIDE
    assert why_private(tmp_path / "outside" / "a.md", [root], []) is None


def test_a_workspace_may_itself_lie_in_a_hidden_folder(tmp_path):
    write(root := tmp_path / ".notes", {"a.md": "kept", "old/b.md": "old"})
    assert found(root, ["old/"]) == {"a.md"}
    assert why_private(root / "a.md", [root], []) is None
    assert why_private(root / "a.md", [], []) == folder.HIDDEN


def test_the_home_folder_is_not_indexed():
    write(Path.home(), {"a.md": "mine"})
    words, [note] = indexed(Path.home())
    assert not words
    assert "home folder" in note


def test_past_the_limit_the_newest_files_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "MAX_BYTES", 5)
    write(tmp_path, {"a.md": "old", "b.md": "new"})
    os.utime(tmp_path / "a.md", (1, 1))
    words, [note] = indexed(tmp_path)
    assert words == {"new"}
    assert "limits" in note


def test_unchanged_files_are_not_counted_again(tmp_path):
    write(tmp_path, {"a.md": "text"})
    first = IndexTask((tmp_path,), (), frozenset(), {})()
    assert not IndexTask((tmp_path,), (), frozenset(), first.files)().is_new


@pytest.mark.parametrize(
    "path",
    [
        "/w/prod.env",
        "/w/myPasswords.md",
        "/w/github-recovery-codes.txt",
        "/w/API_KEY.txt",
        "/w/notes.md.gpg",
        "/dev/shm/pass.Ab12Cd34Ef56G/Xy12Ab-bank.txt",
        "/private/var/folders/ab/cd/T/pass.Ab12Cd34Ef56G/bank.txt",
        "/tmp/gopass-edit123/secret",
        "/tmp/1234567890/values.txt",
    ],
)
def test_names_of_credentials(path):
    assert is_credentials_path(Path(path))


@pytest.mark.parametrize("path", ["/w/secretary.md", "/w/monkeys.txt", "/tmp/tmpab12/essay.md"])
def test_ordinary_names(path):
    assert not is_credentials_path(Path(path))


def test_contents_of_credentials():
    secret = ["-----BEGIN OPENSSH PRIVATE KEY-----", "a\r\nDB_PASSWORD=plum\r\nb", "token: abcd"]
    secret += ["- **Password:** plumtree", '"api_key": "abcd",']
    ordinary = ["Here is the secret: patience.", "Password: choose a long one.", "The key: time"]
    assert all(map(holds_credentials, secret))
    assert not any(map(holds_credentials, ordinary))
