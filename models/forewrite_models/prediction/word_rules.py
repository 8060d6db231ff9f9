"""What the writer has said about single words and terms."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

import regex

from forewrite_models.text.conventions import Conventions
from forewrite_models.text.tokens import BOUNDARY, fold, normalise

_PROBABILITY = 5e-5
_PROBABILITY_OF_ALL = 0.02  # so that a whole dictionary does not drown the models
_PROBABILITY_OF_REST = 0.3
_LATER_PART = regex.compile(r"(\p{L}+)([ -])(?=\p{L})")


@dataclass(frozen=True)
class WordRules:
    blocked: frozenset[str] = frozenset()  # folded
    allowed: frozenset[str] = frozenset()  # folded; offered even if a filter would hold them back
    added: frozenset[str] = frozenset()  # as written
    abbreviations: Mapping[str, str] = field(default_factory=dict)  # folded, to the expansion


class AddedWords:
    """Words and terms that need no model. Once `Priya Raman` is begun, its rest is one too."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = {fold(form): normalise(form) for form in forms}
        self._sorted = sorted(self._forms)
        self._each = min(_PROBABILITY, _PROBABILITY_OF_ALL / max(1, len(self._forms)))
        self._rests: dict[str, str] = {}
        self._rests_after: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for form in self._forms.values():
            for part in () if form.isalpha() else _LATER_PART.finditer(form):
                before = (fold(part[1]), "-") if part[2] == "-" else (fold(part[1]),)
                self._rests_after[before][fold(form[part.end() :])] = form[part.end() :]

    def __bool__(self) -> bool:
        return bool(self._forms or self._rests)

    def after(self, context: Sequence[str], conventions: Conventions) -> "AddedWords":
        """With the rest of each term that some folded tokens end by beginning, or of a series."""
        rests = self._rests_after.get(tuple(context[-2 if context[-1] == "-" else -1 :]))
        listed = [token for token in context[-4:] if token not in (",", BOUNDARY)][-2:]
        if len(listed) == 2 and (form := conventions.next_in_series.get((listed[0], listed[1]))):
            rests = {fold(form): form}
        if not rests:
            return self
        here = copy(self)
        here._rests = rests
        return here

    def form(self, word: str) -> str | None:
        return self._rests.get(word) or self._forms.get(word)

    def probability(self, word: str) -> float:
        if word in self._rests:
            return _PROBABILITY_OF_REST / len(self._rests)
        return self._each * (word in self._forms)

    def with_prefix(self, prefix: str, most: int) -> list[str]:
        start = bisect_left(self._sorted, prefix)
        words = [*self._rests, *self._sorted[start : start + most * bool(prefix)]]
        return [word for word in words if word.startswith(prefix)][:most]
