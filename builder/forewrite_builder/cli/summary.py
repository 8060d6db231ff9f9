"""Says in a few lines what was read, what was skipped and what cleaning did."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from forewrite_builder.pipeline import CleanedSource
from forewrite_builder.wording import amount, printable

_NAMES_SHOWN = 5  # for each reason
_REASONS_SHOWN = 50


def reading_summary(texts: Sequence[CleanedSource]) -> Iterator[str]:
    words = sum(text.tally.words for text in texts)
    lines = sum(text.tally.lines for text in texts)
    files = sum(text.reading.files for text in texts)
    yield f"Read {amount(words, 'word')} in {amount(lines, 'line')} of {amount(files, 'file')}."
    yield from omissions(texts)
    for title, by_step in (
        ("Lines left out", sum((text.lines_removed for text in texts), Counter[str]())),
        ("Words cleaned", sum((text.tally.changed for text in texts), Counter[str]())),
    ):
        if by_step:
            steps = (f"{count:,} ({step.replace('_', ' ')})" for step, count in by_step.items())
            yield f"{title}: {', '.join(steps)}."


def omissions(texts: Sequence[CleanedSource]) -> Iterator[str]:
    """What was left out without being asked for."""
    yield from skipped_summary(entry for text in texts for entry in text.reading.skipped)
    if secrets := sum(text.tally.secrets for text in texts):
        yield f"Left out {amount(secrets, 'passage')} that may give a secret; --all keeps them."
    yield from dict.fromkeys(note for text in texts for note in text.notes)


def skipped_summary(skipped: Iterable[tuple[str, str]]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for label, reason in skipped:
        by_reason[reason].append(printable(label))
    for reason, labels in list(by_reason.items())[:_REASONS_SHOWN]:
        more = f" and {len(labels) - _NAMES_SHOWN:,} more" * (len(labels) > _NAMES_SHOWN)
        yield f"Skipped {', '.join(labels[:_NAMES_SHOWN])}{more}: {printable(reason)}."
    if others := sum(map(len, list(by_reason.values())[_REASONS_SHOWN:])):
        yield f"Skipped {others:,} more, for other reasons."
