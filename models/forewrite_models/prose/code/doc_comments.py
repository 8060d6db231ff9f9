"""The text of comments and docstrings, which mixes reStructuredText, Markdown and `@tags`."""

import re
from typing import NamedTuple

from forewrite_models.prose import tags
from forewrite_models.prose.inline import (
    ADDRESS,
    CODE_SPAN,
    EMPHASIS,
    SPACE,
    Inline,
    Rule,
    blank,
    indent_of,
    match_rest,
)
from forewrite_models.prose.markup import restructuredtext
from forewrite_models.text.tokens import BREAK, OPAQUE

_CODE_INDENT = 4

_TAGS_WITH_NAME = "t?param|arg|argument|prop|property|field|throws?|raises?|exception|template"
_TAGS_WITH_PROSE = """returns?|yields?|brief|details|note|warning|remarks?|summary|description|desc
    |deprecated|todo|pre|post|fileoverview|internal|apiNote|implNote|implSpec"""
_TYPE = r"(?:\s*+(?:\{(?:[^{}]++|\{[^{}]*+\})*+\}?|\[[^\]]*+\]?))?"
_NAME = r"(?:\s++(?:\S++\s++(?=\$))?\S++)?(?:\s++-\s)?"
_LINE = re.compile(
    rf"""\s*+(?:
        (?P<fence>```(?=`*+[^`]*+$)|~~~(?=[a-z]|$)|[@\\](?:code|verbatim)\b|<pre\b(?!.*</pre>))
      | (?P<example>@example\b)
      | (?P<session>(?:iex|irb|julia|ghci)[^\s>]*+>|\$\ )
      | (?P<usage>(?:Examples?|Usage):\s*+$)
      | (?P<section>(?:(?:Keyword\ )?Arg(?:ument)?s|Parameters|Attributes|Returns|Yields|Raises
                     | Notes?):\s*+$)
      | (?P<tag>[@\\](?:{_TAGS_WITH_NAME})\b{_TYPE}{_NAME}
              | [@\\](?:{_TAGS_WITH_PROSE})\b{_TYPE}
              | \#{{1,6}}\ (?=[A-Z]))
      | (?P<code>@[A-Za-z][\w-]*+(?![\w/.,:'])|\\[a-z]++\b
               | (?:type|pylint|pyright|mypy|ruff|fmt|isort|pragma|go|vim?|coding|rubocop
                  | frozen_string_literal):\s?\S
               | noqa|nolint|NOLINT|eslint|prettier-|shellcheck\ |clang-format|SPDX-|-\*-|\+build
               | [\w.\[\]]++\ ?[-+|:]?=\ ?[^\s=]++(?:\s*+$|\ [-+*/]|(?<=[,;({{\[]))
               | [\w.]++\(.*\);?\s*+$ | \w++\ :\ \S
               | (?:import|from\ [\w.]++\ import)\ [\w.]++;?$ | \#\s?(?:include|define|if|endif)
               | [^(]*+(?<=\w)\(.*\);$ | .*\ \{{$ | \}}[,;)]*+$)
    )""",
    re.VERBOSE,
)
_ITEM = re.compile(r"\s*+(?:[-*]|\d\d?[.)]) ")
_FENCE_END = r".*?(?:```|~~~|[@\\]end(?:code|verbatim)|</pre>)"
_NEXT_TAG = r"\s*+@[a-z]"


class _Paragraphs(restructuredtext.RestructuredText):
    _indent_ends_sentence = False  # hanging indents are common
    _inline = Inline(
        "`:*_~<&{[](@\\",
        (
            Rule(r"`[^\s`']++'(?![^\s`]*+`)", OPAQUE),  # quoted in the GNU way
            CODE_SPAN,
            ADDRESS,
            *restructuredtext.ROLES,
            Rule(r"\{@", OPAQUE, r"(?:[^{}]++|\{[^{}]*+\}|\{)*+\}"),
            Rule(r"(?<!\S)[@\\][acp] \w++", OPAQUE),
            Rule(r"(?<=\w)(?:\(\)|\[[^\[\]\s]*+\]|<[\w, ]++>)", OPAQUE, whole_word=True),
            Rule(r"\]\(", SPACE, r"[^)]*+\)"),
            Rule(r"[\[\]]", SPACE),
            *tags.HTML,
            *EMPHASIS,
        ),
    )

    def scan_after_tag(self, text: str, end: int) -> tuple[str, restructuredtext.State]:
        prose, state = self._scan_text(text, end, BREAK, indent_of(text), None)
        return prose, state._replace(indent=None)


class State(NamedTuple):
    paragraphs: restructuredtext.State = restructuredtext.State()
    code_end: str = ""  # inside an example: the pattern of the line that ends it


START = State()
_PARAGRAPHS = _Paragraphs()


def scan(text: str, state: State) -> tuple[str, State]:
    """As `Syntax.scan`, for a line of a comment without its markers."""
    if state.code_end:
        if not match_rest(state.code_end, text):
            return blank(text), state
        if state.code_end == _FENCE_END:
            return blank(text), START
    paragraphs = state.paragraphs
    if not paragraphs.hides(text):
        special = _LINE.match(text)
        if special and _is_meant(special, paragraphs):
            return _scan_special(text, special, paragraphs)
        if not paragraphs.in_paragraph and paragraphs.indent is not None and text.strip():
            margin = paragraphs.indent + _CODE_INDENT - 1
            if indent_of(text) > margin and not _ITEM.match(text):
                paragraphs = paragraphs._replace(hidden_beyond=margin)
    prose, paragraphs = _PARAGRAPHS.scan(text, paragraphs)
    return prose, State(paragraphs)


def _is_meant(special: re.Match[str], paragraphs: restructuredtext.State) -> bool:
    if special["fence"] == "~~~":
        return not paragraphs.in_paragraph  # else it underlines a title
    return not (special["code"] and paragraphs.span)  # else it may close a code span


def _scan_special(
    text: str, special: re.Match[str], paragraphs: restructuredtext.State
) -> tuple[str, State]:
    kind = special.lastgroup
    if kind == "tag":
        prose, paragraphs = _PARAGRAPHS.scan_after_tag(text, special.end())
        return prose, State(paragraphs)
    if kind in ("fence", "example"):
        return blank(text), State(code_end=_FENCE_END if kind == "fence" else _NEXT_TAG)
    if kind == "session":
        return blank(text), State(restructuredtext.State(hidden_until_blank=True))
    if kind == "section":
        return text, START
    if kind == "usage":
        return text, State(restructuredtext.State(hidden_beyond=indent_of(text)))
    return blank(text), State(paragraphs._replace(span=None))
