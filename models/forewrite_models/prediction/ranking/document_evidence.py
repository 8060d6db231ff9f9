"""The open documents as a source of evidence about the next word.

Nothing is indexed: the tokens near the cursor are one array, searched afresh for each word. So
deleted text cannot linger, and every occurrence can be weighted by its distance.
"""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from forewrite_models.arrays import Bools, Floats, Ints, best_ids
from forewrite_models.documents.cursor import NearbyText
from forewrite_models.documents.lexicon import (
    ABSENT_ID,
    BOUNDARY_ID,
    STEM_LENGTHS,
    Lexicon,
    stems_of,
)

_FARTHEST = 1 << 15
_RECENCY = (1 + np.arange(_FARTHEST) / 150) ** -0.7  # by distance in tokens
_ELSEWHERE = 1_500  # how far away another document's text starts
_TOPIC_TOKENS = 10

# A first guess at the mix with the models, which picks the candidates; the ranker refits it.
_WORD_SHARE = 0.15
_WORD_PRIOR = 30.0
_PHRASE_PRIORS = (6.0, 2.5, 1.5)  # after one, two and three matching tokens

# The rows of the table.
_OWN, _WEIGHT, _DISTANCE, _TOPIC, _INNER, _CAPITAL, _PAIR, _PAIR_CAPITAL, _SKIPS = range(9)
_PRECEDES, _FOLLOWS, _ROWS = 9, 11, 14


