"""The pinned packages of packages.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeAlias

# File patterns, by the name of the package that holds the files.
Patterns: TypeAlias = dict[str, list[str]]


@dataclass(frozen=True)
class Package:
    name: str
    registry: str
    version: str
    licence: str
    credit: str
    notices: list[str] = field(default_factory=lambda: ["usr/share/doc/*/copyright"])

    @property
    def stem(self) -> str:
        """The name without an npm scope, for files and folders."""
        return self.name.rpartition("/")[2]

    def root(self, work: Path) -> Path:
        return work / "packages" / self.stem

    def files(self, work: Path, patterns: list[str]) -> list[Path]:
        found = set()
        for pattern in patterns:
            paths = [path for path in self.root(work).glob(pattern) if path.is_file()]
            if not paths:
                raise SystemExit(f"{self.name} has no file that matches {pattern}")
            found.update(paths)
        return sorted(found)


@cache
def pinned_packages() -> dict[str, Package]:
    tables = tomllib.loads(Path(__file__).with_name("packages.toml").read_text(encoding="utf-8"))
    return {name: Package(name, **table) for name, table in tables.items()}


def unpacked_files(patterns: Patterns, work: Path) -> list[Path]:
    packages = pinned_packages()
    return [path for name, own in patterns.items() for path in packages[name].files(work, own)]
