"""The slow half of the index: reading files and counting them, on a thread or in a process."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forewrite_models.discovery.text_files import file_prose, prose_tokens, text_prose
from forewrite_models.ngrams.in_memory import Change, ChangeModels, stream_model
from forewrite_models.prose import syntax_for_path
from forewrite_models.reading import ReadOptions, Unreadable
from forewrite_models.workspace.token_codes import TokenCodes, stream_of

_PREVIEW_CHARACTERS = 300_000

# With no argument it is a pause between steps; with one, it hands over a first, partial model.
Report = Callable[..., object]
# A file's tokens: as codes of the last recount or, if it was read since, with spaces between.
Tokens = bytes | str


@dataclass
class Counted:
    texts: dict[str, Tokens] = field(default_factory=dict)  # by path
    # From a recount.
    settled: bytes | None = None
    written: str = ""
    # From an amendment.
    change: Change = field(default_factory=Change)
    models: ChangeModels = field(default=ChangeModels(None, None))


@dataclass(frozen=True)
class FileBatch:
    files: dict[str, str | None]  # by path: the editor's text, or None to read it from the disk
    held_back: frozenset[str]

    def prose(self, report: Report) -> Iterator[tuple[str, str]]:
        for path, draft in self.files.items():
            report()
            try:
                if draft is None:
                    prose, _ = file_prose(Path(path), ReadOptions(), self.held_back)
                else:
                    prose, _ = text_prose(draft, syntax_for_path(path))
            except Unreadable:
                prose = ""
            yield path, prose
        report()


def recount(
    batch: FileBatch, kept: dict[str, Tokens], written: str, previews: bool, report: Report
) -> Counted:
    """Counts everything. With `previews`, a model of the first few files is reported first."""
    codes, size = TokenCodes(written), 0
    texts = {path: codes.of_tokens(text) for path, text in kept.items() if isinstance(text, str)}
    for path, prose in batch.prose(report):
        texts[path] = codes.of_prose(prose)
        if previews and (size := size + len(prose)) > _PREVIEW_CHARACTERS:
            report(stream_model(stream_of(texts.values()), codes.written))
            previews = False
    # Made anew, as the chunks' memory is only returned if no token lies among them.
    written = " ".join(codes.written)
    del codes
    unchanged = [text for text in kept.values() if isinstance(text, bytes)]
    settled = stream_model(stream_of([*unchanged, *texts.values()]), written.split())
    return Counted({**texts}, settled, written)


def amend(
    batch: FileBatch,
    old: list[Tokens],
    written: str,
    earlier: list[Change],
    min_counts: list[int],
    report: Report,
) -> Counted:
    """Counts the change from some old texts to those that are read, with some earlier changes."""
    counted = Counted()
    for path, prose in batch.prose(report):
        counted.texts[path] = tokens = prose_tokens(prose)
        counted.change.replace("", tokens)
    names = written.split() if any(isinstance(text, bytes) for text in old) else []
    for text in old:
        if isinstance(text, bytes):
            text = " ".join(map(names.__getitem__, stream_of([text]).tolist()))
        counted.change.replace(text, "")
    for change in earlier:
        counted.change.merge(change)
    report()
    counted.models = counted.change.models(min_counts)
    return counted
