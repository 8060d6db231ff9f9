"""Chooses the words that the model may suggest, and how each is written."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import chunk_tokens, fold, is_word

# Outside the dictionaries, a word needs this many packages behind it. That keeps `GitHub`, and
# drops one project's identifiers, one community's names and most misspellings.
_MIN_PACKAGES = 5
_MIN_USES = 20
_USES_FOR_A_FULL_VOTE = 8
# An unlisted word that is very short, or written like a name, is more often noise or a person.
_MIN_PACKAGES_IF_DOUBTFUL = 16
# Too useful in some other language for the default profanity list, or crude rather than profane.
_CRUDE = """bimbo boob boobs chink chinks crap cum dick dicks dyke dykes fart farts homo horny hussy
    negro negroes porno prick pricks retard tit coolie coolies"""
# Speech, chat and common slips that several packages share.
_NOT_WRITING = """uh um mm hmm er ah eh huh mhm haha hahaha lol im ive dont doesnt didnt isnt thats
    cant wont teh recieve recieved seperate seperated occured occurence definately untill alot
    foo baz foobar preceeding overriden superceded everytime upto cuz ahh uhh hmmm mmm sooo ve"""
_REFUSED = frozenset(f"{_CRUDE} {_NOT_WRITING}".split())


@dataclass
class Usage:
    """What the text says of each folded word."""

    uses: Counter[str] = field(default_factory=Counter)
    packages: Counter[str] = field(default_factory=Counter)
    votes: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add_package(self, sentences: list[str], say_on_case: int) -> None:
        inner = _written_words(sentence.partition(" ")[2] for sentence in sentences)
        first = _written_words(sentence.partition(" ")[0] for sentence in sentences)
        uses: Counter[str] = Counter()
        for form, count in (inner + first).items():
            uses[fold(form)] += count
        self.uses += uses
        self.packages.update(uses.keys())
        if say_on_case:
            # A package splits a capped vote, so one project's `Celery` cannot outvote `celery`.
            for form, count in inner.items():
                share = count / max(uses[fold(form)], _USES_FOR_A_FULL_VOTE)
                self.votes[fold(form)][form] += math.ceil(100 * say_on_case * share)


def _written_words(texts: Iterable[str]) -> Counter[str]:
    words: Counter[str] = Counter()
    for chunk, count in Counter(" ".join(texts).split()).items():
        for token in filter(is_word, chunk_tokens(chunk)):
            words[token] += count
    return words


@dataclass(frozen=True)
class References:
    """Lists of words, in their written case."""

    common: Set[str]  # a small dictionary
    rare: Set[str]  # a large one
    recent: Set[str]  # newer words and spellings, kept if any package uses them
    spoken: Set[str]  # the words of a general model, in lower case
    given_names: Set[str]


def choose_words(usage: Usage, references: References) -> dict[str, str]:
    """Written forms by folded word."""
    common, rare, spoken = references.common, references.rare, references.spoken
    listed: defaultdict[str, list[str]] = defaultdict(list)
    for entry in sorted(common | rare):
        listed[fold(entry)].append(entry)

    def is_wanted(word: str) -> bool:
        uses, packages = usage.uses[word], usage.packages[word]
        if word in _REFUSED or word in default_profanity():
            return False
        if word.endswith("'s"):
            return packages >= 3 and word[:-2] in listed and is_wanted(word[:-2])
        if word in common:
            return uses > 0 or word in spoken or not word.isascii()
        if word in rare:
            return packages + (word in spoken) >= 2
        if not common.isdisjoint(listed.get(word, ())):  # a well-known name
            return packages >= 2 and uses >= 4
        if word in listed:
            return packages >= 3 and uses >= 8
        written = form(word)
        if written in references.given_names or len(word) == 1:
            return False
        is_doubtful = written.istitle() or (len(word) <= 3 and written.islower())
        least = _MIN_PACKAGES_IF_DOUBTFUL if is_doubtful else _MIN_PACKAGES
        return packages >= least and uses >= _MIN_USES

    def form(word: str) -> str:
        votes = usage.votes.get(word, Counter())
        entries = listed.get(word, [])
        if word in entries:
            # The dictionary has a vote too, and a capital needs three to one: `president`.
            votes = votes + Counter({word: 2 * votes[word] + 300})
        elif entries:
            votes = votes + Counter(dict.fromkeys(entries, 100))
        return votes.most_common(1)[0][0] if votes else word

    chosen = {word: form(word) for word in sorted({*usage.uses, *listed}) if is_wanted(word)}
    recent = {fold(word): word for word in sorted(references.recent)}
    return chosen | {word: recent[word] for word in recent if usage.uses[word] or word in spoken}
