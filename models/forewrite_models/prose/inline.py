"""Masks the markup within a line, by a table of rules.

Time stays linear as long as a rule that fails has looked no further than the next place where it
could start again. A span's end may be sought to the end of the line, which it then consumes.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from forewrite_models.text.tokens import BREAK, OPAQUE

# What a rule leaves in place of its match, besides OPAQUE and BREAK.
SPACE = " "
KEEP = "keep"
SPOIL = "spoil"  # OPAQUE, over the whole word that the match is part of

# A span left open at the end of a line: its fill, and the pattern for the rest of it.
OpenSpan = tuple[str, str] | None

_SUFFIX = re.compile(r"[^\W_]*+(?:['’]s\b)?")
_POSSESSIVE = re.compile(r"(?:['’]s\b)?")


class Rule(NamedTuple):
    pattern: str  # with no capturing groups
    fill: str
    rest: str | Callable[[str], str] = ""  # for a span: all that follows the match, up to its end


def code_span_rest(opener: str) -> str:
    return f".*?(?<!`)`{{{opener.count('`')}}}(?!`)"


CODE_SPAN = Rule("`++", OPAQUE, code_span_rest)
# The tokeniser knows an address when it is left whole.
ADDRESS = Rule(r"""://[^\s<>()\[\]"`*|]*+""", KEEP)
EMPHASIS = (
    Rule(r"\*++|~~++|(?<![\w/.\\@])_++|_++(?![\w/@])", SPACE),
    Rule("_++", KEEP),
)
ESCAPES = (
    Rule(r"(?<=\w)\\_", SPOIL),
    Rule(r"\\(?=[.,:;!?)'\"-]|$)|\\[^\w\s]|\\_", SPACE),
)


class Inline:
    def __init__(self, triggers: str, rules: Iterable[Rule]) -> None:
        """Every match of a rule starts with one of the characters in `triggers`."""
        self._rules = list(rules)
        self._find_trigger = re.compile(f"[{re.escape(triggers)}]").search
        self._match_rule = re.compile("|".join(f"(?:{r.pattern})()" for r in self._rules)).match

    def mask(self, text: str, span: OpenSpan = None) -> tuple[str, OpenSpan]:
        pieces = []
        done = 0
        if span:
            done, still_open = span_end(text, 0, *span)
            pieces.append(cover(done, span[0]))
            if still_open:
                return pieces[0], span
            span = None
        position = done
        while trigger := self._find_trigger(text, position):
            start = trigger.start()
            match = self._match_rule(text, start)
            if not match or not match.lastindex:
                position = start + 1
                continue
            _, fill, rest = self._rules[match.lastindex - 1]
            position = match.end()
            if fill == KEEP:
                continue
            if fill == SPOIL:
                start, fill = name_start(text, done, start), OPAQUE
            if rest:
                pattern = rest if isinstance(rest, str) else rest(match.group())
                position, still_open = span_end(text, position, fill, pattern)
                span = (fill, pattern) if still_open else None
            else:
                position = suffix_end(text, position, fill)
            pieces += text[done:start], cover(position - start, fill)
            done = position
        return "".join(pieces) + text[done:], span


def blank(text: str) -> str:
    return " " * len(text)


def cover(length: int, fill: str) -> str:
    """What stands in for `length` characters of markup."""
    return BREAK.ljust(length) if fill == BREAK and length else fill * length


def name_start(text: str, earliest: int, end: int) -> int:
    """Where the name that runs up to `end` starts."""
    while end > earliest and (text[end - 1].isalnum() or text[end - 1] == "_"):
        end -= 1
    return end


def suffix_end(text: str, position: int, fill: str) -> int:
    """Past an ending that is no word by itself, as in `$n$th` or `*Emma*'s`."""
    match = (_SUFFIX if fill == OPAQUE else _POSSESSIVE).match(text, position)
    return match.end() if match else position


def match_rest(pattern: str, text: str, position: int = 0) -> re.Match[str] | None:
    """Match a pattern that a state holds as text, to stay small and comparable."""
    return _compile(pattern).match(text, position)


def indent_of(line: str) -> int:
    """The width of the leading white space, with tab stops of eight."""
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


_compile = lru_cache(maxsize=256)(re.compile)


def span_end(text: str, position: int, fill: str, pattern: str) -> tuple[int, bool]:
    match = match_rest(pattern, text, position)
    return (suffix_end(text, match.end(), fill), False) if match else (len(text), True)
