"""Writes each package's sentences, one a line, in a folder for each kind of text."""

from pathlib import Path

from .packages import Package
from .readers import paragraphs
from .sentences import plain_sentences


def extract(package: Package, root: Path, folder: Path) -> None:
    for kind in package.text:
        target = folder / kind / f"{package.stem}.txt"
        if target.exists():
            continue
        distinct = dict.fromkeys(
            paragraph for path in package.files(root, kind) for paragraph in paragraphs(path)
        )
        sentences = dict.fromkeys(s for paragraph in distinct for s in plain_sentences(paragraph))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text("".join(f"{sentence}\n" for sentence in sentences), encoding="utf-8")
