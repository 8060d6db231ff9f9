"""The one typist: types a text key by key, and counts what the suggestions save.

Evaluation, the ranker's lessons and the benchmarks all type through it. docs/workbench.md
defines the scores.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from forewrite_models.documents.document import Document, Position
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.text.tokens import PLAIN_WORD, fold, normalise

MENU_SIZES = (1, 3, 5)
_NOTICED_KEYS = 3  # a smaller saving is not worth looking up from the keys for
_WORDS_BETWEEN_REVISIONS = 7
_MOST_WORDS_REVISED = 4


class Keyboard(Protocol):
    """Anything that can be typed into and has a menu."""

    def type(self, text: str) -> None: ...

    def menu(self) -> tuple[str, list[str]]:
        """What an item would replace before the cursor, and the items, best first."""


class Editor:
    """A cursor in a document, which starts at its end. The caller opens the document, if at all."""

    def __init__(self, predictor: Predictor, document: Document) -> None:
        self._predictor, self._document = predictor, document
        self.cursor: Position = len(document.lines) - 1, len(document.lines[-1])

    def type(self, text: str) -> None:
        self.put_ahead(text)
        self.move_over(text)

    def put_ahead(self, text: str) -> None:
        self._document.replace(self.cursor, self.cursor, text)

    def move_over(self, text: str) -> None:
        line, index = self.cursor
        breaks = text.count("\n")
        self.cursor = line + breaks, (0 if breaks else index) + len(text.rpartition("\n")[2])

    def delete_ahead(self, characters: int) -> None:
        line, index = self.cursor
        self._document.replace(self.cursor, (line, index + characters), "")

    def rest(self) -> None:
        """Gives the predictor the idle time that a server would."""
        while self._predictor.catch_up():
            pass

    def menu(self) -> tuple[str, list[str]]:
        menu = self._predictor.suggest(self._document, *self.cursor)
        return menu.typed, [item.text for item in menu.items]

    def ghost(self) -> str:
        """What is drawn after the cursor."""
        ghost = self._predictor.ghost(self._document, *self.cursor)
        return ghost.text[self.cursor[1] - ghost.start :] if ghost else ""


@dataclass
class Keystrokes:
    """Counts that add up over texts typed in one way. Scores are percentages, or None of none."""

    counts: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)  # by key: the edit and the answer

    def __add__(self, other: "Keystrokes") -> "Keystrokes":
        return Keystrokes(self.counts + other.counts, self.seconds + other.seconds)

    def menu_scores(self) -> dict[str, float | None]:
        return {
            **{f"top{k}": percent(self.counts, f"top{k}", "words") for k in MENU_SIZES},
            **{f"saved{k}": percent(self.counts, f"saved{k}", "keys") for k in MENU_SIZES},
            "case": percent(self.counts, "right_case", "taken_first"),
        }

    def ghost_scores(self) -> dict[str, float | None]:
        return {
            "saved": percent(self.counts, "saved", "keys"),
            "worth": percent(self.counts, "noticed", "keys"),
            "right": percent(self.counts, "right", "shown"),
            "wrong": percent(self.counts, "wrong", "words"),
            "whole": percent(self.counts, "whole_phrases", "phrases"),
            "flicker": percent(self.counts, "withdrawn", "still_fitting"),
        }


def percent(counts: Counter[str], part: str, whole: str) -> float | None:
    return round(100 * counts[part] / counts[whole], 2) if counts[whole] else None


def word_by_word(text: str, keyboard: Keyboard) -> Iterator[str]:
    """Each word of the text, once all that comes before it is typed."""
    written = 0
    for word in PLAIN_WORD.finditer(text):
        keyboard.type(text[written : word.start()])
        written = word.start()
        yield word.group()


def type_with_menu(text: str, keyboard: Keyboard) -> Keystrokes:
    """A word is taken, in any case, once it is among the first k. That one key brings its space."""
    keys = Keystrokes(Counter(keys=len(text)))
    counts, written = keys.counts, 0
    for word in PLAIN_WORD.finditer(text):
        counts["words"] += 1
        start, end = word.span()
        waiting = list(MENU_SIZES)
        for at in range(start, end):
            started = time.perf_counter()
            if at > written:
                keyboard.type(text[written:at])
                written = at
            typed, items = keyboard.menu()
            keys.seconds.append(time.perf_counter() - started)
            wanted, offered = typed + text[at:end], [fold(item) for item in items[: waiting[-1]]]
            while waiting and fold(wanted) in offered[: waiting[-1]]:
                size = waiting.pop()
                counts[f"saved{size}"] += end - at - 1 + text.startswith(" ", end)
                counts[f"top{size}"] += at == start
            if not waiting:
                counts["taken_first"] += 1
                counts["right_case"] += normalise(items[0]) == normalise(wanted)
                break
    keyboard.type(text[written:])
    return keys


def type_with_ghost(text: str, editor: Editor, at: int = 0, end: int | None = None) -> Keystrokes:
    """Types `text[at:end]`. Only exact words are taken, and a single letter is no suggestion."""
    end = len(text) if end is None else end
    keys = Keystrokes(Counter(keys=end - at, words=len(PLAIN_WORD.findall(text, at, end))))
    counts, pressed = keys.counts, ""
    promised = ""  # the line as the first word on show would leave it
    while at < end:
        started = time.perf_counter()
        if pressed:
            editor.type(pressed)
        ghost = editor.ghost()
        keys.seconds.append(time.perf_counter() - started)
        line = text[text.rfind("\n", 0, at) + 1 : at]
        word_ends = _word_ends(ghost) if len(ghost) > 1 else []
        before, promised = promised, line + ghost[: word_ends[0]] if word_ends else ""
        if before.startswith(line) and len(before) > len(line) + 1:
            counts["still_fitting"] += 1
            counts["withdrawn"] += promised != before
        is_new = promised not in ("", before)
        counts["shown"] += is_new
        # Two more characters tell whether a word goes on after an apostrophe.
        coming = text[at : min(end, at + len(ghost) + 2)]
        if taken := _take_ghost(ghost, word_ends, coming, counts):
            pressed = taken
        else:
            counts["wrong"] += is_new
            pressed = text[at]
        at += len(pressed)
    editor.type(pressed)
    return keys


def revise(text: str, editor: Editor) -> Keystrokes:
    """With all the text in place, deletes a few words here and there and types them again.

    By turns they are typed in the gap that they leave, and against the next word's start.
    """
    editor.put_ahead(text)
    editor.rest()
    words = [word.span() for word in PLAIN_WORD.finditer(text)]
    keys, cursor = Keystrokes(), 0
    for turn, first in enumerate(range(3, len(words) - 5, _WORDS_BETWEEN_REVISIONS)):
        start, end = words[first][0], words[first + turn // 2 % _MOST_WORDS_REVISED][1]
        if "\n" in text[start:end]:
            continue
        if turn % 2 and text[end] == " ":
            end += 1
        editor.move_over(text[cursor:start])
        editor.delete_ahead(end - start)
        retyped = type_with_ghost(text, editor, start, end)
        keys.counts.update(retyped.counts)
        keys.seconds += retyped.seconds
        cursor = end
    return keys


def _take_ghost(ghost: str, word_ends: list[int], coming: str, counts: Counter[str]) -> str:
    """Its right leading words. One key takes all of it, or else one key each word."""
    true_ends = _word_ends(coming)
    right = [end for end in word_ends if end in true_ends and coming.startswith(ghost[:end])]
    if not right:
        return ""
    is_whole = right == word_ends
    saved = right[-1] - (1 if is_whole else len(right))
    counts["right"] += 1
    counts["saved"] += saved
    counts["noticed"] += saved * (saved >= _NOTICED_KEYS)
    if len(word_ends) > 1:
        counts["phrases"] += 1
        counts["whole_phrases"] += is_whole
    return ghost[: right[-1]]


def _word_ends(text: str) -> list[int]:
    return [word.end() for word in PLAIN_WORD.finditer(text)]
