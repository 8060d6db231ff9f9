"""An open document: its lines, and their tokens, kept up to date by edit.

An edit only marks lines as stale. They are read again when a prediction needs them, or in idle
slices, and a line whose markup state changed marks the next.
"""

from collections.abc import Hashable, Sequence
from typing import TypeAlias

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.lexicon import BOUNDARY_ID, Lexicon
from forewrite_models.prose import Answering, Syntax, split_lines
from forewrite_models.text.tokens import MAX_WORD_LENGTH, word_start

Position: TypeAlias = tuple[int, int]  # line, and index in code points

# A longer line is no paragraph. It is read only near the cursor.
LONG_LINE = 8_000

# Markup is read from the top if that takes a moment; else it is guessed until idle time mends it.
_EXACT_LINES = 5_000
_EXACT_CHARACTERS = 400_000
_SLICE_CHARACTERS = 2_000
_LINE_COST = 20  # in characters, so that a run of blank lines is also bounded
_BREAK = np.int32(BOUNDARY_ID).tobytes()


class Document:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.lines = split_lines(text)
        self.syntax = syntax
        self._mentions_in = syntax.mentions if isinstance(syntax, Answering) else None
        self.focus = len(self.lines) - 1  # the line last edited or asked about
        self.edits = 0
        self.far_edits = 0  # those that changed a line other than the focus
        self.revision = 0  # changes with `counts` and `line_tokens`, which lag behind edits
        # The line of the last edit, and the length of its rest, if that was a word's start.
        self._gap: tuple[int, int] | None = None
        self.use(Lexicon())

    def use(self, lexicon: Lexicon) -> None:
        """Starts the statistics afresh, in ids that other documents share."""
        self.lexicon = lexicon
        self.revision += 1
        self._tokens = [b""] * len(self.lines)
        self._mentions = [b""] * len(self.lines)
        self._states: list[Hashable] = [self.syntax.start] * len(self.lines)  # before each line
        self._stale = bytearray(b"\1" * len(self.lines))
        self._counts: Ints = np.zeros(0, np.int32)

    def replace(self, start: Position, end: Position, text: str) -> None:
        (first, start_index), (last, end_index) = sorted([self.clamp(start), self.clamp(end)])
        new = split_lines(text)
        new[0] = self.lines[first][:start_index] + new[0]
        new[-1] += self.lines[last][end_index:]
        self.edits += 1
        self.revision += 1
        if len(new) > 1 or not first == last == self.focus:
            self.far_edits += 1
        self.focus = first + len(new) - 1
        self._gap = self._gap_after(last, end_index, new[-1], len(text) + end_index - start_index)
        self._count(b"".join(self._tokens[first : last + 1]), -1)
        self.lines[first : last + 1] = new
        self._tokens[first : last + 1] = [b""] * len(new)
        self._mentions[first : last + 1] = [b""] * len(new)
        self._states[first : last + 1] = [self._states[first]] * len(new)
        self._stale[first : last + 1] = b"\1" * len(new)

    def is_before_word(self, line: int, index: int) -> bool:
        """Whether the last edit was made here, in front of a word and not inside one."""
        return self._gap == (line, len(self.lines[line]) - index)

    def _gap_after(self, line: int, end: int, new: str, size: int) -> tuple[int, int] | None:
        old = self.lines[line]
        # An editor that sends differences reports `c` typed before `change` as after its `c`.
        for index in range(end, max(0, end - min(max(size, 0), MAX_WORD_LENGTH)) - 1, -1):
            rest = len(old) - index
            if index < end and (rest > len(new) or old[index] != new[-rest]):
                break
            starts_word = old[index : index + 1].isalpha() and word_start(old, index) == index
            if starts_word or self._gap == (line, rest):
                return self.focus, rest
        return None

    def clamp(self, position: Position) -> Position:
        line, index = position
        if line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        return line, min(index, len(self.lines[line]))

    def catch_up(self) -> bool:
        """Reads a few stale lines, and says whether more are left."""
        if (first := self._stale.find(1)) >= 0:
            self._refresh(first, self.reach(first, _SLICE_CHARACTERS) + 1)
        return 1 in self._stale

    def reach(self, line: int, characters: int) -> int:
        """About the last line that lies this many characters on (or back, if negative)."""
        left, step = abs(characters), 1
        while left > 0 and (line > 0 if characters < 0 else line < len(self.lines) - 1):
            start = max(0, line - step) if characters < 0 else line + 1
            passed = self.lines[start : line if characters < 0 else start + step]
            line = start if characters < 0 else line + len(passed)
            cost = sum(map(len, passed)) + _LINE_COST * len(passed)
            left -= cost
            step = min(4 * step, left * len(passed) // cost + 1)
        return line

    def tokens_around(self, line: int, before: int, after: int) -> tuple[bytes, bytes, bytes]:
        """Token ids for about so many characters before a line, for it, and for those after."""
        first, last = self.reach(line, -before), self.reach(line, after)
        stale = self._stale.find(1, 0, first)
        is_near = stale >= 0 and first - stale <= _EXACT_LINES
        if is_near and sum(map(len, self.lines[stale:first])) <= _EXACT_CHARACTERS:
            self._refresh(stale, first)
        self._refresh(first, last + 1)
        tokens = self._tokens
        return b"".join(tokens[first:line]), tokens[line], b"".join(tokens[line + 1 : last + 1])

    def mentions_around(self, line: int, characters: int) -> bytes:
        """Token ids of what the text answers. They are not in `counts`, so are never lent."""
        if not self._mentions_in:
            return b""
        first, last = self.reach(line, -characters), self.reach(line, characters)
        return b"".join(self._mentions[first : last + 1])

    def prose_of(self, line: int, text: str) -> str:
        """What would be prose if a line held this text. Call `tokens_around` it first."""
        return self._scan(text, self._states[line])[0]

    @property
    def counts(self) -> Ints:
        """By lexicon id, for the lines read so far. A folded word counts in all its forms."""
        if (missing := len(self.lexicon) - len(self._counts)) > 0:
            self._counts = np.concatenate([self._counts, np.zeros(missing + 256, np.int32)])
        return self._counts[: len(self.lexicon)]

    @property
    def line_tokens(self) -> Sequence[bytes]:
        """By line: its token ids as they were last read, which is what `counts` holds."""
        return self._tokens

    def add_to(self, counts: Ints, tokens: bytes, change: int) -> None:
        written = np.frombuffer(tokens, np.int32)
        folded = self.lexicon.folded[written]
        np.add.at(counts, np.append(folded, written[written != folded]), np.int32(change))

    def statistics(self) -> tuple[list[list[str]], dict[str, int]]:
        """Each line's tokens and each token's count, once all is read."""
        self._refresh(0, len(self.lines))
        names = self.lexicon.tokens
        lines = [[names[i] for i in np.frombuffer(ids, np.int32)] for ids in self._tokens]
        return lines, {names[i]: int(self.counts[i]) for i in np.flatnonzero(self.counts)}

    def _refresh(self, start: int, end: int) -> None:
        removed, added = [], []
        line = start
        while (line := self._stale.find(1, line, end)) >= 0:
            prose, state = "", self._states[line]
            if len(self.lines[line]) <= LONG_LINE:
                if self._mentions_in:
                    mentions = self._mentions_in(self.lines[line], state)
                    self._mentions[line] = self.lexicon.encode(mentions)
                prose, state = self._scan(self.lines[line], state)
            removed.append(self._tokens[line])
            self._tokens[line] = self.lexicon.encode(prose) or _BREAK
            added.append(self._tokens[line])
            self._stale[line] = 0
            line += 1
            if line < len(self.lines) and self._states[line] != state:
                self._states[line] = state
                self._stale[line] = 1
        self._count(b"".join(removed), -1)
        self._count(b"".join(added), 1)

    def _scan(self, text: str, state: Hashable) -> tuple[str, Hashable]:
        # Some editors pass a byte order mark on, where it would hide the first line's markup.
        unmarked = text.removeprefix("\ufeff")
        prose, state = self.syntax.scan(unmarked, state)
        return " " * (len(text) - len(unmarked)) + prose, state

    def _count(self, tokens: bytes, change: int) -> None:
        if tokens:
            self.revision += 1
            self.add_to(self.counts, tokens, change)
