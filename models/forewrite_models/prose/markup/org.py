"""Org, after its syntax document."""

import re
from typing import NamedTuple

from forewrite_models.prose.inline import (
    ADDRESS,
    EMPHASIS,
    KEEP,
    MATHS,
    SPACE,
    Inline,
    OpenSpan,
    Rule,
    blank,
    cover,
    match_rest,
)
from forewrite_models.text.tokens import BREAK, OPAQUE

_MAX_KEYWORDS = 64
_USUAL_KEYWORDS = frozenset({"TODO", "DONE", "NEXT", "WAIT", "WAITING", "CANCELLED", "CANCELED"})

_HEADLINE = re.compile(r"(\*++ ++)([^\W\d]++(?=\s|$))?")
_TAGS = re.compile(r"(?<=\s):[\w@#%:]*+\s*+$")
_KEYWORD = re.compile(r"(?<!\S)[^\W\d]{1,20}+")
_ELEMENT = re.compile(
    r"""\s*+(?:
        \#\+(?i:begin_(?P<raw>src|example|export|comment|html|latex))\b
      | \\begin\{(?P<environment>[A-Za-z]{1,32})
      | (?P<title>\#\+(?i:title|subtitle|caption|description)(?:\[[^\]]*+\])?:)
      | (?P<keywords>\#\+(?i:(?:seq_|typ_)?todo):)
      | (?P<hidden>\#(?:[+\s]|$) | :(?:\s|$|[\w+-]\S*+(?:(?<=:)|$)) | %%\( | -{5,}+\s*+$
                 | (?:SCHEDULED|DEADLINE|CLOSED|CLOCK): | -\ State\ " | [|+]-[-+|]*+\s*+$)
      | (?P<row>\|)
      | (?P<item>(?:[-+*]|\d{1,3}[.)]|[a-z]\))(?:\s++|$)(?:\[@\w++\]\s*+)?(?:\[[-\ xX]\])?
               | ^\[fn:[\w-]++\])
    )""",
    re.VERBOSE,
)

# What may stand before and after a pair of markers.
_BEFORE = r"""(?<![^\s\-({\['"“‘—–*/_|])"""
_AFTER = r"""(?![^\s\-.,;:!?')}\[\]"\\”’—–*/_|])"""
_ROOT_FOLDERS = "bin|dev|etc|home|mnt|opt|proc|srv|sys|tmp|usr|var"


def _verbatim(marker: str) -> Rule:
    # Unclosed, `~5 minutes`, `~/notes` and `=>` are not code that is still being typed.
    closed = rf"\S[^{marker}]*+(?<=\S){marker}{_AFTER}"
    return Rule(
        rf"{_BEFORE}{marker}(?=[^\s\d/>=~]|{closed})", OPAQUE, rf".*?(?<=\S){marker}{_AFTER}"
    )


_RULES = (
    _verbatim("="),
    _verbatim("~"),
    ADDRESS,
    Rule(r"\[\[[^\[\]]*+\]\[", SPACE),  # a link's target, before its text
    Rule(r"\[\[", OPAQUE, r"(?:[^\]\\]++|\\.)*+\][\]\[]?"),
    Rule(r"\[fn:[\w-]*+:", BREAK),
    Rule(r"\[fn:|\[#|\[\d*+[/%](?=\d*+\])", SPACE, r"[^\]]*+\]"),
    Rule(r"\[cite[:/]|\[\d{4}-\d\d-", OPAQUE, r"[^\]]*+\]"),
    Rule(r"<\d{4}-\d\d-|<%%\(", OPAQUE, "[^>]*+>"),
    Rule(r"<<<|>>>|[\[\]]", SPACE),
    Rule(r"<<(?=\w)", SPACE, "[^>]*+>>"),
    Rule(r"\{\{\{", OPAQUE, r".*?\}\}\}"),
    Rule(r"@@[\w-]++:", SPACE, ".*?@@"),
    Rule(r"(?<=\bsrc)_[\w+-]++(?:\[[^\[\]]*+\])?\{", OPAQUE, r"[^}]*+\}", whole_word=True),
    Rule(r"(?<=\bcall)_[\w-]++(?:\[[^\[\]]*+\])?\(", OPAQUE, r"[^)]*+\)", whole_word=True),
    # A link without brackets, such as `file:notes.org` or `cite:key`.
    Rule(r"(?<=[a-z]):[^\s\d:*/_=~\]][^\s\]]*+", OPAQUE, whole_word=True),
    Rule(r"(?<=\s)::(?!\S)", BREAK),
    *MATHS,
    Rule(r"(?<![\w:])\\[A-Za-z]++(?:\[[^\[\]]*+\])?\{", OPAQUE, r"[^}]*+\}(?:\{[^{}]*+\})*+"),
    Rule(r"(?<![\w:])\\[A-Za-z]++", OPAQUE),
    Rule(rf"{_BEFORE}/(?:[\w.-]++/[\w.]|(?:{_ROOT_FOLDERS})\b)[\w./-]*+", KEEP),
    Rule(rf"{_BEFORE}/(?=\S)|(?<=\S)/(?!_\w){_AFTER}", SPACE),
    *EMPHASIS,
)
_TRIGGERS = "=~:[]<>{@_$\\/*"
_TEXT = Inline(_TRIGGERS, _RULES)
_ROW = Inline(_TRIGGERS + "|", (Rule(r"\|(?: *+<[lcr]?\d*+>)?", BREAK), *_RULES))


class State(NamedTuple):
    span: OpenSpan = None
    raw_end: str = ""  # inside a block of code or the like: the pattern of the line that ends it
    keywords: frozenset[str] = _USUAL_KEYWORDS  # that may start a headline


class Org:
    start = State()

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        outside = State(keywords=state.keywords)
        # A headline ends even a block, where a line of code that looks like one must be escaped.
        if headline := _HEADLINE.match(line):
            start = headline.end(2 if headline[2] in state.keywords else 1)
            tags = _TAGS.search(line, start)
            return _apart(line, start, tags.start() if tags else len(line)), outside
        if state.raw_end:
            return blank(line), outside if match_rest(state.raw_end, line) else state
        if not line or line.isspace():
            return line, outside
        element = _ELEMENT.match(line)
        kind = element and element.lastgroup
        if not element or (kind == "item" and state.span and state.span[1].endswith(r"\\\]")):
            prose, span = _TEXT.mask(line, state.span)
            return prose, state._replace(span=span)
        if kind == "item":
            prose, span = _TEXT.mask(line[element.end() :])
            return cover(element.end(), BREAK) + prose, state._replace(span=span)
        if kind == "title":
            return _apart(line, element.end(), len(line)), outside
        if kind == "row":
            return _ROW.mask(line)[0] + BREAK, outside
        return blank(line), _after_hidden(line, element, outside)


def _apart(line: str, start: int, end: int) -> str:
    """Part of a line as a sentence of its own."""
    return cover(start, BREAK) + _TEXT.mask(line[start:end])[0] + blank(line[end:]) + BREAK


def _after_hidden(line: str, element: re.Match[str], state: State) -> State:
    if name := element["raw"]:
        return state._replace(raw_end=rf"(?i)\s*+#\+end_{name.lower()}\b")
    if name := element["environment"]:
        end = rf".*?\\end\{{{name}\*?\}}"
        return state if match_rest(end, line) else state._replace(raw_end=end)
    if element["keywords"] and len(state.keywords) < _MAX_KEYWORDS:
        named = _KEYWORD.findall(line, element.end())[:_MAX_KEYWORDS]
        return state._replace(keywords=state.keywords.union(named))
    return state
