"""Typst, where markup, code and maths nest within each other."""

import re
from typing import Literal, NamedTuple

from forewrite_models.prose.inline import (
    ADDRESS,
    EMPHASIS,
    ESCAPES,
    SPACE,
    Inline,
    OpenSpan,
    Rule,
    fill_after_aside,
    suffix_end,
)
from forewrite_models.prose.line_mask import LineMask
from forewrite_models.text.tokens import BREAK, OPAQUE

_MAX_DEPTH = 32

Mode = Literal[
    "content",  # markup in square brackets
    "code",  # in parentheses or braces
    "call",  # after a name, where arguments and fields may follow
    "statement",  # such as `#let`, up to the line's end
    "condition",  # such as `#if`, up to its body
    "branch",  # after that body, where `else` may follow
    "maths",
    "display",  # maths on lines of its own
    "comment",
]

_KEYWORDS: dict[str, Mode] = {
    **dict.fromkeys(("let", "set", "show", "import", "include", "return"), "statement"),
    **dict.fromkeys(("if", "for", "while"), "condition"),
}
# Functions that leave a sentence whole, and those that end it.
_STYLES = re.compile(
    "emph|strong|text|smallcaps|underline|overline|strike|highlight|upper|lower|box|h|linebreak"
)
_BLOCKS = re.compile(
    """figure|table|grid|image|heading|block|align|pad|rect|stack|columns|place|list|enum|terms|par
     | page|pagebreak|parbreak|colbreak|v|line|outline|bibliography""",
    re.VERBOSE,
)

_NAME = r"[^\W\d][\w-]*+"
_ANYWHERE = r"(?P<remark>//.*)|(?P<comment>/\*)|(?P<raw>`++)|(?P<dollar>\$)"
_HASH = rf"(?P<hash>\#(?:context\b\ *+)?(?P<name>{_NAME})?)"
_IN_MARKUP = re.compile(rf"(?P<text>\\.|://[^\s\[\]`]*+)|{_ANYWHERE}|{_HASH}|(?P<bracket>[\[\]])")
_IN_CODE = re.compile(rf'{_ANYWHERE}|(?P<string>")|(?P<bracket>[\[\](){{}};])')
_IN_MATHS = re.compile(rf'\\.|{_ANYWHERE}|(?P<string>")|{_HASH}')
_IN_COMMENT = re.compile(r"(?P<comment>/\*)|\*/")
_CALL_GOES_ON = re.compile(rf"\.{_NAME}|(?P<bracket>[(\[{{])|;")
_ELSE = re.compile(r"\s*+else\b")
_WRAPS_CONTENT = re.compile(r"(?:\.[\w-]++)*+(?:\((?:[^()#]|\([^()#]*+\))*+\))?\[")
_STRING_REST = r'(?:[^"\\]++|\\.)*+"'
_RAW_REST = "[^`]*+`"
_MARKER = re.compile(r"\s*+(?:(?P<heading>=++)|[-+/]|\d{1,3}\.)(?:\s|$)")
_HEADING = re.compile(r"=++ \w")

_LABEL = r"[\w-]*+(?:[.:]++[\w-]++)*+"
_INLINE = Inline(
    "\\:*_~<@-",
    (
        Rule(r"\\u\{\w*+\}?|(?<=\w)\\@[\w.-]*+|-\?", OPAQUE, whole_word=True),
        *ESCAPES,
        ADDRESS,
        Rule(rf"@{_LABEL}", OPAQUE, whole_word=True),
        Rule(rf"<(?=[\w-]){_LABEL}>?|~", SPACE),
        *EMPHASIS,
    ),
)


class Frame(NamedTuple):
    mode: Mode
    fill: str = SPACE  # for the brackets around content


class State(NamedTuple):
    frames: tuple[Frame, ...] = ()
    span: OpenSpan = None  # a string or raw text


class Typst:
    start = State()

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        if not line or line.isspace():
            # A paragraph's end bounds the harm of an unclosed dollar or backtick.
            frames = state.frames[:-1] if state.frames[-1:] == (Frame("maths"),) else state.frames
            is_stray = frames != state.frames or state.span == (OPAQUE, _RAW_REST)
            return line, State(frames, None if is_stray else state.span)
        if not state.span and _HEADING.match(line) and Frame("display") not in state.frames:
            state = self.start  # and a heading, that of an unclosed bracket
        return _Line(line, state).scan()


