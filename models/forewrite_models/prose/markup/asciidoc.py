"""AsciiDoc, as Asciidoctor reads it."""

import re
from typing import Literal, NamedTuple

from forewrite_models.prose.inline import (
    ADDRESS,
    EMPHASIS,
    ENTITIES,
    KEEP,
    SPACE,
    Inline,
    OpenSpan,
    Rule,
    blank,
    cover,
)
from forewrite_models.prose.markup.html import Html
from forewrite_models.text.tokens import BREAK, OPAQUE

# What the line before was.
Place = Literal["start", "header", "between", "term", "paragraph", "item", "hidden", "attribute"]

_LINE = re.compile(
    r"""(?P<raw>(?:-{4,}+|\.{4,}+|\+{4,}+|/{4,}+|[,:]={3,}+)\s*+$|```(?=[^`]*+$))
      | (?P<compound>(?:={4,}+|\*{4,}+|_{4,}+|--|[~^]{4,}+)\s*+$)
      | (?P<table>[|!]={3,}+\s*+$)
      | (?P<skipped>//(?!/)|(?:ifn?def|ifeval|endif|include)::)
      | (?P<attributes>\[(?:[\w.\#%"'{,\[].*)?\]\s*+$(?<!\]\]\])|\[[\w.\#%\[][^\]]*+$)
      | (?P<attribute>:!?\w[^:\s]*+(?::(?:\s|$)|$))
      | (?P<hidden>[a-z][\w-]*+::(?:[^\s:\[][^\[]*+(?:\[.*\]\s*+)?|\[.*\]\s*+)$
                 | (?:\+|'''|<<<|---|\*\*\*)\s*+$)
      | (?P<heading>(?:={1,6}+|\#{1,6}+)\s++|\.(?=[^\s.]|\.[^\s.]))
      | (?P<item>\s*+(?:[-•]|\*{1,5}+|\.{1,5}+|\d{1,3}\.|[a-z]\.|<(?:\d++|\.)>|>)(?:\s++|$)
                 (?:\[[\ x*]\]\s)?)
      | (?P<label>(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\s)""",
    re.VERBOSE,
)
# Within a paragraph, any other kind of line is only text.
_INTERRUPTING = ("raw", "compound", "table", "skipped", "attributes")
_RAW_STYLE = re.compile(
    r"""\[(?:,|["']?(?:source|listing|literal|pass|comment|stem|latexmath|asciimath
                    | plantuml|graphviz|ditaa|mermaid)\b)""",
    re.VERBOSE,
)
_TERM = re.compile(r"(?<=[^\s:;])(?::{2,4}+|;;)(?!\S)")
_UNDERLINE = re.compile(r"([-=~^+])\1++\s*+$")
# It may be joined to the word before it, so is no rule that starts at its colon.
_FOOTNOTE = re.compile(r"footnote(?:ref)?:[\w-]*+\[")
_CELL = re.compile(r"(?<!\S)(?:[\d.]++[*+])?(?:\.?[<^>]){0,2}[adehlmsv]?\||(?<!\\)\|")

_TARGET = r"(?:[^\s\[:]|:(?!//)(?<!link:)(?<!xref:))*+"
_TO_BRACKET = r"(?:[^\]\\]++|\\.)*+\]"


def _after(*names: str) -> str:
    """The colon after a macro's name."""
    return "(?:" + "|".join(rf"(?<=\b{name})" for name in names) + "):"


_INLINE = Inline(
    "`\"'+$:<[](){\\#^~*_&,",
    (
        Rule(r"""["']`(?=\S)|(?<=\S)`["'](?!\w)""", SPACE),  # curly quotes
        Rule(r"(?<=\w)`'", OPAQUE, whole_word=True),
        Rule("``", OPAQUE, ".*?(?:``|'')"),
        Rule(r"(?<!\w)`(?=\S)", OPAQUE, r".*?(?<=\S)`(?!\w)"),
        Rule(r"\+\+\+", OPAQUE, r".*?\+\+\+"),
        Rule(r"(?<!\w)\+\+(?=[^\s+])", OPAQUE, r".*?\+\+"),
        Rule(r"(?<![\w+])\+(?=[^\s\d+]|\d[^+]*+(?<=\S)\+)", OPAQUE, r".*?(?<=\S)\+(?!\w)"),
        Rule(r"\$\$(?=\S)", OPAQUE, r".*?\$\$"),
        Rule(r"\\(?=[^\w\s]|_)", SPACE),
        Rule(_after("indexterm") + r"\[", SPACE, _TO_BRACKET, whole_word=True),
        # A link stands for its text, if it has any.
        Rule(
            rf"(?:{_after('link', 'xref', 'mailto')}(?:\w++://)?|://){_TARGET}\[(?!\])",
            SPACE,
            whole_word=True,
        ),
        ADDRESS,
        Rule(r"(?<=[a-z]):(?=[^\s:])[^\s\[:]*+\[", OPAQUE, _TO_BRACKET, whole_word=True),
        Rule(_after("link", "xref", "image", "menu") + r"[^\s\[]++", OPAQUE, whole_word=True),
        Rule(r"\{[\w-]++\}[^\s\[{]*+\[(?!\])", SPACE),
        Rule(r"\{(?:nbsp|sp|empty|zwsp|wj)\}", SPACE),
        Rule(r"\{[\w:-]++(?:\}|$)", OPAQUE),
        Rule(r", ?(?:window|role|title|opts|xrefstyle)=", SPACE, _TO_BRACKET),
        Rule(r"<<[\w#/.:{][^,<>]*+,", SPACE),
        Rule(r"<<(?=[\w#/.:{])", OPAQUE, ".*?>>"),
        Rule(r"\(\(\(", SPACE, r".*?\)\)\)"),  # an entry for the index
        Rule(r"\[\[\[?(?=[\w:])", SPACE, r".*?\]\]+"),
        Rule(r"\[[\w.# %-]++\](?=[#*_`+])|\[[.#][\w.#-]*+$", SPACE),  # a role
        Rule(r"(?<=\w)#(?=\w)", KEEP),
        Rule(r"[\[\]#]|\^(?=\])|(?<=\w)[~^]|~(?=\w)", SPACE),
        *EMPHASIS,
        *ENTITIES,
    ),
)
_HTML = Html()


