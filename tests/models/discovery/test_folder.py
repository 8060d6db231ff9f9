import os
import random
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from forewrite_models.discovery import folder
from forewrite_models.discovery.folder import Folder, why_skipped_by_name
from forewrite_models.discovery.privacy import Privacy
from forewrite_models.prose import is_prose_path
from tests.models.workspace.following import Workspace, write

NAMES = ["a.md", "b.txt", "x/a.md", "x/b.txt", "x/y/a.md", "x/y/c d.md", "y/a.md", "y/x/b.txt"]
NAMES += ["2024.md", "x/B 1.md", "é.md", "#a.md", "!a.md", "[a].md"]
PATTERNS = ["*", "*/", "*.md", "x", "x/", "/x", "y/", "x/y", "x/*", "**/y", "a.md", "/a.md"]
PATTERNS += ["x/**/a.md", "[ab].*", "c d.md ", "# a.md", "[z-a]", "y/*.md"]
PATTERNS += ["[[:digit:]]*.md", "[![:lower:]]*", "*[[:space:]]?.md", "?.md", "??.md", "é*", "x/**"]
PATTERNS += [
    r"\#a.md",
    r"\!a.md",
    r"\[a].md",
    "[a.md",
    "**/x/",
    "/**/b.txt",
    "x**",
    "**",
    "[]a].md",
]


def found(root, exclude=(), **options):
    walk = Folder(root, exclude, **options).walk(is_prose_path)
    return {Path(path).relative_to(root).as_posix() for path in walk.files}


def why_private(file, roots, exclude):
    return Privacy(roots, exclude).why_private(file)


def git(root, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=root, text=True)


def untracked(root):
    return set(git(root, "ls-files", "-o", "--exclude-standard", "-z").split("\0")) & set(NAMES)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_ignores_what_git_ignores(tmp_path):
    git(tmp_path, "init", "-q")
    git(tmp_path, "config", "--global", "core.excludesFile", "~/git/my ignores")
    write(tmp_path, dict.fromkeys(NAMES, "text"))
    chance = random.Random(1)
    for round_number in range(150):
        files = [".gitignore", "x/.gitignore", ".git/info/exclude", Path.home() / "git/my ignores"]
        rules = {}
        for file in files:
            chosen = chance.choices(PATTERNS, k=chance.randint(0, 2))
            lines = [chance.choice(["", "!"]) + pattern for pattern in chosen]
            rules[file] = "\r\n".join([*lines, "#" * round_number])
        write(tmp_path, rules)
        expected = untracked(tmp_path)
        assert found(tmp_path) == expected, rules
        assert {n for n in NAMES if not why_private(tmp_path / n, [tmp_path], [])} == expected
        assert found(tmp_path / "x") == {name[2:] for name in expected if name.startswith("x/")}


def test_only_the_writers_own_prose_is_indexed(tmp_path):
    files = {
        "a.md": "\ufeffkept\r\n\r\n```\r\nfenced\r\npassword: example\r\n```",
        ".hidden/a.md": "hidden",
        "a.py": "# code",
        "binary.txt": b"binary\0\1\2\3",
        "latin.txt": b"caf\xe9",
        "node_modules/x/README.md": "dependency",
        "requirements-dev.txt": "requirement",
        "secrets/a.md": "secret",
        "wifi.txt": "kept\nPassword: plumtree\n",
    }
    write(root := tmp_path / "root", files)
    if hasattr(os, "mkfifo"):
        os.mkfifo(root / "pipe.md")
    assert Workspace(root).words() == {"kept"}


def test_links_are_followed_only_when_everything_is_taken(tmp_path):
    write(tmp_path, {"outside/a.md": "", "root/b.md": ""})
    root = tmp_path / "root"
    for name, target in [("link.md", "outside/a.md"), ("linked", "outside"), ("loop", "root")]:
        with suppress(OSError):
            (root / name).symlink_to(tmp_path / target)
        if not (root / name).is_symlink():
            pytest.skip("needs links")
    skipped = Folder(root).walk(is_prose_path).skipped
    assert (found(root), *map(len, skipped.values())) == ({"b.md"}, 2, 1)
    assert list(skipped) == [folder.OUTSIDE, folder.LINKED]
    assert found(root, take_all=True) == {"b.md", "link.md", "linked/a.md"}
    assert why_private(root / "link.md", [root], []) == folder.OUTSIDE
    assert why_private(tmp_path / "outside" / "a.md", [root], []) is None


