"""Masks the markup within a line, by a table of rules.

Time stays linear as long as a rule that fails has looked no further than the next place where it
could start again. A span's end may be sought to the end of the line, which it then consumes.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from forewrite_models.text.tokens import BREAK, OPAQUE

# What a rule leaves in place of its match, besides OPAQUE and BREAK.
SPACE = " "
KEEP = "keep"
DECODE = "decode"  # the character that an entity stands for

# A span left open at the end of a line: its fill, and the pattern for the rest of it.
OpenSpan = tuple[str, str] | None

_SUFFIX = re.compile(r"[^\W_]*+(?:['’]s\b)?")
_POSSESSIVE = re.compile(r"(?:['’]s\b)?")
# Holds the columns that an entity within a word has freed, until the word is closed up.
_GAP = "\ufdd1"
_WORD_WITH_GAPS = re.compile(rf"[\w'’\xad\u0300-\u036f{_GAP}]++")


class Rule(NamedTuple):
    pattern: str  # with no capturing groups
    fill: str
    rest: str | Callable[[str], str] = ""  # for a span: all that follows the match, up to its end
    whole_word: bool = False  # the match takes with it the word that runs up to it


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
    Rule(r"(?<=\w)\\_", OPAQUE, whole_word=True),
    Rule(r"\\(?=[.,:;!?)'\"-]|$)|\\[^\w\s]|\\_", SPACE),
)
ENTITIES = (
    Rule(r"&#?\w{1,32};", DECODE),
    Rule(r"&(?<!\w&)#?[a-z\d]{1,8}$", SPACE),  # one still being typed
)
DISPLAY_MATHS_REST = r".*?\$\$"
MATHS = (
    Rule(r"\$\$", OPAQUE, DISPLAY_MATHS_REST),
    # Pandoc's rule: no space inside either dollar, and no digit after the second.
    Rule(r"\$(?=\S)(?:[^$\\`]++|\\[^$])*+(?<=\S)\$(?!\d)", OPAQUE),
    # Unclosed, it is maths unless it looks like a price or a variable of the shell.
    Rule(r"\$(?:[A-Z_]{2,}+|[A-Za-z]\w{2,}+(?![({^]))", KEEP),
    Rule(
        r"(?<!\w)\$(?=[A-Za-z\\(\[|]|-[A-Za-z\\]|[\d.]++(?:[a-z]?[\^_\\]|[a-z]? [=+<>] ))",
        OPAQUE,
        r"(?:[^$\\]++|\\.)*+\$",
    ),
    Rule(r"\$\{", OPAQUE, r"[^}]*+\}\$?"),
    Rule(r"\\\(", OPAQUE, r".*?\\\)"),
    Rule(r"\\\[(?=[\s\\]|$)", OPAQUE, r".*?\\\]"),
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
            _, fill, rest, whole_word = self._rules[match.lastindex - 1]
            position = match.end()
            if fill == KEEP:
                continue
            if fill == DECODE:
                pieces += text[done:start], _decode(match)
                done = position
                continue
            if whole_word:
                start = name_start(text, done, start)
            if rest:
                pattern = rest if isinstance(rest, str) else rest(match.group())
                position, still_open = span_end(text, position, fill, pattern)
                span = (fill, pattern) if still_open else None
            else:
                position = suffix_end(text, position, fill)
            pieces += text[done:start], cover(position - start, fill)
            done = position
        prose = "".join(pieces) + text[done:]
        return _WORD_WITH_GAPS.sub(_close_up, prose) if _GAP in prose else prose, span


def _decode(entity: re.Match[str]) -> str:
    character, width = unescape(entity.group()), len(entity.group())
    if len(character) != 1:
        return " " * width
    is_inside = entity.string[entity.end() : entity.end() + 1].isalpha()
    joins = character.isalpha() or (is_inside and _WORD_WITH_GAPS.match(character))
    return character.ljust(width, _GAP if joins else " ")


def _close_up(word: re.Match[str]) -> str:
    return word.group().replace(_GAP, "").rjust(len(word.group()))


def blank(text: str) -> str:
    return " " * len(text)


def cover(length: int, fill: str) -> str:
    """What stands in for `length` characters of markup."""
    return BREAK.ljust(length) if fill == BREAK and length else fill * length


def fill_after_aside(before: str) -> str:
    """A sentence that a footnote interrupts goes on after it."""
    return BREAK if before.rstrip()[-1:] in ".!?" else OPAQUE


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
