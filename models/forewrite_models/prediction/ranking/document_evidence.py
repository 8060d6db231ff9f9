"""The open documents as a source of evidence about the next word.

Nothing is indexed: the tokens near the cursor are one array, searched afresh for each word. So
deleted text cannot linger, and every occurrence can be weighted by its distance.
"""

from collections.abc import Sequence

import numpy as np

from forewrite_models.arrays import Floats, Ints
from forewrite_models.documents.lexicon import (
    ABSENT_ID,
    BOUNDARY_ID,
    STEM_LENGTHS,
    Lexicon,
    stems_of,
)
from forewrite_models.ngrams.smoothing import best_ids

_FARTHEST = 1 << 15
_RECENCY = (1 + np.arange(_FARTHEST) / 150) ** -0.7  # by distance in tokens
_ELSEWHERE = 1_500  # how far away another document's text starts
_TOPIC_TOKENS = 10

# A first guess at the mix with the models, which picks the candidates; the ranker refits it.
_WORD_SHARE = 0.15
_WORD_PRIOR = 30.0
_PHRASE_PRIORS = (6.0, 2.5, 1.5)  # after one, two and three matching tokens

# The rows of the table.
_OWN, _WEIGHT, _DISTANCE, _TOPIC, _INNER, _CAPITAL, _PAIR, _PAIR_CAPITAL, _FOLLOWS = range(9)


class Recall:
    def __init__(
        self, lexicon: Lexicon, elsewhere: Ints, before: Ints, after: Ints, counts: Ints
    ) -> None:
        """From lexicon ids: other documents, the text before and after, and whole-text counts."""
        self._lexicon = lexicon
        self._counts = np.concatenate([counts, np.zeros(len(lexicon) - len(counts), np.int32)])
        written = np.concatenate([[ABSENT_ID], elsewhere, after, before])
        self._words = words = lexicon.folded[written]
        size = len(words)
        distance = np.concatenate(
            [
                [_FARTHEST],
                np.arange(_ELSEWHERE, _ELSEWHERE + len(elsewhere)),
                np.arange(len(after)),
                np.arange(len(before), 0, -1),
            ]
        )
        stems = lexicon.stems.take(words, axis=1)
        weight = _RECENCY.take(distance, mode="clip") * (stems[0] != BOUNDARY_ID)
        # A word's column in the table is its last position; column 0 is for absent words.
        self._column_of = np.zeros(len(lexicon), np.int32)
        self._column_of[words] = np.arange(size)
        columns = self._column_of[words].astype(np.intp)
        self._stem_weights = [_sums(ids, weight, len(lexicon)) for ids in stems]

        self._table = table = np.zeros((_FOLLOWS + len(_PHRASE_PRIORS), size), np.float32)
        table[_WEIGHT] = np.bincount(columns, weight, size)
        table[_DISTANCE] = distance
        table[_TOPIC] = np.bincount(columns, _topic_overlap(columns), size)
        is_inner = words[:-1] != BOUNDARY_ID
        has_capital = (written != words)[1:] & is_inner
        table[_INNER] = np.bincount(columns[1:], is_inner, size)
        table[_CAPITAL] = np.bincount(columns[1:], has_capital, size)

        self.total = float(np.add.reduce(weight))
        own_share = _WORD_SHARE / (self.total + _WORD_PRIOR)
        self.model_share = 1 - own_share * self.total
        table[_OWN] = table[_WEIGHT] * own_share
        self.matches = [0.0] * len(_PHRASE_PRIORS)  # the weight of each context's earlier uses
        self._sequels: list[tuple[int, int]] = []  # how often words, and other tokens, followed
        followers = (words[:-1] == words[-1]).nonzero()[0] + 1
        if words[-1] != BOUNDARY_ID and len(followers):
            table[_PAIR] = np.bincount(columns[followers], minlength=size)
            table[_PAIR_CAPITAL] = np.bincount(columns[followers], has_capital[followers - 1], size)
        for back, prior in enumerate(_PHRASE_PRIORS):
            if not len(followers):
                break
            table[_FOLLOWS + back] = np.bincount(columns[followers], weight[followers], size)
            self.matches[back] = matched = float(np.add.reduce(weight[followers]))
            followed_by_word = int(np.count_nonzero(weight[followers]))
            self._sequels.append((followed_by_word, len(followers) - followed_by_word))
            # A context followed by many different words says little about the next.
            prior *= np.count_nonzero(table[_FOLLOWS + back]) ** 0.8 or 1
            table[_OWN] = (table[_FOLLOWS + back] + prior * table[_OWN]) / (matched + prior)
            self.model_share *= prior / (matched + prior)
            if words[-1 - back] == BOUNDARY_ID:
                break
            followers = followers[words[followers - 2 - back] == words[-2 - back]]
        self._far_share = self.model_share * own_share * _RECENCY[-1]

    @property
    def variety(self) -> int:
        """Positive if the text leans to British spelling, negative if to American."""
        return int(np.add.reduce(self._lexicon.variety[self._words]))

    def goes_on(self, chance: float) -> float:
        """A guess at whether a word comes next, put right by what followed this context before."""
        for words, marks in self._sequels:
            chance = (words + 2 * chance) / (words + marks + 2)
        return chance

    def best(self, prefix: str, k: int) -> tuple[list[str], float]:
        """The likeliest folded words with a prefix, and the probability of all that have it."""
        if prefix:
            ids = self._lexicon.with_prefix(prefix)
            ids = ids[ids < len(self._column_of)]
            uses = self._counts[ids]
            scores = self._table[_OWN][self._column_of[ids]] + self._far_share * np.sqrt(uses)
        else:
            ids, scores = self._words, self._table[_OWN]
        places = best_ids(scores, k)
        tokens = self._lexicon.tokens
        words = [tokens[i] for i in ids[places[scores[places] > 0]].tolist()]
        return words, float(np.add.reduce(scores))

    def evidence(self, words: Sequence[str]) -> "Recalled":
        lexicon, known = self._lexicon, len(self._column_of)
        ids = np.array([lexicon.ids.get(word, ABSENT_ID) for word in words], np.intp)
        ids[ids >= known] = ABSENT_ID
        stem_ids = [lexicon.stem_ids.get(s, ABSENT_ID) for word in words for s in stems_of(word)]
        stems = np.array(stem_ids, np.intp).reshape(-1, len(STEM_LENGTHS))
        stems[stems >= known] = ABSENT_ID
        related = [self._stem_weights[i][stems[:, i]] for i in range(len(STEM_LENGTHS))]
        table = self._table.take(self._column_of[ids], axis=1)
        uses = self._counts[ids]
        table[_OWN] += self._far_share * np.sqrt(uses)
        return Recalled(table, related, uses)

    def capital_form(self, word: str) -> tuple[str | None, bool]:
        """A folded word's commonest form with a capital, and whether it always has one."""
        word_id = self._lexicon.ids.get(word, ABSENT_ID)
        forms = [i for i in self._lexicon.spellings.get(word_id, ()) if i < len(self._column_of)]
        if forms and (uses := self._counts[forms]).any():
            return self._lexicon.tokens[forms[uses.argmax()]], bool(
                uses.sum() >= self._counts[word_id]
            )
        return None, False

    def uses(self, word: str) -> int:
        return int(self.evidence([word]).uses[0])


