"""The text that models are measured on, and the part of it that is typed."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import regex

from forewrite_builder.clean.held_out import read_held_out
from forewrite_builder.read.blocks import raw_texts
from forewrite_builder.read.inputs import (
    HELD_OUT_SUFFIX,
    Intake,
    check_inputs,
    found_files,
    sources_from,
)
from forewrite_builder.settings import Cleaning, Source
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.reading import Excerpt, join_plain
from forewrite_models.text.tokens import PLAIN_WORD

MAX_CHARACTERS = 200_000_000  # of one source, which is held in memory

# About a paragraph. It ends before a word, so that the space after the last one belongs to it.
_STRETCH = regex.compile(r"(?s).{1,800}(?:\S{0,200}\s)?")
# As far back as the predictor looks for phrases, and a little more.
_LEAD_CHARACTERS = 50_000
_REST_CHARACTERS = 15_000


class Passage(NamedTuple):
    markup: str  # a file name that tells it
    text: str
    lead: str = ""  # already in the document when typing starts
    rest: str = ""  # there too when revising


@dataclass(frozen=True)
class Trial:
    """One source."""

    name: str
    documents: list[Excerpt]  # each is typed into an empty document
    lines: list[str]  # the prose, a paragraph or message each
    is_held_out: bool = False
    skipped: list[tuple[str, str]] = field(default_factory=list)

    def sample(self, words: int | None, seed: int) -> tuple[list[Passage], bool]:
        """About so many words' worth of passages, and whether they are all of the text."""
        stretches = [
            (number, *match.span())
            for number, (text, _) in enumerate(self.documents)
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
            text, markup = self.documents[number]
            lead, rest = (
                text[max(0, start - _LEAD_CHARACTERS) : start],
                text[end : end + _REST_CHARACTERS],
            )
            passages.append(Passage(markup, text[start:end], lead, rest))
            found += len(PLAIN_WORD.findall(text, start, end))
        return [Passage(markup, text) for text, markup in self.documents], True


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
    reading, left = Intake(), MAX_CHARACTERS
    documents: list[Excerpt] = []
    lines: list[str] = []
    is_held_out = path.name.endswith(HELD_OUT_SUFFIX)
    if is_held_out:  # they were chosen when the model was built
        source = replace(source, cleaning=Cleaning(all=True))
    for found in found_files(source, reading):
        with reading.skipping_faults(found.is_named or is_held_out):
            texts = []
            for raw in raw_texts(found, reading):
                if (left := left - len(raw.text)) < 0:
                    raise ForewriteError(
                        f"{path} is over the limit of {MAX_CHARACTERS:,} characters"
                    )
                texts.append(raw._replace(text=raw.screened()[0], above=None))
            written = [line.strip() for raw in texts for line in raw.lines()[0].split("\n")]
            if is_held_out:
                name = found.file.name.removesuffix(".txt")
                yield _checked(_messages(name, list(filter(None, written))))
            documents += join_plain(Excerpt(raw.text, raw.markup) for raw in texts)
            lines += filter(None, written)
    if not is_held_out:
        yield _checked(Trial(source.name, documents, lines, skipped=reading.skipped))


def _messages(name: str, lines: list[str]) -> Trial:
    return Trial(name, list(map(Excerpt, lines)), lines, is_held_out=True)


def _checked(text: Trial) -> Trial:
    if not any(map(PLAIN_WORD.search, text.lines)):
        raise ForewriteError(f"{text.name} has no words to measure on")
    return text
