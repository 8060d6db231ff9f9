"""Says in a few lines what was read and what cleaning did to it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from forewrite_builder.pipeline import Text


def reading_summary(texts: Sequence[Text]) -> Iterator[str]:
    words = sum(text.tally.words for text in texts)
    lines = sum(text.tally.lines for text in texts)
    files = sum(text.reading.files for text in texts)
    yield f"Read {amount(words, 'word')} in {amount(lines, 'line')} of {amount(files, 'file')}."
    if skipped := [name for text in texts for name in text.reading.skipped]:
        yield f"Skipped {amount(len(skipped), 'file')} not named as text, such as {skipped[0]}."
    for title, by_step in (
        ("Lines left out", sum((text.lines_removed for text in texts), Counter[str]())),
        ("Words cleaned", sum((text.tally.changed for text in texts), Counter[str]())),
    ):
        if by_step:
            steps = (f"{count:,} ({step.replace('_', ' ')})" for step, count in by_step.items())
            yield f"{title}: {', '.join(steps)}."


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