class DocumentEvidence:
    def __init__(self, lexicon: Lexicon, nearby: NearbyText, elsewhere: Ints, counts: Ints) -> None:
        """`elsewhere` is what other documents lend; `counts` are by lexicon id, in all of them."""
        self.lexicon = lexicon
        self._counts = np.concatenate([counts, np.zeros(len(lexicon) - len(counts), np.int32)])
        # By position. The text before the cursor comes last, so the context is the array's end.
        self._written = np.concatenate([[ABSENT_ID], elsewhere, nearby.after, nearby.before])
        self._words = lexicon.folded[self._written]
        # A word's column in the table is its last position; column 0 is for absent words.
        self._column_of = np.zeros(len(lexicon), np.int32)
        self._column_of[self._words] = np.arange(len(self._words))
        self._columns = self._column_of[self._words].astype(np.intp)
        self._table = np.zeros((_ROWS, len(self._words)), np.float32)

        self._weigh_words(_distances(len(elsewhere), len(nearby.after), len(nearby.before)))
        self._count_capitals()
        self.is_stop_open = self._is_stop_open()
        self._match_context()
        self._match_sequel(lexicon.folded[nearby.sequel], 2 + len(elsewhere))

    def _weigh_words(self, distance: Ints) -> None:
        stems = self.lexicon.stems.take(self._words, axis=1)
        self._weight = weight = _RECENCY.take(distance, mode="clip") * (stems[0] != BOUNDARY_ID)
        self._stem_weights = [np.bincount(ids, weight, len(self.lexicon)) for ids in stems]
        self._table[_WEIGHT] = self._by_word(self._columns, weight)
        self._table[_DISTANCE] = distance
        self._table[_TOPIC] = self._by_word(self._columns, _topic_overlap(self._columns))
        self.total = float(np.add.reduce(weight))

    def _count_capitals(self) -> None:
        is_inner = self._words[:-1] != BOUNDARY_ID
        self._has_capital = (self._written != self._words)[1:] & is_inner  # from position 1 on
        self._table[_INNER] = self._by_word(self._columns[1:], is_inner)
        self._table[_CAPITAL] = self._by_word(self._columns[1:], self._has_capital)

    def _is_stop_open(self) -> bool:
        """Whether a small letter usually came after the last word and its stop: `vermutl. so`."""
        words = self._words
        if words[-1] != BOUNDARY_ID or not self.lexicon.tokens[words[-2]][:1].isalpha():
            return False
        followers = self._followers(words[-2:].tolist())
        is_small = (self._written[followers] == words[followers]) & (self._weight[followers] > 0)
        is_cased = self.lexicon.tokens[words[-2]].islower()
        return is_cased and 2 * int(np.count_nonzero(is_small)) > max(len(followers), 2)

    def _match_context(self) -> None:
        """Mixes what followed the last one, two and three tokens into the documents' guess."""
        table, words, columns, weight = self._table, self._words, self._columns, self._weight
        own_share = _WORD_SHARE / (self.total + _WORD_PRIOR)
        self.model_share = 1 - own_share * self.total
        table[_OWN] = table[_WEIGHT] * own_share
        self.matches = [0.0] * len(_PHRASE_PRIORS)  # the weight of each context's earlier uses
        self._outcomes: list[tuple[int, int]] = []  # how often words, and other tokens, followed
        followers = (words[:-1] == words[-1]).nonzero()[0] + 1
        if words[-1] != BOUNDARY_ID:
            skippers = (words[:-2] == words[-2]).nonzero()[0] + 2
            table[_SKIPS] = self._by_word(columns[skippers], weight[skippers])
            if len(followers):
                capitals = self._has_capital[followers - 1]
                table[_PAIR] = self._by_word(columns[followers])
                table[_PAIR_CAPITAL] = self._by_word(columns[followers], capitals)
        for back, prior in enumerate(_PHRASE_PRIORS):
            if not len(followers):
                break
            weights = weight[followers]
            table[_FOLLOWS + back] = self._by_word(columns[followers], weights)
            self.matches[back] = matched = float(np.add.reduce(weights))
            followed_by_word = int(np.count_nonzero(weights))
            self._outcomes.append((followed_by_word, len(followers) - followed_by_word))
            # A context followed by many different words says little about the next.
            prior *= np.count_nonzero(table[_FOLLOWS + back]) ** 0.8 or 1
            table[_OWN] = (table[_FOLLOWS + back] + prior * table[_OWN]) / (matched + prior)
            self.model_share *= prior / (matched + prior)
            if words[-1 - back] == BOUNDARY_ID and (back or not self.is_stop_open):
                break
            followers = followers[words[followers - 2 - back] == words[-2 - back]]
        self._far_share = self.model_share * own_share * _RECENCY[-1]

    def _match_sequel(self, sequel: Ints, own_position: int) -> None:
        """Counts the words that came before the next one and two tokens elsewhere."""
        for length in range(1, len(sequel) + 1):
            starts = self._followers(sequel[:length].tolist()) - length
            self._table[_PRECEDES + length - 1] = self._by_word(
                self._columns[starts[starts != own_position] - 1]
            )

    def _followers(self, phrase: Sequence[int]) -> Ints:
        """The positions that come just after a run of folded ids."""
        words = self._words
        found: Ints = (words[len(phrase) - 1 : -1] == phrase[-1]).nonzero()[0] + len(phrase)
        for back, word in enumerate(reversed(phrase[:-1]), start=2):
            found = found[words[found - back] == word]
        return found

    def _by_word(self, columns: Ints, weights: Floats | Bools | None = None) -> Ints:
        return np.bincount(columns, weights, len(self._words))

    @property
    def variety(self) -> int:
        """Positive if the text leans to British spelling, negative if to American."""
        return int(np.add.reduce(self.lexicon.variety[self._words]))

    def goes_on(self, chance: float) -> float:
        """A guess at whether a word comes next, put right by what followed this context before."""
        for words, marks in self._outcomes:
            chance = (words + 2 * chance) / (words + marks + 2)
        return chance

    def likeliest_after(self, phrase: Sequence[str]) -> tuple[str, float]:
        """The token that most often followed some folded ones, as last written, and its chance."""
        ids = [self.lexicon.ids.get(token, ABSENT_ID) for token in phrase]
        if ABSENT_ID in ids or not len(followers := self._followers(ids)):
            return "", 0.0
        uses = np.bincount(self._columns[followers])
        best = uses.argmax()
        last = followers[self._columns[followers] == best][-1]
        return self.lexicon.tokens[self._written[last]], uses.item(best) / (len(followers) + 0.5)

    def best(self, prefix: str, k: int) -> tuple[list[str], float]:
        """The likeliest folded words with a prefix, and the probability of all that have it."""
        if prefix:
            ids = self.lexicon.with_prefix(prefix)
            if len(self.lexicon) > len(self._column_of):
                ids = ids[ids < len(self._column_of)]
            if not len(ids):
                return [], 0.0
            scores = self._table[_OWN].take(self._column_of.take(ids))
            scores += self._far_share * np.sqrt(self._counts.take(ids))
        else:
            ids, scores = self._words, self._table[_OWN]
        places = best_ids(scores, k)
        tokens = self.lexicon.tokens
        found = zip(ids.take(places).tolist(), scores.take(places).tolist(), strict=True)
        words = [tokens[i] for i, score in found if score > 0]
        return words, float(np.add.reduce(scores))

    def facts(self, words: Sequence[str]) -> "DocumentFacts":
        lexicon, absent = self.lexicon, repeat(ABSENT_ID)
        stems = chain.from_iterable(zip(*map(stems_of, words), strict=True))
        found = [*map(lexicon.ids.get, words, absent), *map(lexicon.stem_ids.get, stems, absent)]
        rows = np.array(found, np.intp).reshape(1 + len(STEM_LENGTHS), -1)
        if len(lexicon) > len(self._column_of):
            rows[rows >= len(self._column_of)] = ABSENT_ID
        ids = rows[0]
        related = [weights.take(rows[i]) for i, weights in enumerate(self._stem_weights, start=1)]
        table = self._table.take(self._column_of.take(ids), axis=1)
        uses = self._counts.take(ids)
        table[_OWN] += self._far_share * np.sqrt(uses)
        return DocumentFacts(table, related, uses)

    def capital_form(self, word: str) -> tuple[str | None, bool]:
        """A folded word's commonest form with a capital, and whether it always has one."""
        word_id = self.lexicon.ids.get(word, ABSENT_ID)
        forms = [i for i in self.lexicon.spellings.get(word_id, ()) if i < len(self._column_of)]
        if forms and (uses := self._counts[forms]).any():
            is_always = bool(uses.sum() >= self._counts[word_id])
            return self.lexicon.tokens[forms[uses.argmax()]], is_always
        return None, False


class DocumentFacts:
    """What the documents say of some words; each array is by word."""

    def __init__(self, table: Floats, related: Sequence[Ints], uses: Ints) -> None:
        self.probability = table[_OWN]  # to add to the models' share
        self.weight = table[_WEIGHT]
        self.distance = table[_DISTANCE]
        self.topic = table[_TOPIC]
        self.skips = table[_SKIPS]
        self.precedes = table[_PRECEDES:_FOLLOWS]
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


def _distances(elsewhere: int, after: int, before: int) -> Ints:
    """By position: how many tokens away from the cursor it counts as."""
    lent = np.arange(_ELSEWHERE, _ELSEWHERE + elsewhere)
    return np.concatenate([[_FARTHEST], lent, np.arange(after), np.arange(before, 0, -1)])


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
