"""Chooses the words that a model may suggest, and how each is written."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

from forewrite_models.text.sensitive import profanity
from forewrite_models.text.tokens import fold, is_elided, is_one_word
from training.recipes import LanguageRecipe
from training.text.people import LEFT_OUT
from training.vocabulary.references import References, frequency_key
from training.vocabulary.usage import Usage

# What the frequency list must give a word of the larger dictionaries, if little text has it.
_LEAST_RARE_FREQUENCY = 4e-8
_LEAST_OBSCURE_FREQUENCY = 8e-8
_LEAST_SUFFIXED_FREQUENCY = 1.5e-6
_LEAST_SHORT_FREQUENCY = 1e-5
# An unlisted word that is very short, or written like a name, is more often noise or a person.
_PACKAGES_IF_DOUBTFUL = 3.2  # times the usual
_SHORT = 3
_LONG = 8  # a shorter obscure word owes its frequency to names and slips
# About this share of the text behind another language's frequency list is in English.
_ENGLISH_SHARE = 0.003
_ACCENTED_RATIO = 4
_COMMON_IN_ENGLISH = 2e-4


class ChosenWord(NamedTuple):
    form: str
    capitals: int  # the percentage of its uses inside a sentence that have one
    frequency: float  # in the frequency list


def choose_words(
    usage: Usage, references: References, recipe: LanguageRecipe
) -> dict[str, ChosenWord]:
    """By folded word."""
    judge = _Judge(usage, references, recipe)
    words = {
        word: ChosenWord(*judge.form(word), judge.frequency(word))
        for word in sorted(judge.candidates)
        if judge.is_wanted(word)
    }
    total, share = sum(usage.weighted.values()), recipe.frequency_share

    def worth(word: str) -> tuple[bool, float]:
        # A word that the text has once is mostly rarer than that makes it seem.
        in_text = usage.weighted.get(word, 0) / total * (1 - 0.7 / max(1, usage.uses[word]))
        frequency = share * words[word].frequency + (1 - share) * in_text
        return word in judge.added or word in usage.own, frequency * len(word)

    return {word: words[word] for word in sorted(words, key=worth)[-recipe.max_words :]}


class _Judge:
    def __init__(self, usage: Usage, references: References, recipe: LanguageRecipe) -> None:
        self._usage, self._references, self._recipe = usage, references, recipe
        self._refused = recipe.refused | {fold(LEFT_OUT)}
        self.added = {fold(form): form for form in sorted(recipe.added)}
        self._listed: defaultdict[str, list[str]] = defaultdict(list)
        for entry in sorted({*references.common, *references.rare, *references.obscure}):
            word = fold(entry)
            if frequency_key(word) in references.frequencies or word in usage.uses:
                self._listed[word].append(entry)
        # `citta` is mostly a slip for `città`, even where a dictionary lists it in its place.
        self._lacks_accents: set[str] = set()
        for word, frequency in references.frequencies.items():
            plain = _unaccented(word)
            if frequency > _ACCENTED_RATIO * references.frequencies.get(plain, 0):
                self._lacks_accents.add(plain)
                if word not in self._listed and plain in references.common:
                    self._listed[word] = [word]
        self.candidates = {*filter(is_one_word, self._listed), *usage.uses, *self.added}
        self.candidates.update(word for word in references.frequencies if self._stem(word) != word)
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(self.candidates):
            self._namesakes[frequency_key(word)].append(word)

    def frequency(self, word: str) -> float:
        """The text settles how `maße` and `masse`, or `l'` and `l`, share one entry."""
        key, references = frequency_key(word), self._references
        listed = references.frequencies.get(key, 0)
        listed = max(
            listed - _ENGLISH_SHARE * references.english_frequencies.get(key, 0), listed / 9
        )
        claims = {
            each: self._usage.uses[each] + 0.1 + ("ß" in each) for each in self._namesakes[key]
        }
        return listed * claims[word] / sum(claims.values())

    def is_wanted(self, word: str) -> bool:
        references, recipe = self._references, self._recipe
        uses, packages = self._usage.uses[word], self._usage.packages[word]
        stem = self._stem(word)
        if any(
            each in self._refused or each in profanity(recipe.language) for each in (word, stem)
        ):
            return False
        if word in self.added:
            return True
        frequency, entries = self.frequency(word), self._listed.get(word, [])
        if word in self._usage.own and (entries or stem != word):
            return True
        if stem != word:
            return (packages >= 3 or frequency >= _LEAST_SUFFIXED_FREQUENCY) and self.is_wanted(
                stem
            )
        if not entries:
            return self._is_wanted_unlisted(word)
        if (self._is_english(word) or word in self._lacks_accents) and packages < 3:
            return False
        if word in references.common or _unaccented(word) in references.common:
            return len(word) > _SHORT or uses > 0 or frequency >= _LEAST_SHORT_FREQUENCY
        if entries != [word] or len(word) <= _SHORT:  # a name, or likelier to be one than a word
            least = 2 if references.common & {*entries} else 3
            needed = recipe.least_name_frequency if len(word) > _SHORT else _LEAST_SHORT_FREQUENCY
            return frequency >= needed or (packages >= least and uses >= 2**least)
        if word in references.rare:
            return packages >= 2 or frequency >= _LEAST_RARE_FREQUENCY
        return packages >= 3 or (len(word) >= _LONG and frequency >= _LEAST_OBSCURE_FREQUENCY)

    def _stem(self, word: str) -> str:
        """The listed word before an apostrophe and an ending: `harbour's`, `Ankara'da`."""
        stem, _, ending = word.partition("'")
        is_name = ending and len(stem) > 2 and stem not in self._listed.get(stem, [])
        is_known = stem in self._listed or stem in self.added
        return stem if is_known and (ending == "s" or is_name) else word

    def _is_wanted_unlisted(self, word: str) -> bool:
        recipe, frequency, form = self._recipe, self.frequency(word), self.form(word)[0]
        if is_elided(word):
            return frequency > 0 and self._usage.uses[word] >= recipe.least_uses
        is_missing_accents = word in self._lacks_accents
        is_stray = self._is_english(word) and self._in_english(word) > _COMMON_IN_ENGLISH
        if is_missing_accents or is_stray or len(word) == 1 or form in self._references.given_names:
            return False
        if word in self._usage.own:
            return frequency > 0 or len(word) > _SHORT
        is_name = form.istitle() and frequency < 2 * recipe.least_name_frequency
        is_doubtful = is_name or (len(word) <= _SHORT and form.islower())
        least = recipe.least_packages * (_PACKAGES_IF_DOUBTFUL if is_doubtful else 1)
        return self._usage.packages[word] >= least and self._usage.uses[word] >= recipe.least_uses

    def _in_english(self, word: str) -> float:
        return self._references.english_frequencies.get(word, 0)

    def _is_english(self, word: str) -> bool:
        return self._in_english(word) > 15 * self._references.frequencies.get(word, 0)

    def form(self, word: str) -> tuple[str, int]:
        """The usual form, and the percentage of votes for capitals."""
        if word in self.added:
            return self.added[word], 100 * (self.added[word] != word)
        if (stem := self._stem(word)) != word and word not in self._listed.get(word, []):
            form, capitals = self.form(stem)
            return form + word[len(stem) :], capitals
        votes = defaultdict(float, self._usage.votes.get(word, {}))
        entries = self._listed.get(word, [])
        # A small dictionary has a vote too. A large one lists `wal`, and only breaks ties.
        common = [entry for entry in entries if entry in self._references.common]
        for entry in common or entries:
            votes[entry] += 0.3 if not common else 3 if len(common) == 1 else 1
        if word in common:
            votes[word] *= self._recipe.odds_against_capitals
        if not votes:
            return word, 0
        form = max(sorted(votes), key=votes.__getitem__)
        return form, round(100 * (1 - votes[word] / sum(votes.values())))


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
