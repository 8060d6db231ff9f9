"""What git would ignore. Paths are strings, as a walk judges very many."""

import codecs
import os
import re
import sys
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from dulwich.wildmatch import MalformedPattern, translate

from forewrite_models.file_stamp import Stamp, stamp

# The names that change what is ignored in the folder that holds them.
RULE_NAMES = frozenset({".gitignore", ".git"})

_USUALLY_IGNORES_CASE = sys.platform in ("darwin", "win32")
_SPECIAL = re.compile(rb"\[.*\]|[*?\\/]")
_TRAILING_SPACES = re.compile(rb"(?<!\\) +$")
_EVERYTHING = re.compile(rb"[*/]+\s*")


class _Rule:
    def __init__(self, line: bytes, ignores_case: bool) -> None:
        self.ignores = not line.startswith(b"!")
        line = line.removeprefix(b"!")
        self._only_folders = line.endswith(b"/")
        line = line.removesuffix(b"/")
        self._is_anchored = b"/" in line
        self._pattern = line.removeprefix(b"/")
        self._flags = re.DOTALL | (re.IGNORECASE if ignores_case else re.NOFLAG)
        # Few paths hold this, so most patterns are never compiled.
        self.literal = max(_SPECIAL.split(line.lower()), key=len)

    def matches(self, relative: bytes, is_folder: bool) -> bool:
        if not self._expression or (self._only_folders and not is_folder):
            return False
        start = 0 if self._is_anchored else relative.rfind(b"/") + 1
        return self._expression.fullmatch(relative, start) is not None

    @cached_property
    def _expression(self) -> re.Pattern[bytes] | None:
        try:
            return re.compile(translate(self._pattern), self._flags)
        except MalformedPattern:  # git passes over it too
            return None


class Patterns:
    """The lines of one ignore file."""

    def __init__(self, lines: Iterable[bytes], ignores_case: bool = _USUALLY_IGNORES_CASE) -> None:
        trimmed = (_TRAILING_SPACES.sub(b"", line) for line in lines if not line.startswith(b"#"))
        self._rules = [_Rule(line, ignores_case) for line in trimmed if line][::-1]

    def __bool__(self) -> bool:
        return bool(self._rules)

    def verdict(self, relative: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores the path."""
        path = os.fsencode(relative.replace(os.sep, "/"))
        lower = path.lower()
        for rule in self._rules:
            if rule.literal in lower and rule.matches(path, is_folder):
                return rule.ignores
        return None


class Scope(NamedTuple):
    """The patterns in force in one folder."""

    # Each with the length of its folder's path, the strongest first.
    layers: tuple[tuple[int, Patterns], ...] = ()
    ignores_case: bool = _USUALLY_IGNORES_CASE

    def ignores(self, path: str, is_folder: bool) -> bool:
        """For a path whose own folder is not ignored."""
        for start, patterns in self.layers:
            if (verdict := patterns.verdict(path[start:], is_folder)) is not None:
                return verdict
        return False

    def adding(self, folder: str, patterns: Patterns) -> "Scope":
        layer = len(folder.rstrip(os.sep)) + 1, patterns
        return self._replace(layers=(layer, *self.layers)) if patterns else self


class IgnoreFiles:
    """Reads ignore files, and remembers which, so that a change in them can be noticed."""

    def __init__(self) -> None:
        self.consulted: dict[str, Stamp | None] = {}

    def enter(self, scope: Scope, folder: str) -> Scope:
        """The scope inside a folder, from the scope around it."""
        path = Path(folder)
        files = [path / ".gitignore"]
        if is_repository(path):
            from forewrite_models.discovery.git_config import ignore_settings  # slow to import

            outer, ignores_case = ignore_settings(path, self._read)
            scope = Scope() if ignores_case is None else Scope((), ignores_case)
            files = [*outer, *files]
        else:
            self.consulted[str(path / ".git")] = None
        for file in files:
            if contents := self._read(file):
                in_home = real_home() in (folder, str(file.parent))
                scope = scope.adding(folder, _patterns(contents, scope.ignores_case, in_home))
        return scope

    def around(self, folder: str) -> Scope | None:
        """None if the folder is itself ignored. Ignore files count outside a repository too."""
        chain = [Path(folder), *Path(folder).parents]
        top = next((depth for depth, up in enumerate(chain) if is_repository(up)), len(chain) - 1)
        scope = Scope()
        for depth in range(top, 0, -1):
            scope = self.enter(scope, str(chain[depth]))
            if scope.ignores(str(chain[depth - 1]), is_folder=True):
                return None
        return scope

    def _read(self, file: Path) -> bytes:
        try:
            if not file.is_dir():
                self.consulted[str(file)] = stamp(file)
            return file.read_bytes() if file.is_file() else b""
        except (OSError, ValueError):
            return b""


def is_repository(folder: Path) -> bool:
    return stamp(folder / ".git") is not None


def real_home() -> str:
    return os.path.realpath(Path.home())


@lru_cache(maxsize=256)
def _patterns(contents: bytes, ignores_case: bool, in_home: bool) -> Patterns:
    lines = contents.removeprefix(codecs.BOM_UTF8).splitlines()
    if in_home:
        # `*` there keeps a repository of dotfiles tidy. It does not call everything private.
        lines = [line for line in lines if not _EVERYTHING.fullmatch(line)]
    return Patterns(lines, ignores_case)
