"""Finds the passages that give a labelled secret, so that the rest of a text can be used.

A passage is the label's line, with the lines below that hold or continue its value. It errs
towards leaving out: a lost line costs a few suggestions, and a kept one may cost an account.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from forewrite_models.discovery.labels import (
    DOUBTFUL,
    QUESTION,
    Label,
    bare_letters,
    bare_words,
    find_labels,
)

# The most lines that a passage has below its label.
_MAX_LINES_BELOW = 200
# In a longer line than this, the passage ends this far from its label.
_REACH = 1_000
_WRAPPED_FROM = 60
_WRAPPED_LINES = 3
_SENTENCE_WORDS = 8
_WORDS_BESIDE = 3  # a label, in a heading or a cell
_VALUE_WORDS = 4

_SENTENCE_END = re.compile(r"[.!?](?:\s|$)")
_SEPARATOR = re.compile(r"[:=：→]|[-=]>|\s[-–—]+\s|[–—]")
_CELL_EDGE = re.compile(r"[|\t;,]|\s&\s|\s{3}|</?t[dh]>")
_TABLE_ROW = re.compile(r"\||\S\t|\S[;,]\S|\s&\s|\S\s{3,}\S|</t[dh]>")
_ANY_MARK = re.compile(r"[:=：→>–—|\t;&<]|,\S|\s-|\s{3}")
_QUOTED = re.compile(r"""\s*[("“„«‘'`*]+\w""")
_WORD = re.compile(r"\w\S*")
_NEXT_WORD = re.compile(r" [^\W\d]")
_HEADING = re.compile(r"\s*(?:#+\s|=+\s|\*\*.*\*\*:?\s*$|\\(?:sub)*section)")
_ITEM = re.compile(r"\s*(?:[-*+•|]|\d+[.)])\s")
# These hold no secret, and the markup's state would be wrong without them.
_STRUCTURE = re.compile(
    r"\W*|\s*(?:(?:```|~~~)[\w{}. -]*|\\(?:begin|end)\{\w+\}|\.\. [\w-]+::.*)\s*"
)


def without_secrets(text: str) -> tuple[str, int]:
    """The text with each passage's lines left empty, and how many passages there were."""
    kept, at, passages = [], 0, 0
    for start, end in sorted(_spans(text)):
        if start >= at:
            kept.append(text[at:start])
            passages += not (at and _STRUCTURE.fullmatch(text, at, start))
        at = max(at, end)
    return "".join([*kept, text[at:]]), passages


def secret_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that are in a passage."""
    text, found, line, at = "\n".join(lines), set(), 0, 0
    for start, _ in sorted(_spans(text)):
        line, at = line + text.count("\n", at, start), start
        found.add(line)
    return found


def hide_lines(lines: Sequence[str], marks: Sequence[int]) -> list[str]:
    """With the marked lines left empty, and the passages too: a label may be in a marked line."""
    secret = secret_lines(lines)
    return [
        "" if (is_marked or at in secret) and not _STRUCTURE.fullmatch(line) else line
        for at, (line, is_marked) in enumerate(zip(lines, marks, strict=True))
    ]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the passages' lines start and end. Lines end in `\\n`; spans may repeat."""
    for label in find_labels(text):
        low = max(0, label.start - _REACH)
        start = text.rfind("\n", low, label.start) + 1 or low
        end = text.find("\n", label.end, label.end + _REACH)
        end = min(len(text), label.end + _REACH) if end < 0 else end
        if not (
            label.kind != DOUBTFUL or _may_have_value(text[label.end : min(end, label.end + 60)])
        ):
            continue
        before, after = text[start : label.start], text[label.end : end]
        below = _lines_below(text, end)
        lines = _passage_below(label, before, after, below)
        if lines is not None:
            yield start, end
            for line_start, line in lines:
                if not _STRUCTURE.fullmatch(line):
                    yield line_start, line_start + len(line)


_Line = tuple[int, str]  # where it starts, and its text


def _lines_below(text: str, end: int) -> Iterator[_Line]:
    for _ in range(_MAX_LINES_BELOW):
        if not text.startswith("\n", end):
            return
        start = end + 1
        end = text.find("\n", start, start + _REACH)
        end = min(len(text), start + _REACH) if end < 0 else end
        yield start, text[start:end]


def _passage_below(
    label: Label, before: str, after: str, below: Iterator[_Line]
) -> Iterator[_Line] | None:
    """The lines that go with a label's own; None if it gives no secret."""
    if _is_cell(label, before, after):
        return _table(below)
    if label.kind == QUESTION:
        return _block(below)
    words_before = _WORD.findall(_SENTENCE_END.split(before[-200:])[-1])
    if label.kind == DOUBTFUL:
        # In `the secret garden` it only describes the next word.
        following = after.split()[:1] if _NEXT_WORD.match(after) else []
        if following and not (
            label.needs_no_verb or _has(following, "is") or _has(following, "joins")
        ):
            return None
        return _below_doubtful(words_before, after, below)

    rest = _SENTENCE_END.split(after, 1)[0]
    words_after, line = _WORD.findall(rest), before + after
    # A question, such as for a maiden name, is followed by its answer.
    value = _value(after.replace("?", ":", 1) if after[len(rest) :].startswith("?") else rest, 10)
    if value is not None and not _WORD.search(value):
        return _block(below)
    if value is None and rest == after:
        others = len(words_before + words_after)
        if _HEADING.match(line) and others <= _WORDS_BESIDE + 1:
            return _section(below, may_be_sentence=not others)
        if others <= 2 * _WORDS_BESIDE:
            return _block(below, may_be_sentence=not others)
    is_given = (
        value is not None
        or label.needs_no_verb
        or _QUOTED.match(after)
        # `plumtree is the password`, and `the password for … is plumtree`.
        or (len(words_after) <= _VALUE_WORDS and _has(words_before[-4:], "is"))
        or _has(words_after[-_VALUE_WORDS:-1], "is")
        # `log in with password plumtree`.
        or (after[:1] == " " and words_after and not _has(words_after[:1], "joins"))
        # The line may have been wrapped between the label and its value.
        or (rest == after and len(words_after) <= _VALUE_WORDS)
    )
    return _wrapped(line, below) if is_given else None


def _is_cell(label: Label, before: str, after: str) -> bool:
    if label.kind != DOUBTFUL and "|" in before and "|" in after:
        return True
    most, rest = 1 if label.kind == DOUBTFUL else _WORDS_BESIDE, _CELL_EDGE.split(after, 1)[0]
    if len(_WORD.findall(rest)) > most or not _TABLE_ROW.search(f"{before}x{after}"):
        return False
    cell = f"{_CELL_EDGE.split(before)[-1]} {rest}"
    return len(_WORD.findall(cell)) <= most and not _SEPARATOR.search(cell)


def _below_doubtful(
    words_before: list[str], after: str, below: Iterator[_Line]
) -> Iterator[_Line] | None:
    if (value := _value(_SENTENCE_END.split(after, 1)[0], _WORDS_BESIDE)) is None:
        return None
    if not (words := _WORD.findall(value)):
        return islice(_block(below), 1) if len(words_before) <= 2 else None
    is_field = len(words_before) <= 2 and after.lstrip("*_ ").startswith((":", "="))
    return iter(()) if is_field or len(words) < _VALUE_WORDS else None


def _may_have_value(after: str) -> bool:
    """A quick test that spares most uses of a doubtful label the full one."""
    words = after.split(None, 5)[:5]
    return len(words) < 2 or _ANY_MARK.search(after) is not None or _has(words, "is")


def _value(clause: str, most_words: int) -> str | None:
    """What follows a colon or an `is`, if only a few words come between the label and that."""
    separator = _SEPARATOR.search(clause)
    named = clause[: separator.start()] if separator else clause
    words = list(islice(_WORD.finditer(named), most_words + 1))
    if separator and len(words) <= most_words:
        return clause[separator.end() :]
    return next((clause[word.end() :] for word in words[::-1] if _has([word[0]], "is")), None)


def _has(words: list[str], field: str) -> bool:
    return not bare_words(field).isdisjoint(bare_letters(" ".join(words)).split())


def _wrapped(line: str, below: Iterator[_Line]) -> Iterator[_Line]:
    for start, following in islice(below, _WRAPPED_LINES):
        goes_on = len(line) >= _WRAPPED_FROM or following[:1].isspace() or following[:1].islower()
        if not (goes_on and following.strip()) or line.rstrip().endswith((".", "!", "?")):
            return
        yield start, (line := following)


def _block(below: Iterator[_Line], may_be_sentence: bool = True) -> Iterator[_Line]:
    """The next paragraph, list or fenced block, as far as it is no prose."""
    has_begun = after_gap = False
    for start, line in below:
        if _STRUCTURE.fullmatch(line):
            after_gap = has_begun and (after_gap or not line.strip())
        elif (after_gap and not _ITEM.match(line)) or (
            _is_sentence(line) and (has_begun or not may_be_sentence)
        ):
            return
        else:
            has_begun, after_gap = True, False
            yield start, line


def _section(below: Iterator[_Line], may_be_sentence: bool) -> Iterator[_Line]:
    for start, line in below:
        if _HEADING.match(line) or (_is_sentence(line) and not may_be_sentence):
            return
        may_be_sentence &= not line.strip()
        yield start, line


def _table(below: Iterator[_Line]) -> Iterator[_Line]:
    for start, line in below:
        if not line.strip() or not (_CELL_EDGE.search(line) or _STRUCTURE.fullmatch(line)):
            return
        yield start, line


def _is_sentence(line: str) -> bool:
    is_long = len(line.split()) >= _SENTENCE_WORDS
    return is_long and not _ITEM.match(line) and _SENTENCE_END.search(line) is not None
