"""Markdown's blocks, after CommonMark, as far as they can be told without looking ahead."""

import re
from bisect import bisect_left
from typing import NamedTuple

from forewrite_models.prose import tags
from forewrite_models.prose.inline import DISPLAY_MATHS_REST, OpenSpan, blank, cover, match_rest
from forewrite_models.prose.markup import directives, markdown_inline
from forewrite_models.text.tokens import BREAK, OPAQUE

_QUOTE = 0
_CODE_INDENT = 4
_MAX_DEPTH = 24

_FRONT_MATTER = re.compile(r"\ufeff?(---|\+\+\+|;;;)[a-z]*\s*$")
_SPACES = re.compile(r"[ \xa0]*+")
_CONTAINER = re.compile(
    r"""(?P<quote>>\ ?)
      | (?P<item>[-+*]|(?P<number>\d{1,9})[.)]|:)(?=\s|$)
      | (?P<note>\[\^[^\]\s]++\]:)
      | (?P<admonition>(?:(?:!!!|\?\?\?\+?)\ ?\w[\w\ -]*+|===\ )(?="|$))""",
    re.VERBOSE,
)
_NO_WORDS = re.compile(r"[-=*_|: \t]*+$")
_LEAF = re.compile(
    rf"""(?:```++|~~~++|:::++)\ ?\{{(?P<directive>[A-Za-z][\w:-]*+)\}}(?!.*```)
       | (?P<fence>`{{3,}}+(?=[^`]*+$)|~{{3,}}+)
       | (?P<heading>\#{{1,6}}(?=\s|$)|:::++\ ?[a-z]++(?:\[|\ (?=[^{{])))
       | (?P<definition>\[[^\]^][^\]]*+\]:(?:\s*+\S*+\s*+(?:["'(]|$)))
       | (?P<hidden>:::|\([\w:.-]++\)=\s*+$)
       | (?P<row>\|)
       | (?P<element>{tags.RAW_ELEMENT})
       | (?P<comment><!--)
       | (?P<maths>\$\$\s*+$)
       | \\begin\{{(?P<environment>[A-Za-z]{{1,32}})
       | \{{(?:%-?|\{{[<%])\s*+(?P<template>highlight|comment|code|mermaid)\b""",
    re.VERBOSE,
)
_OPTION = re.compile(r":[\w-]*+(?::(?!\S)|$)|(?P<block>---\s*+$)")
_TASK = re.compile(r"\[[ xX]\](?=\s|$)")


class State(NamedTuple):
    containers: tuple[int, ...] = ()  # _QUOTE, or how far a list item's contents are indented
    in_paragraph: bool = False
    span: OpenSpan = None
    raw_end: str = ""  # inside a fence or the like: the pattern of the line that ends it
    takes_options: bool = False  # just after the first line of a MyST directive
    fences: tuple[str, ...] = ()  # of the open directives that hold prose


_OUTSIDE = State()
_PARAGRAPH = State(in_paragraph=True)


