"""The pinned packages of packages.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
# Indexes, source listings, generated references and tests: not prose, or not the package's own.
_SKIPPED = frozenset(
    {"_modules", "_sources", "generated", "node_modules", "test", "testdata", "tests", "vendor"}
)


@dataclass(frozen=True)
class Package:
    name: str
    registry: str
    version: str
    licence: str
    credit: str
    notices: list[str] = field(default_factory=lambda: ["usr/share/doc/*/copyright"])
    text: dict[str, list[str]] = field(default_factory=dict)  # file patterns, by kind of text

    @property
    def stem(self) -> str:
        """The name without an npm scope, for files and folders."""
        return self.name.rpartition("/")[2]

    def matches(self, root: Path, patterns: list[str]) -> list[Path]:
        """The files that match, in the package unpacked at `root`."""
        found = set()
        for pattern in patterns:
            paths = [path for path in root.glob(pattern) if path.is_file()]
            if not paths:
                raise SystemExit(f"{self.name} has no file that matches {pattern}")
            found.update(paths)
        return sorted(found)

    def files(self, root: Path, kind: str) -> list[Path]:
        paths = self.matches(root, self.text[kind])
        return [path for path in paths if _SKIPPED.isdisjoint(path.relative_to(root).parts)]


def pinned_packages() -> list[Package]:
    tables = tomllib.loads((HERE / "packages.toml").read_text(encoding="utf-8"))
    return [Package(name, **table) for name, table in tables.items()]
