"""reStructuredText, with Sphinx's directives and roles."""

import re
from typing import NamedTuple

from forewrite_models.prose.inline import (
    ADDRESS,
    EMPHASIS,
    ESCAPES,
    SPACE,
    Inline,
    OpenSpan,
    Rule,
    blank,
    cover,
    indent_of,
)
from forewrite_models.prose.markup import directives
from forewrite_models.text.tokens import BREAK, OPAQUE

_BLOCK = re.compile(
    r"""(?P<footnote>\.\.\ ++\[[^\]\s]++\](?:\s++|$))
      | \.\.\ ++(?P<directive>[\w-]++(?::[\w-]++)*+)::
      | (?P<hidden>\.\.(?:\s|$)|__\ |:[A-Za-z][^:`]*+$
                 | :(?:[rv]?type|vartype|class|name|widths?|align|header-rows)\b[^:`]*+:(?!`))
      | (?P<doctest>>>>)
      | (?P<adornment>[-=~^"'`\#*+_.:<>|\ ]{2,}+$)
      | (?P<field>:[A-Za-z][^:`]*+:(?:\s++|$))
      | (?P<item>(?:(?:[-*+•‣|]|\(?(?:\d\d?|\#)[.)]|\(?[a-h]\))(?:\s++|$)){1,8})""",
    re.VERBOSE,
)

ROLES = (
    Rule(r"(?<![\w:]):[A-Za-z][\w:+.-]*+(?<=:)`", OPAQUE, "[^`]*+`"),
    Rule(r"(?<![\w:]):[A-Za-z][\w:+.-]*+", SPACE),  # one still being typed
)
_INLINE = Inline(
    "`:*_~\\|<[",
    (
        Rule("``", OPAQUE, ".*?``+"),
        Rule(r"(?<=\S)`__?|_`(?=\w)", SPACE),
        Rule(r"`(?=[^`]*+`_|[^`<]*+(?<=\s)<[^`]*+$)", SPACE),  # a link's text
        Rule(r"<(?<!\S<)(?=[^<>`]*+>`|[A-Za-z][^\s<>`]*+$)", SPACE, "[^`]*+`_*+"),  # and its target
        Rule(r"(?<!\w)`", OPAQUE, r"[^`]*+`(?:_++|:[\w-]++:)?"),
        ADDRESS,
        *ROLES,
        Rule(r"\[[\w#*.-]++\]_|\[#[\w-]*+", SPACE),
        Rule(r"(?<!\w)\|\w[^|]*+\|?_*+", OPAQUE),
        Rule(r"\|", BREAK),
        *ESCAPES,
        *EMPHASIS,
    ),
)


class State(NamedTuple):
    indent: int | None = None  # of the latest paragraph, if known
    in_paragraph: bool = False
    span: OpenSpan = None
    hidden_beyond: int | None = None  # lines indented further than this are not prose
    hidden_until_blank: bool = False

    def hides(self, line: str) -> bool:
        return self.hidden_until_blank or (
            self.hidden_beyond is not None and indent_of(line) > self.hidden_beyond
        )


class RestructuredText:
    start = State()
    _inline = _INLINE
    _indent_ends_sentence = True

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        text = line.lstrip()
        if not text:
            return line, State(state.indent, hidden_beyond=state.hidden_beyond)
        if state.hides(line):
            return blank(line), state
        indent = indent_of(line)
        index = len(line) - len(text)
        block = _BLOCK.match(line, index)
        if not block or (state.span and indent == state.indent and block.lastgroup != "adornment"):
            # Such as a definition under its term.
            is_new = (
                self._indent_ends_sentence
                and state.in_paragraph
                and state.indent not in (indent, None)
            )
            return self._scan_text(line, index, BREAK if is_new else SPACE, indent, state.span)
        return self._scan_block(line, block, indent)

    def _scan_block(self, line: str, block: re.Match[str], indent: int) -> tuple[str, State]:
        kind = block.lastgroup
        if kind == "item":
            return self._scan_text(line, block.end(), BREAK, indent + len(block.group()), None)
        if kind in ("footnote", "field") or directives.ALL_PROSE.fullmatch(
            block["directive"] or ""
        ):
            prose, state = self._scan_text(line, block.end(), BREAK, indent, None)
            return prose, state._replace(indent=None)
        if kind == "doctest" or directives.PROSE_BODY.fullmatch(block["directive"] or ""):
            return blank(line), State(hidden_until_blank=True)
        if kind == "adornment" and block.group().rstrip() != "::":
            return blank(line), State()
        return blank(line), State(hidden_beyond=indent)

    def _scan_text(
        self, line: str, index: int, fill: str, indent: int, span: OpenSpan
    ) -> tuple[str, State]:
        prose, span = self._inline.mask(line[index:], span)
        if "::" in prose and (kept := prose.rstrip()).endswith("::"):
            prose = (kept[:-1] + BREAK).ljust(len(prose))
            return cover(index, fill) + prose, State(indent, hidden_beyond=indent)
        return cover(index, fill) + prose, State(indent, True, span)
