"""The text that models are measured on, and the part of it that is typed."""

import random
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import regex

from forewrite_builder.clean.held_out import read_held_out
from forewrite_builder.read.blocks import read_lines
from forewrite_builder.read.inputs import HELD_OUT_SUFFIX, check_inputs, documents, sources_from
from forewrite_builder.settings import STDIN, Cleaning, Source
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model

MAX_CHARACTERS = 200_000_000  # of one source, which is held in memory
TYPED_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?:['’]\p{L}[\p{L}\p{M}]*+)*+")

# About a paragraph. It ends before a word, so that the space after the last one belongs to it.
_STRETCH = regex.compile(r"(?s).{1,800}(?:\S{0,200}\s)?")
# As far back as the predictor looks for phrases, and a little more.
_LEAD_CHARACTERS = 50_000


class Passage(NamedTuple):
    name: str  # a file's, which tells the markup
    lead: str  # already in the document when typing starts
    text: str


@dataclass(frozen=True)
class Trial:
    """One source."""

    name: str
    documents: list[tuple[str, str]]  # file name and text; each is typed into an empty document
    lines: list[str]  # the prose, a paragraph or message each
    is_held_out: bool = False

    def sample(self, words: int | None, seed: int) -> tuple[list[Passage], bool]:
        """About so many words' worth of passages, and whether they are all of the text."""
        stretches = [
            (number, *match.span())
            for number, (_, text) in enumerate(self.documents)
            for match in _STRETCH.finditer(text)
        ]
        random.Random(seed).shuffle(stretches)
        passages: list[Passage] = []
        found = 0
        for number, start, end in stretches:
            if words is None:
                break
            if found >= words:
                return passages, False
            name, text = self.documents[number]
            lead = text[max(0, start - _LEAD_CHARACTERS) : start]
            passages.append(Passage(name, lead, text[start:end]))
            found += len(TYPED_WORD.findall(text, start, end))
        return [Passage(name, "", text) for name, text in self.documents], True


def read_texts(paths: Sequence[Path], cleaning: Cleaning) -> list[Trial]:
    """One for each path, but one for each source in a file of held-out lines."""
    sources = sources_from(paths, cleaning)
    check_inputs(sources)
    return [text for source in sources for text in _read(source)]


def held_out_texts(models: Sequence[Model]) -> list[Trial]:
    """Every source that any of the models holds lines out of."""
    texts: dict[str, list[str]] = {}
    for model in [model for model in models if model.build.get("held_out")] or models:
        for name, lines in read_held_out(model.path, model.build).items():
            if texts.setdefault(name, lines) != lines:
                raise ForewriteError(
                    f"{model.path} holds out other lines of {name} than another model does, so each"
                    " has seen the other's; build both with the same --holdout and --seed"
                )
    return [_checked(_messages(name, lines)) for name, lines in texts.items()]


def seen_sources(model: Model, texts: Sequence[Trial]) -> list[str]:
    """The texts that the model was probably built from, to judge by their names."""
    sources = model.build.get("sources")
    holds_out = {
        str(source.get("name")): "holdout" in str(source.get("lines_removed"))
        for source in (sources if isinstance(sources, list) else [])
        if isinstance(source, dict)
    }
    named = [text for text in texts if text.name in holds_out]
    return [text.name for text in named if not (text.is_held_out and holds_out[text.name])]


def _read(source: Source) -> Iterator[Trial]:
    [path] = source.paths
    if path == STDIN or path.is_fifo():  # which can be read only once
        with TemporaryDirectory() as folder:
            copy = Path(folder, "stdin.txt")
            with (
                nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream,
                copy.open("wb") as file,
            ):
                shutil.copyfileobj(stream, file)
            yield from _read(replace(source, paths=(copy,)))
        return
    found: list[tuple[str, str]] = []
    left = MAX_CHARACTERS
    for document in documents(path, []):
        pieces = []
        for piece in document.text(source.cleaning.encoding):
            pieces.append(piece)
            if (left := left - len(piece)) < 0:
                raise ForewriteError(f"{path} is over the limit of {MAX_CHARACTERS:,} characters")
        found.append((document.name, "".join(pieces)))
    if path.name.endswith(HELD_OUT_SUFFIX):
        for name, text in found:
            yield _checked(_messages(name.removesuffix(".txt"), text.split("\n")))
    else:
        yield _checked(Trial(source.name, found, list(read_lines(source))))


def _messages(name: str, lines: list[str]) -> Trial:
    return Trial(name, [("message.txt", line) for line in lines], lines, is_held_out=True)


def _checked(text: Trial) -> Trial:
    if not any(map(TYPED_WORD.search, text.lines)):
        raise ForewriteError(f"{text.name} has no words to measure on")
    return text