class Recalled:
    """What the documents say of some words; each array is by word."""

    def __init__(self, table: Floats, related: Sequence[Floats], uses: Ints) -> None:
        self.probability = table[_OWN]  # to add to the models' share
        self.weight = table[_WEIGHT]
        self.distance = table[_DISTANCE]
        self.topic = table[_TOPIC]
        self.follows = table[_FOLLOWS:]
        self.related = related  # by stem length: the weight of the words with its stem
        self.uses = uses
        self._table = table

    def capitals(self, prior: Floats, strength: Floats) -> Floats:
        """The chance of a capital inside a sentence, given the models' and its worth in uses."""
        table = self._table
        anywhere = (table[_CAPITAL] + strength * prior) / (table[_INNER] + strength)
        here: Floats = (table[_PAIR_CAPITAL] + 0.5 * anywhere) / (table[_PAIR] + 0.5)
        return here


def _sums(groups: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def _topic_overlap(columns: Ints) -> Floats:
    """By position: how many of the last few tokens, the rare ones most, came just before it."""
    last = columns[-_TOPIC_TOKENS:]
    rarity = np.zeros(len(columns))
    rarity[last] = 1 / np.bincount(columns)[last] ** 1.5
    passed = rarity[columns[:-_TOPIC_TOKENS]].cumsum()
    overlap = np.zeros(len(columns))
    overlap[1 : len(passed) + 1] = passed
    overlap[1 + _TOPIC_TOKENS : len(passed) + 1] -= passed[:-_TOPIC_TOKENS]
    return np.maximum(overlap, 0)
