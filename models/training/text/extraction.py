"""Gets the sentences out of a language's packages, and keeps them for the next run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from training.packages.pins import Package, pinned_packages
from training.recipes import Kind, LanguageRecipe
from training.text.readers import paragraphs
from training.text.sentences import plain_sentences

WRITTEN = Path(__file__).parent.parent / "written"
# Indexes, source listings, generated references and tests: not prose, or not the package's own.
_SKIPPED = frozenset(
    {"_modules", "_sources", "generated", "node_modules", "test", "testdata", "tests", "vendor"}
)


@dataclass(frozen=True)
class Extract:
    """One package's text of one kind."""

    kind: str
    lines: list[str]


def extracts(recipe: LanguageRecipe, work: Path) -> Iterator[Extract]:
    for name, kind in recipe.kinds.items():
        if kind.is_own:
            paths = sorted((WRITTEN / recipe.language).glob("*.txt"))
            yield Extract(name, [line for path in paths for line in _lines(path) if line])
        for package_name, patterns in recipe.text.get(name, {}).items():
            package = pinned_packages()[package_name]
            kept = work / recipe.language / "sentences" / name / f"{package.stem}.txt"
            if not kept.exists():
                write_lines(kept, _sentences(package, patterns, kind, recipe.language, work))
            yield Extract(name, _lines(kept))


def write_lines(target: Path, lines: list[str]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _sentences(
    package: Package, patterns: list[str], kind: Kind, language: str, work: Path
) -> list[str]:
    distinct = dict.fromkeys(
        paragraph
        for path in package.files(work, patterns)
        if _SKIPPED.isdisjoint(path.relative_to(package.root(work)).parts)
        for paragraph in paragraphs(path)
    )
    found = (plain_sentences(paragraph, language, kind.has_fragments) for paragraph in distinct)
    return list(dict.fromkeys(sentence for sentences in found for sentence in sentences))
