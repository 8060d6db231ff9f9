"""What git's settings say about ignoring. Git is never run: settings can make it run programs."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from dulwich.config import ConfigFile, env_config, get_win_system_paths

Read = Callable[[Path], bytes]

_INCLUDES = (b"include", b"includeif")
_MAX_INCLUDE_DEPTH = 10
_FALSE = (b"false", b"no", b"off", b"0", b"")


class IgnoreSettings(NamedTuple):
    files: list[Path]  # the strongest last
    ignores_case: bool | None


def ignore_settings(repository: Path, read: Read) -> IgnoreSettings:
    """Every file that some setting names counts, so an override or a condition hides nothing."""
    # In a linked work tree or a submodule, `.git` is a file that points elsewhere.
    pointer = os.fsdecode(read(repository / ".git")).removeprefix("gitdir:").strip()
    own = repository / (pointer or ".git")
    common = own / os.fsdecode(read(own / "commondir")).strip()
    user = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    paths = [*_outer_configs(user), common / "config", own / "config.worktree"]
    settings = [setting for path in paths for setting in _core_settings(path, read)]
    with contextlib.suppress(ValueError, KeyError):
        if overrides := env_config(os.environ):
            settings += overrides.items(b"core")

    files, ignores_case = [user / "ignore"], None
    for name, value in settings:
        if name.lower() == b"excludesfile":
            files.append(repository / _named_path(value))
        elif name.lower() == b"ignorecase":
            ignores_case = value.lower() not in _FALSE
    return IgnoreSettings([*files, common / "info" / "exclude"], ignores_case)


def _outer_configs(user: Path) -> list[Path]:
    if sys.platform == "win32":
        system = list(get_win_system_paths())
    else:
        system = [f"{prefix}/etc/gitconfig" for prefix in ("", "/usr/local", "/opt/homebrew")]
    chosen = filter(None, map(os.environ.get, ("GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL")))
    return [*map(Path, system), user / "config", Path.home() / ".gitconfig", *map(Path, chosen)]


def _core_settings(path: Path, read: Read, depth: int = 0) -> Iterator[tuple[bytes, bytes]]:
    try:
        config = ConfigFile.from_file(io.BytesIO(read(path)), expand_includes=False)
    except ValueError:
        return
    for section in config.sections():
        for name, value in config.items(section):
            kind = section[0].lower()
            if kind == b"core":
                yield name, value
            elif kind in _INCLUDES and name.lower() == b"path" and depth < _MAX_INCLUDE_DEPTH:
                yield from _core_settings(path.parent / _named_path(value), read, depth + 1)


def _named_path(value: bytes) -> str:
    return os.path.expanduser(os.fsdecode(value))  # noqa: PTH111, as it never raises
