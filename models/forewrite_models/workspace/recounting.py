"""The slow half of the index: reading files and counting them, on a thread or in a process."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from forewrite_models.discovery.text_files import file_tokens, text_tokens
from forewrite_models.ngrams.in_memory import Change, ChangeModels, own_model
from forewrite_models.prose import syntax_for_path
from forewrite_models.reading import ReadOptions, Unreadable

_PREVIEW_CHARACTERS = 300_000

# With no argument it is a pause between steps; with one, it hands over a first, partial model.
Report = Callable[..., object]


@dataclass
class Counted:
    texts: dict[str, bytes] = field(default_factory=dict)  # by path: its tokens, compressed
    settled: bytes | None = None
    change: Change = field(default_factory=Change)
    models: ChangeModels = field(default=ChangeModels(None, None))


@dataclass(frozen=True)
class Reading:
    files: dict[str, str | None]  # by path: the editor's text, or None to read it from the disk
    held_back: frozenset[str]

    def into(self, texts: dict[str, bytes], report: Report) -> Iterator[str]:
        for path, draft in self.files.items():
            report()
            try:
                if draft is None:
                    tokens, _ = file_tokens(Path(path), ReadOptions(), self.held_back)
                else:
                    tokens, _ = text_tokens(draft, syntax_for_path(path))
            except Unreadable:
                tokens = ""
            texts[path] = zlib.compress(tokens.encode(), 1)
            yield tokens
        report()


def recount(reading: Reading, kept: list[bytes], previews: bool, report: Report) -> Counted:
    """Counts everything. With `previews`, a model of the first few files is reported first."""
    counted = Counted()
    texts, first, size = reading.into(counted.texts, report), [], 0
    for text in texts if previews else ():
        first.append(text)
        if (size := size + len(text)) > _PREVIEW_CHARACTERS:
            report(own_model(first))
            break
    counted.settled = own_model(chain(first, texts, map(_unpacked, kept)))
    return counted


def amend(
    reading: Reading, old: list[bytes], earlier: list[Change], min_counts: list[int], report: Report
) -> Counted:
    """Counts the change from some old texts to those that are read, with some earlier changes."""
    counted = Counted()
    for text in reading.into(counted.texts, report):
        counted.change.replace("", text)
    for packed in old:
        counted.change.replace(_unpacked(packed), "")
    for change in earlier:
        counted.change.merge(change)
    report()
    counted.models = counted.change.models(min_counts)
    return counted


def _unpacked(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
