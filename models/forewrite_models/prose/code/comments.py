"""Source code and configuration, where only comments and docstrings are prose."""

import re
from typing import NamedTuple

from forewrite_models.prose.code import doc_comments
from forewrite_models.prose.code.comment_styles import LANGUAGES, Block, Line, Literal
from forewrite_models.prose.inline import blank, cover, match_rest
from forewrite_models.text.tokens import BREAK

_STAR_MARGIN = re.compile(r"\s*+\*++(?!\S)|")
_DOCSTRING_PREFIXES = ("", "r", "R", "u")
_UNFINISHED = tuple("([{,=+%\\")


class State(NamedTuple):
    string_rest: str = ""  # inside a string: the pattern for the rest of it
    block: Block | None = None
    depth: int = 0
    comment: doc_comments.State = doc_comments.START
    in_expression: bool = False  # a string that starts the next line is then no docstring


class Comments:
    start = State()

    def __init__(self, language: str) -> None:
        self._tokens = LANGUAGES[language]
        openers = "|".join(f"(?:{token.opener})()" for token in self._tokens)
        self._find_opener = re.compile(openers or "(?!)").search
        self._block_edges = {
            token: re.compile(f"({token.closer})" + (f"|{token.opener}" if token.nests else ""))
            for token in self._tokens
            if isinstance(token, Block)
        }
        self._has_docstrings = any(block.is_docstring for block in self._block_edges)

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        pieces: list[str] = []
        done = position = 0  # how far `pieces` reaches, and how far the line has been read
        if state.block:
            margin = _STAR_MARGIN.match(line) if "*" in state.block.closer else None
            start = margin.end() if margin else 0
            prose, position, state = self._scan_block(line, start, state.block, state)
            if state.block:
                return " " * start + prose, state
            pieces.append(" " * start + prose)
            done = position
        elif state.string_rest:
            rest = match_rest(state.string_rest, line)
            if not rest:
                return blank(line), state
            position = rest.end()

        while opener := self._find_opener(line, position):
            token = self._tokens[(opener.lastindex or 0) - 1]
            is_first = not position and line[: opener.start()].strip() in _DOCSTRING_PREFIXES
            position = opener.end()
            if isinstance(token, Line):
                prose, state = self._scan_line_comment(line, opener, is_first, state)
                return "".join(pieces) + " " * (opener.start() - done) + prose, state
            if (
                isinstance(token, Block)
                and token.is_docstring
                and (state.in_expression or not is_first)
            ):
                token = Literal(token.opener, rf"(?:(?!{token.closer})\\?+.)*+{token.closer}", True)
            if isinstance(token, Block):
                indent = opener.start() if is_first else 0
                prose, end, state = self._scan_block(line, position, token, State(depth=1), indent)
                pieces += " " * (position - done), prose
                done = position = end
                if state.block:
                    return "".join(pieces), state
            elif token.rest:
                pattern = token.rest if isinstance(token.rest, str) else token.rest(opener.group())
                rest = match_rest(pattern, line, position)
                if not rest:
                    goes_on = token.spans_lines or line.endswith("\\")
                    return "".join(pieces) + blank(line[done:]), State(pattern if goes_on else "")
                position = rest.end()
        return "".join(pieces) + " " * (len(line) - done), self._after_code(line[done:], state)

    def _scan_line_comment(
        self, line: str, opener: re.Match[str], is_first: bool, state: State
    ) -> tuple[str, State]:
        """The prose from the opener to the end of the line."""
        marker, text = opener.group(), line[opener.end() :]
        if line.startswith("#!"):
            return blank(marker + text), self.start
        if is_first:
            prose, comment = doc_comments.scan(text, state.comment)
            return blank(marker) + prose, State(comment=comment, in_expression=state.in_expression)
        # A remark beside code is a sentence of its own.
        prose, _ = doc_comments.scan(text, doc_comments.START)
        after = self._after_code(line[: opener.start()], state)
        return cover(len(marker), BREAK) + prose + BREAK, after

    def _scan_block(
        self, line: str, start: int, block: Block, state: State, indent: int = 0
    ) -> tuple[str, int, State]:
        """The prose from `start` to the comment's end, where that is, and the state there."""
        depth = state.depth
        for edge in self._block_edges[block].finditer(line, start):
            depth += -1 if edge.lastindex else 1
            if not depth:
                prose, _ = doc_comments.scan(line[start : edge.start()], state.comment)
                return prose + cover(len(edge.group()), BREAK), edge.end(), self.start
        # The first line's text counts as indented like its opener.
        prose, comment = doc_comments.scan(" " * indent + line[start:], state.comment)
        return prose[indent:], len(line), State("", block, depth, comment)

    def _after_code(self, code: str, state: State) -> State:
        if self._has_docstrings and (code := code.rstrip()):
            return _IN_EXPRESSION if code.endswith(_UNFINISHED) else self.start
        return _IN_EXPRESSION if state.in_expression else self.start


_IN_EXPRESSION = State(in_expression=True)
