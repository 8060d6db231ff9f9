"""What git would ignore. Git itself is never run: a folder's settings can make it run programs."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from forewrite_models.file_stamp import Stamp, stamp

_CASE = re.IGNORECASE if sys.platform in ("darwin", "win32") else re.NOFLAG
_CONFIG_PATH = re.compile(r'(?im)^\s*(excludesfile|path)\s*=\s*"?([^"#;\n]+)')
_MAX_INCLUDE_DEPTH = 3


class Patterns:
    """The lines of one ignore file."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rules: list[tuple[re.Pattern[str], bool]] = []
        for line in lines:
            # Like git, pass over a line that is no pattern.
            with contextlib.suppress(ValueError, re.error):
                expression, ignores = GitIgnoreSpecPattern.pattern_to_regex(line)
                if expression and ignores is not None:
                    self._rules.append((re.compile(expression, _CASE), ignores))

    def verdict(self, relative: str) -> bool | None:
        """Whether the last pattern that matches ignores the path. A folder's ends in a slash."""
        for expression, ignores in reversed(self._rules):
            # A match that ends early is of a parent folder, which has had its own verdict.
            if any(
                match.lastgroup is None or match.end() == len(relative)
                for match in expression.finditer(relative)
            ):
                return ignores
        return None


# Patterns with the folder that they are relative to, the strongest last.
Scope = tuple[tuple[Path, Patterns], ...]


def is_ignored(scope: Scope, path: Path, is_folder: bool) -> bool:
    """For a path whose own folder is not ignored."""
    for base, patterns in reversed(scope):
        verdict = patterns.verdict(path.relative_to(base).as_posix() + "/" * is_folder)
        if verdict is not None:
            return verdict
    return False


def enter(scope: Scope, folder: Path) -> Scope:
    """The scope inside a folder, from the scope around it."""
    files = [folder / ".gitignore"]
    if _is_repository(folder):
        git_folder = _git_folder(folder)
        files = [*_global_ignore_files(git_folder), git_folder / "info" / "exclude", *files]
        scope = ()
    stamped = [(file, stamp(file)) for file in files]
    return (*scope, *((folder, _patterns(file, when)) for file, when in stamped if when))


def scope_inside(folder: Path) -> Scope | None:
    """None if the folder is itself ignored. Ignore files count outside a repository too."""
    chain = [folder, *folder.parents]
    top = next((depth for depth, up in enumerate(chain) if _is_repository(up)), len(chain) - 1)
    scope: Scope = ()
    for step in reversed(chain[: top + 1]):
        if is_ignored(scope, step, is_folder=True):
            return None
        scope = enter(scope, step)
    return scope


@lru_cache(maxsize=256)
def _patterns(file: Path, _: Stamp) -> Patterns:
    return Patterns(_read(file).split("\n"))


def _is_repository(folder: Path) -> bool:
    return stamp(folder / ".git") is not None


def _git_folder(repository: Path) -> Path:
    """In a linked work tree or a submodule, `.git` is a file that points elsewhere."""
    own = repository / (_read(repository / ".git").removeprefix("gitdir:").strip() or ".git")
    return own / _read(own / "commondir").strip()


def _global_ignore_files(git_folder: Path) -> list[Path]:
    user = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    configs = [user / "config", Path.home() / ".gitconfig", git_folder / "config"]
    return [user / "ignore", *(file for config in configs for file in _excludes_files(config))]


def _excludes_files(config: Path, depth: int = 0) -> Iterator[Path]:
    for key, value in _CONFIG_PATH.findall(_read(config)):
        named = config.parent / os.path.expanduser(value.strip())  # noqa: PTH111, never raises
        if key.lower() == "excludesfile":
            yield named
        elif depth < _MAX_INCLUDE_DEPTH:
            yield from _excludes_files(named, depth + 1)


def _read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "surrogateescape") if file.is_file() else ""
    except (OSError, ValueError):
        return ""