class Markdown:
    start: State | None = None
    _inline = markdown_inline.MARKDOWN
    _has_indented_code = True

    def scan(self, line: str, state: State | None, /) -> tuple[str, State]:
        if state is None:
            if match := _FRONT_MATTER.match(line):
                return blank(line), State(raw_end=rf"(?:{re.escape(match[1])}|\.\.\.)\s*$")
            state = _OUTSIDE
        if state in (_OUTSIDE, _PARAGRAPH):
            if not line:
                return line, _OUTSIDE
            if line[0].isalpha() and "|" not in line:
                prose, span = self._inline.mask(line)
                return prose, State((), True, span) if span else _PARAGRAPH
        if not state.fences:
            return self._scan_blocks(line, state)
        return self._scan_in_directive(line, state)

    def _scan_in_directive(self, line: str, state: State) -> tuple[str, State]:
        text, fence = line.strip(" \t>"), state.fences[-1]
        if text.startswith(fence) and not text.strip(fence[0]) and not state.raw_end:
            return blank(line), State(state.containers, fences=state.fences[:-1])
        if state.takes_options and (option := _OPTION.match(text)):
            if option["block"]:
                state = state._replace(raw_end=r"\s*+---\s*+$", takes_options=False)
            return blank(line), state
        prose, after = self._scan_blocks(line, state._replace(takes_options=False, fences=()))
        return prose, after._replace(fences=(state.fences + after.fences)[-_MAX_DEPTH:])

    def _scan_blocks(self, line: str, state: State) -> tuple[str, State]:
        wide = line.expandtabs(_CODE_INDENT)
        column, depth = _continue_containers(wide, state.containers)
        containers = state.containers[:depth]
        all_continue = depth == len(state.containers)
        if state.raw_end and all_continue:
            return self._scan_raw(line, _index_at(line, column), state)
        if state.span == (OPAQUE, DISPLAY_MATHS_REST) and wide[column:].strip():
            # In a formula, a leading `-` or `+` is no list marker.
            return self._scan_text(line, _index_at(line, column), state, " ")

        in_paragraph = state.in_paragraph
        while True:
            start = _skip_spaces(wide, column)
            if start == len(wide):
                return blank(line), State(containers)
            if start - column >= _CODE_INDENT and self._has_indented_code:
                if in_paragraph:
                    return self._scan_text(line, _index_at(line, start), state, " ")
                return blank(line), State(containers)
            if _NO_WORDS.match(wide, start) and len(wide.rstrip()) - start > 1:
                return blank(line), State(containers)
            marker = _CONTAINER.match(wide, start) if len(containers) < _MAX_DEPTH else None
            # A wrapped line may begin with a year and a full stop.
            if not marker or (in_paragraph and all_continue and _is_year(marker["number"])):
                break
            in_paragraph = False
            width, column = _open_container(wide, column, marker)
            containers += (width,)

        index = _index_at(line, start)
        if leaf := _LEAF.match(line, index):
            return self._scan_leaf(line, leaf, containers, start - column)
        if in_paragraph:
            return self._scan_text(line, index, state, " ")
        if containers and (task := _TASK.match(line, index)):
            index = task.end()
        fill = BREAK if len(containers) > depth else " "
        return self._scan_text(line, index, State(containers, True), fill)

    def _scan_leaf(
        self, line: str, leaf: re.Match[str], containers: tuple[int, ...], indent: int
    ) -> tuple[str, State]:
        kind = str(leaf.lastgroup)
        if kind in ("heading", "row"):
            prose, _ = self._inline.mask(line[leaf.end() :])
            if kind == "heading":
                prose = prose.rstrip("# ").ljust(len(prose))
            return cover(leaf.end(), BREAK) + prose + BREAK, State(containers)
        if kind in ("definition", "hidden"):
            return blank(line), State(containers)
        if kind in ("fence", "directive"):
            fence = leaf.group()[0] * min(leaf.group().partition("{")[0].count(leaf.group()[0]), 99)
            name = leaf["directive"] or ""
            inside = State(containers, takes_options=True, fences=(fence,))
            if directives.ALL_PROSE.fullmatch(name):
                return cover(leaf.end(), BREAK) + self._inline.mask(line[leaf.end() :])[0], inside
            if directives.PROSE_BODY.fullmatch(name):
                return blank(line), inside
            end = rf"[ \t]{{0,{indent + 3}}}{fence[0]}{{{len(fence)},}}+\s*$"
            return blank(line), State(containers, raw_end=end)
        return self._scan_raw(
            line, leaf.end(), State(containers, raw_end=_raw_end(kind, leaf[kind]))
        )

    def _scan_raw(self, line: str, index: int, state: State) -> tuple[str, State]:
        end = match_rest(state.raw_end, line, index)
        if not end:
            return blank(line), state
        prose, span = self._inline.mask(line[end.end() :])
        return " " * end.end() + prose, State(state.containers, bool(prose.strip()), span)

    def _scan_text(self, line: str, index: int, state: State, fill: str) -> tuple[str, State]:
        prose, span = self._inline.mask(line[index:], state.span)
        if BREAK in prose and "|" in line and not span:
            prose += BREAK  # a table's row with no outer pipes
        return cover(index, fill) + prose, State(state.containers, True, span)


class Mdx(Markdown):
    _has_indented_code = False

    def __init__(self) -> None:
        self._inline = markdown_inline.with_expressions()

    def scan(self, line: str, state: State | None, /) -> tuple[str, State]:
        if state in (None, _OUTSIDE) and line.startswith(("import ", "export ")):
            return blank(line), State(raw_end=r"\s*$")
        return super().scan(line, state)


def _continue_containers(wide: str, containers: tuple[int, ...]) -> tuple[int, int]:
    """The column after the open containers that this line continues, and how many they are."""
    column = 0
    start = _skip_spaces(wide, 0)
    for depth, width in enumerate(containers):
        if width == _QUOTE:
            if start - column >= _CODE_INDENT or not wide.startswith(">", start):
                return column, depth
            column = start + (2 if wide.startswith("> ", start) else 1)
            start = _skip_spaces(wide, column)
        elif start - column >= width or start == len(wide):
            column = min(column + width, start)
        else:
            return column, depth
    return column, len(containers)


def _open_container(wide: str, column: int, marker: re.Match[str]) -> tuple[int, int]:
    """The new container, and the column where its contents begin."""
    if marker["quote"]:
        return _QUOTE, marker.end()
    contents = _skip_spaces(wide, marker.end())
    if not marker["item"]:
        return marker.start() - column + _CODE_INDENT, contents
    if contents == len(wide) or contents - marker.end() > _CODE_INDENT:
        contents = marker.end() + 1
    return contents - column, min(contents, len(wide))


def _raw_end(kind: str, name: str) -> str:
    if kind == "element":
        return tags.element_rest(name)
    if kind == "environment":
        return rf".*?\\end\{{{name}\*?\}}"
    if kind == "template":
        return rf".*?(?:end|/){name}[\s%>-]*+\}}+"
    return ".*?-->" if kind == "comment" else DISPLAY_MATHS_REST


def _is_year(number: str | None) -> bool:
    return number is not None and len(number) > 2


def _skip_spaces(wide: str, column: int) -> int:
    match = _SPACES.match(wide, column)
    return match.end() if match else column


def _index_at(line: str, column: int) -> int:
    if "\t" not in line:
        return column
    indexes = range(min(column, len(line)))
    return bisect_left(indexes, column, key=lambda end: len(line[:end].expandtabs(_CODE_INDENT)))
