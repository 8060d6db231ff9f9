"""What the running text says of each word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from forewrite_models.text.tokens import BOUNDARY, fold, is_word, tokenise
from training.recipes import Kind

_USES_FOR_A_FULL_VOTE = 8
# A capital after one of these may be there for the sentence, or for a quotation or a label.
_BEFORE_A_CAPITAL = {BOUNDARY, ":", "--", "("}
_QUOTES = str.maketrans(dict.fromkeys('"“„«', " : "))


@dataclass
class Usage:
    """By folded word."""

    uses: Counter[str] = field(default_factory=Counter)
    weighted: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    packages: Counter[str] = field(default_factory=Counter)
    own: set[str] = field(default_factory=set)  # in the text that was written for the model
    votes: defaultdict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))

    def add_package(self, lines: Sequence[str], kind: Kind) -> None:
        written, inner = _written_words(lines)
        uses: Counter[str] = Counter()
        for form, count in written.items():
            uses[fold(form)] += count
        self.uses.update(uses)
        self.packages.update(uses.keys())
        for word, count in uses.items():
            self.weighted[word] += kind.weight * count
        if kind.is_own:
            self.own.update(uses)
        if kind.say_on_case:
            # A package splits a capped vote, so one project's `Celery` cannot outvote `celery`.
            for form, count in inner.items():
                votes = self.votes[fold(form)]
                share = count / max(uses[fold(form)], _USES_FOR_A_FULL_VOTE)
                votes[form] = votes.get(form, 0) + kind.say_on_case * share


def _written_words(lines: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """All uses of each form, and those where nothing but the word itself decides its case."""
    tokens = tokenise(" : ".join(lines).translate(_QUOTES))
    pairs = pairwise(tokens)
    inner = Counter(token for before, token in pairs if before not in _BEFORE_A_CAPITAL)
    written = Counter(tokens)
    for token in [token for token in written if not is_word(token)]:
        del written[token], inner[token]
    return written, inner
