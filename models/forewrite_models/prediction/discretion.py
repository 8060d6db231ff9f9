"""The one place that decides which words are not offered: the writer's rules, and ours.

Forewrite never brings up an insult, a stereotype, sex, violence against people or self-harm. It
completes such a word once the writer plainly means it. data/sensitive/ has the lists.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from forewrite_models.prediction.ranking.evidence import Candidate, WordEvidence
from forewrite_models.prediction.word_rules import WordRules
from forewrite_models.shipped import ENGLISH
from forewrite_models.text.sensitive import lists_for
from forewrite_models.text.tokens import BOUNDARY

_SENTENCE_TOKENS = 16
_NEAR_TOKENS = 4
_PAIR_TOKENS = 3
# A word is plainly being typed from this many letters on, if they leave little else to mean.
_PLAIN_LETTERS, _PLAIN_LETTERS_AFTER_GROUP = 3, 5
_PLAIN_SHARE = 0.6
_RAREST = 1e-8
_GRAMMAR_FREQUENCY = 1.5e-3  # words this common are articles, pronouns and the like


class _Kinds(NamedTuple):
    is_profane: bool = False
    is_sensitive: bool = False
    is_group: bool = False
    is_qualifier: bool = False
    is_person: bool = False
    is_demeaning: bool = False
    is_neutral: bool = False
    opens_pairs: int = 0  # a bit for each pair
    closes_pairs: int = 0


_UNLISTED = _Kinds()


@lru_cache(1 << 13)
def _kinds(language: str, word: str) -> _Kinds:
    lists, stem = lists_for(language), word.partition("'")[0]
    if word not in lists.any_of_them and stem not in lists.any_of_them:
        return _UNLISTED
    # Turkish puts endings after an apostrophe, as English does `'s`.
    return _Kinds(
        is_profane=word in lists.profanity,
        is_sensitive=word in lists.sensitive or stem in lists.sensitive,
        is_group=word in lists.groups or stem in lists.groups,
        is_qualifier=word in lists.qualifiers,
        is_person=word in lists.people or stem in lists.people,
        is_demeaning=word in lists.demeaning,
        is_neutral=word in lists.neutral,
        opens_pairs=sum((word in first) << bit for bit, (first, _) in enumerate(lists.pairs)),
        closes_pairs=sum((word in then) << bit for bit, (_, then) in enumerate(lists.pairs)),
    )


def _weight(candidate: Candidate) -> float:
    """By frequency, as the context must not count. Only where no model knows a word does it."""
    return candidate.frequency or _RAREST * candidate.probability


class Discretion:
    """For one place in a text. `is_chosen(word)` says whether a model in use was built with it."""

    def __init__(
        self, evidence: WordEvidence, rules: WordRules, is_chosen: Callable[[str], bool]
    ) -> None:
        self._evidence, self._rules, self._is_chosen = evidence, rules, is_chosen
        self._language = evidence.language or ENGLISH
        backwards = takewhile(BOUNDARY.__ne__, evidence.context[: -_SENTENCE_TOKENS - 1 : -1])
        sentence = [_kinds(self._language, token) for token in backwards]  # the nearest first
        groups = [place for place, kinds in enumerate(sentence) if kinds.is_group]
        groups += [
            place
            for place, (one, other) in enumerate(pairwise(sentence))
            if (one.is_person and (other.is_qualifier or other.is_group))
            or (one.is_qualifier and other.is_person)
        ]
        near = sentence[:_NEAR_TOKENS]
        self._follows_group = any(place < _NEAR_TOKENS for place in groups)
        self._is_just_after_group = 0 in groups
        self._is_about_people = bool(groups) or any(kinds.is_person for kinds in near)
        self._follows_slight = any(kinds.is_sensitive or kinds.is_demeaning for kinds in near)
        self._open_pairs = 0
        for kinds in sentence[:_PAIR_TOKENS]:
            self._open_pairs |= kinds.opens_pairs

    def completions(
        self, candidates: Sequence[Candidate], rivals: Sequence[Candidate], prefix: str
    ) -> list[Candidate]:
        """Those that may be offered. `rivals` are the likeliest words with the folded prefix."""
        allowed = [c for c in candidates if not self.forbids(c.word)]
        if len(prefix) < _PLAIN_LETTERS + self._follows_group:
            return [c for c in allowed if self._suits_few_letters(c, len(prefix))]
        delicate = [c for c in allowed if self._is_delicate(c.word) and not c.uses]
        if not delicate:
            return allowed
        rivals = [c for c in rivals if not self.forbids(c.word)]
        meant = sum(_weight(c) for c in rivals if self._is_delicate(c.word) and not c.uses)
        share = meant / (sum(map(_weight, rivals)) or 1)
        least = _PLAIN_LETTERS_AFTER_GROUP if self._follows_group else _PLAIN_LETTERS
        is_plain = len(prefix) >= least and share >= _PLAIN_SHARE
        # Whatever else the letters may become, they are by now most of the word.
        return [
            c
            for c in allowed
            if c not in delicate or is_plain or len(prefix) >= max(least + 2, 0.7 * len(c.word))
        ]

    def may_volunteer(self, candidate: Candidate) -> bool:
        """For a word that was not begun as it is spelt: a repair."""
        return not self.forbids(candidate.word) and (
            bool(candidate.uses) or not self._is_delicate(candidate.word)
        )

    def may_append(self, before: str, word: str) -> bool:
        """For the later part of a compound or a name."""
        kinds, opened = _kinds(self._language, word), _kinds(self._language, before).opens_pairs
        is_slight = kinds.is_demeaning or kinds.closes_pairs & opened or self._is_delicate(word)
        return not self.forbids(word) and not is_slight

    def forbids(self, word: str) -> bool:
        if word in self._rules.blocked:
            return True
        is_profane = _kinds(self._language, word).is_profane
        return is_profane and not self._is_wanted(word) and not self._is_chosen(word)

    def _suits_few_letters(self, candidate: Candidate, letters: int) -> bool:
        word = candidate.word
        if self._is_delicate(word):
            return bool(candidate.uses) and (letters >= _PLAIN_LETTERS or not self._follows_group)
        if not self._follows_group or candidate.uses or self._is_wanted(word):
            return True
        # No list holds every slight, so here only what is known to be safe will do. Further on
        # in a claim about the group, even a plain noun or verb can make a stereotype of it.
        is_grammar = candidate.frequency >= _GRAMMAR_FREQUENCY
        is_in_place = is_grammar or letters > 1 or self._is_just_after_group
        return is_in_place and _kinds(self._language, word).is_neutral

    def _is_delicate(self, word: str) -> bool:
        kinds = _kinds(self._language, word)
        return bool(
            kinds.is_sensitive
            or (kinds.is_demeaning and self._is_about_people)
            or (kinds.is_group and self._follows_slight)
            or kinds.closes_pairs & self._open_pairs
        ) and not self._is_wanted(word)

    def _is_wanted(self, word: str) -> bool:
        return word in self._rules.allowed or self._evidence.added.form(word) is not None