def test_a_workspace_may_itself_lie_in_a_hidden_folder(tmp_path):
    write(root := tmp_path / ".notes", {"a.md": "kept", "old/b.md": "old"})
    assert found(root, ["old/"]) == {"a.md"}
    assert why_private(root / "a.md", [root], []) is None
    assert why_private(root / "a.md", [], []) == folder.HIDDEN


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    ("files", "variables"),
    [
        ({".git/config": "[core]\nexcludesFile = rules"}, {}),
        ({".git/config": '[CORE] excludesfile = "x/#;" rules ; comment', "x/#; rules": "a.md"}, {}),
        ({"other": "[core]\n\texcludesFile = rules"}, {"GIT_CONFIG_GLOBAL": "{}/other"}),
        ({"other": "[core]\n\texcludesFile = rules"}, {"GIT_CONFIG_SYSTEM": "{}/other"}),
        ({".git/config": "[include]\npath = ../other", "other": "[core]\nexcludesFile=rules"}, {}),
        ({".git/config": "[core]\nignorecase", ".gitignore": "A.MD"}, {}),
        (
            {},
            {
                "GIT_CONFIG_COUNT": "1",
                "GIT_CONFIG_KEY_0": "core.excludesFile",
                "GIT_CONFIG_VALUE_0": "rules",
            },
        ),
    ],
)
def test_it_reads_gits_settings_as_git_does(tmp_path, monkeypatch, files, variables):
    git(tmp_path, "init", "-q")
    write(tmp_path, {**dict.fromkeys(NAMES, "text"), "rules": "a.md", **files})
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(tmp_path))
    assert "a.md" not in untracked(tmp_path)
    assert found(tmp_path) == untracked(tmp_path)


@pytest.mark.parametrize("repository", [{}, {".git/HEAD": ""}])
def test_a_home_folder_that_ignores_everything_hides_no_workspace(home, repository):
    write(home, {".gitignore": "*\ndiary/", "notes/a.md": "", "diary/a.md": "", **repository})
    assert (found(home / "notes"), found(home / "diary")) == ({"a.md"}, set())


@pytest.mark.parametrize(
    "ignore", [{".gitignore": "c/"}, {".gitignore": "c/*"}, {"c/.gitignore": "*"}]
)
def test_an_ignored_root_is_walked_when_it_is_trusted(tmp_path, ignore):
    write(tmp_path, {"c/a.md": "", "c/x/b.md": "", "c/passwords.md": "", **ignore})
    assert found(tmp_path / "c") == set()
    assert found(tmp_path / "c", trust_root=True) == {"a.md", "x/b.md"}


def test_it_says_what_it_skipped_and_can_take_everything(tmp_path):
    names = {".a.md", "passwords.txt", "node_modules/a.md", "ignored/a.md", "LICENSE.txt", "a.md"}
    write(root := tmp_path / "root", dict.fromkeys([*names, "a.py", ".git/a.md"], ""))
    write(root, {".gitignore": "ignored"})
    skipped = Folder(root).walk(is_prose_path).skipped
    assert {why: {Path(path).name for path in paths} for why, paths in skipped.items()} == {
        folder.HIDDEN: {".a.md", ".git"},
        folder.CREDENTIALS: {"passwords.txt"},
        folder.DEPENDENCY: {"node_modules"},
        folder.IGNORED: {"ignored"},
        folder.NOT_WRITING: {"LICENSE.txt"},
        folder.UNWANTED: {"a.py", ".gitignore"},
    }
    assert found(root, take_all=True) == names
    assert not Folder(root).walk(is_prose_path, max_entries=3).is_complete
    assert {name for name in names if not why_skipped_by_name(Path(name))} == {
        "a.md",
        "ignored/a.md",
    }