class _Line(LineMask):
    def __init__(self, text: str, state: State) -> None:
        super().__init__(text, state.span)
        self.frames = list(state.frames)

    @property
    def mode(self) -> Mode:
        return self.frames[-1].mode if self.frames else "content"

    def scan(self) -> tuple[str, State]:
        marker = _MARKER.match(self.text) if self.mode == "content" and not self.span else None
        if marker:
            self._cover(marker.end(), BREAK)
        while self.done < len(self.text):
            if self.span:
                self._finish_span(*self.span)
            elif self.mode == "content":
                self._read_markup()
            elif self.mode in ("call", "branch"):
                self._read_sequel()
            else:
                self._skip()
        while self.mode in ("call", "statement", "condition", "branch") and not self.span:
            self.frames.pop()
        ending = BREAK if marker and marker["heading"] else ""
        return "".join(self.pieces) + ending, State(tuple(self.frames), self.span)

    def _open(self, frame: Frame, end: int, fill: str) -> None:
        if len(self.frames) < _MAX_DEPTH:
            self.frames.append(frame)
        self._cover(end, fill)

    def _read_markup(self) -> None:
        match = next((m for m in _IN_MARKUP.finditer(self.text, self.done) if not m["text"]), None)
        end = match.start() if match else len(self.text)
        self.pieces.append(_INLINE.mask(self.text[self.done : end])[0])
        self.done = end
        if not match:
            return
        if not match["bracket"]:
            self._enter(match, OPAQUE)
        elif not self.frames:
            self._cover(match.end(), SPACE)
        elif match.group() == "[":
            self._open(Frame("content"), match.end(), SPACE)
        else:
            self._cover(match.end(), self.frames.pop().fill)

    def _skip(self) -> None:
        """Past code, maths or a comment, up to the next thing that nests in it or ends it."""
        mode = self.mode
        is_maths = mode in ("maths", "display")
        pattern = _IN_MATHS if is_maths else _IN_COMMENT if mode == "comment" else _IN_CODE
        fill = OPAQUE if is_maths else SPACE
        match = pattern.search(self.text, self.done)
        self._cover(match.start() if match else len(self.text), fill)
        if not match:
            return
        kind, end = match.lastgroup, match.end()
        if (is_maths and kind == "dollar") or (mode == "comment" and not kind):
            self.frames.pop()
            self._cover(suffix_end(self.text, end, fill), fill)
        elif kind == "bracket":
            self._bracket_in_code(match.group(), end)
        elif is_maths and kind in (None, "raw"):
            self._cover(end, fill)
        else:
            self._enter(match, fill)

    def _enter(self, match: re.Match[str], fill: str) -> None:
        kind, end = match.lastgroup, match.end()
        if kind == "hash":
            self._start_code(match["name"] or "", end)
        elif kind == "comment":
            self._open(Frame("comment"), end, SPACE)
        elif kind == "dollar":
            is_alone = self.text[:end].lstrip() == "$" if end == len(self.text) else False
            self._open(Frame("display" if is_alone else "maths"), end, OPAQUE)
        elif kind == "string":
            self._cover(end, fill)
            self.span = fill, _STRING_REST
        elif kind == "raw" and (ticks := len(match.group())) != 2:
            self._cover(end, OPAQUE if ticks == 1 else BREAK)
            self.span = (OPAQUE, _RAW_REST) if ticks == 1 else (SPACE, f".*?`{{{min(ticks, 99)}}}")
        else:
            self._cover(end, SPACE)

    def _start_code(self, name: str, end: int) -> None:
        if mode := _KEYWORDS.get(name):
            self._open(Frame(mode, BREAK), end, BREAK)
        elif name == "footnote":
            self._open(Frame("call", fill_after_aside("".join(self.pieces[-3:]))), end, BREAK)
        elif _BLOCKS.fullmatch(name):
            self._open(Frame("call", BREAK), end, BREAK)
        elif _STYLES.fullmatch(name) or _WRAPS_CONTENT.match(self.text, end):
            # Content that starts on the next line is most often a theorem or the like.
            is_block = not _STYLES.fullmatch(name) and self.text.endswith("[")
            self._open(Frame("call", BREAK if is_block else SPACE), end, SPACE)
        else:
            self._open(Frame("call"), end, OPAQUE)
            if not name and self.text.startswith('"', end):
                self._cover(end + 1, OPAQUE)
                self.span = OPAQUE, _STRING_REST

    def _read_sequel(self) -> None:
        """What goes on with an expression only if it follows at once."""
        frame = self.frames[-1]
        match = (_CALL_GOES_ON if frame.mode == "call" else _ELSE).match(self.text, self.done)
        if not match:
            self.frames.pop()
            self._cover(suffix_end(self.text, self.done, SPACE), SPACE)
        elif frame.mode == "branch":
            self.frames[-1] = frame._replace(mode="condition")
            self._cover(match.end(), SPACE)
        elif match.group() == "[":
            edge = SPACE if frame.fill == SPACE else BREAK
            self._open(Frame("content", frame.fill), match.end(), edge)
        elif match["bracket"]:
            self._open(Frame("code"), match.end(), SPACE)
        else:
            if match.group() == ";":
                self.frames.pop()
            self._cover(match.end(), SPACE)

    def _bracket_in_code(self, bracket: str, end: int) -> None:
        if bracket in "[{" and self.mode == "condition":
            self.frames[-1] = Frame("branch")
        if bracket == "[":
            self._open(Frame("content", BREAK), end, BREAK)
        elif bracket in "({":
            self._open(Frame("code"), end, SPACE)
        elif bracket == "]":
            self.frames.pop()  # and the bracket is left to close the content around this code
        else:
            if bracket != ";" or self.mode != "code":
                self.frames.pop()
            self._cover(end, SPACE)