class State(NamedTuple):
    place: Place = "start"
    span: OpenSpan = None
    raw_end: str = ""  # inside a listing or the like: the line that ends it
    is_html: bool = False  # that block is passed through to the page
    is_raw_next: bool = False  # a style such as `[source]` awaits its block
    in_table: bool = False
    title_length: int = 0  # of the line before, if a rule under it would make it a title


class AsciiDoc:
    start = State()

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        text = line.rstrip()
        between = State("between", in_table=state.in_table)
        if state.raw_end:
            return (blank(line), between) if text == state.raw_end else _scan_raw(line, state)
        if not text:
            is_waiting = state.place in ("start", "between", "term")
            return line, state._replace(title_length=0) if is_waiting else between
        if state.place == "attribute":
            return blank(line), state if text.endswith(" \\") else between
        if (
            state.title_length
            and abs(len(text) - state.title_length) < 2
            and _UNDERLINE.match(text)
        ):
            return blank(line), between

        match = _LINE.match(line)
        kind = match and match.lastgroup
        if match and (kind in _INTERRUPTING or text == "+"):
            return blank(line), _after_boundary(match, state, between)
        if state.place in ("header", "hidden") and not (state.in_table and "|" in line):
            return blank(line), state
        if state.is_raw_next and kind != "heading":
            return blank(line), between._replace(place="hidden")
        if match and (state.place != "paragraph" or state.in_table):
            if kind == "item":
                return _scan_text(line, match.end(), BREAK, between._replace(place="item"))
            if state.place != "item":
                return _scan_block(line, match, state, between)
        if state.place in ("paragraph", "item"):
            return _scan_text(line, 0, SPACE, state._replace(title_length=0))
        is_indented = line[0].isspace()
        if is_indented and not (state.place == "term" or state.in_table or _TERM.search(line)):
            return blank(line), between._replace(place="hidden")
        place: Place = "item" if state.place == "term" else "paragraph"
        return _scan_text(line, 0, SPACE, between._replace(place=place, title_length=len(text)))


def _scan_raw(line: str, state: State) -> tuple[str, State]:
    if not state.is_html:
        return blank(line), state
    prose, span = _HTML.scan(line, state.span)
    return prose, state._replace(span=span)


def _after_boundary(match: re.Match[str], state: State, between: State) -> State:
    kind, text = match.lastgroup, match.group().rstrip()
    if kind == "skipped":
        return state._replace(title_length=0)
    if kind == "raw" or (kind == "compound" and state.is_raw_next):
        return between._replace(raw_end=text, is_html=text[0] == "+" and not state.is_raw_next)
    if kind == "table" and text[0] == "|":
        return between._replace(in_table=not state.in_table)
    if kind == "attributes":
        is_raw = state.is_raw_next or bool(_RAW_STYLE.match(text))
        return between._replace(is_raw_next=is_raw)
    return between


def _scan_block(line: str, match: re.Match[str], state: State, between: State) -> tuple[str, State]:
    if match["label"]:
        return _scan_text(line, match.end(), BREAK, between._replace(place="paragraph"))
    if match["heading"]:
        prose = cover(match.end(), BREAK) + _INLINE.mask(line[match.end() :])[0] + BREAK
        # The document's title is followed by its authors, its version and attributes.
        if state.place == "start" and line.startswith("= "):
            return prose, State("header")
        return prose, between._replace(is_raw_next=state.is_raw_next)
    if match["attribute"] and line.rstrip().endswith(" \\"):
        return blank(line), between._replace(place="attribute")
    return blank(line), state if match["attribute"] else between


def _as_break(match: re.Match[str]) -> str:
    return cover(len(match.group()), BREAK)


def _scan_text(line: str, index: int, fill: str, state: State) -> tuple[str, State]:
    text = _FOOTNOTE.sub(_as_break, line[index:])
    if state.in_table:
        text = _CELL.sub(_as_break, text)
    prose, span = _INLINE.mask(text, None if text.startswith(BREAK) else state.span)
    if term := _TERM.search(prose):
        rest = prose[term.end() :]
        prose = prose[: term.start()] + _as_break(term) + rest
        state = state._replace(place="item" if rest.strip() else "term")
    return cover(index, fill) + prose, state._replace(span=span)
