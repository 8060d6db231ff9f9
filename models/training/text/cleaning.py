"""Turns the packages' sentences into one text of each kind, and the words to count in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain

from forewrite_models.text.conventions import CONVENTIONS
from forewrite_models.text.tokens import PLAIN_WORD, fold
from training.recipes import LanguageRecipe
from training.text.extraction import Extract
from training.text.people import LEFT_OUT, without_people, without_titled_names
from training.text.repetition import is_fresh
from training.text.sentences import without_ordinal_stops
from training.vocabulary.choosing import ChosenWord, choose_words
from training.vocabulary.references import References, frequency_key, lower_case
from training.vocabulary.usage import Usage

_MIN_USES_AS_NAME = 20
_INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+\b")
_NO_APOSTROPHE = {
    word.replace("'", "").lower(): word
    for word in """I'm I've don't doesn't didn't isn't wasn't aren't can't won't haven't wouldn't
    couldn't shouldn't that's what's there's you're they're""".split()  # noqa: SIM905
}
# A word belongs to the language in which it is this many times commoner.
_TELLING_RATIO = 15


def clean(
    extracts: Iterable[Extract], references: References, recipe: LanguageRecipe
) -> tuple[dict[str, list[str]], dict[str, ChosenWord]]:
    """The lines of each kind, and the chosen words."""
    kept = _usable(list(extracts), references, recipe)
    usage = Usage()
    for extract in kept:
        usage.add_package(extract.lines, recipe.kinds[extract.kind])
    words = choose_words(usage, references, recipe)
    forms = {word: chosen.form for word, chosen in words.items()}

    texts: defaultdict[str, list[str]] = defaultdict(list)
    for extract in kept:
        kind, text = recipe.kinds[extract.kind], "\n".join(extract.lines)
        if kind.is_technical:
            text = without_own_names(text, forms)
        if not kind.say_on_case:
            text = recased(text, forms)
        if references.given_names and not kind.is_own:
            if not kind.has_public_names:
                text = without_people(text, references.given_names, references.common)
            text = without_titled_names(text)
        texts[extract.kind] += text.splitlines()
    return {kind: lines for kind, lines in texts.items() if lines}, words


def _usable(
    extracts: list[Extract], references: References, recipe: LanguageRecipe
) -> list[Extract]:
    """Our own text whole, and of the packages' what is in the language and is no repeat."""
    language = recipe.language
    own = [
        Extract(extract.kind, [without_ordinal_stops(line, language) for line in extract.lines])
        for extract in extracts
        if recipe.kinds[extract.kind].is_own
    ]
    # Small packages first: of two copies of a sentence, the first is kept.
    packaged = [extract for extract in extracts if not recipe.kinds[extract.kind].is_own]
    packaged.sort(key=lambda extract: len(extract.lines))
    fresh = iter(is_fresh([*chain.from_iterable(each.lines for each in packaged)]).tolist())
    packaged = [
        Extract(each.kind, translated([line for line in each.lines if next(fresh)], references))
        for each in packaged
    ]
    return [
        Extract(each.kind, foldable(each.lines, references, language)) for each in own + packaged
    ]


def translated(sentences: list[str], references: References) -> list[str]:
    """Leaves out the sentences that a translation has left in English."""
    own, english = references.frequencies, references.english_frequencies
    if not english:
        return sentences

    @cache
    def side(form: str) -> int:
        word = frequency_key(fold(form))
        here, there = own.get(word, 0), english.get(word, 0)
        return (here > _TELLING_RATIO * there) - 2 * (there > _TELLING_RATIO * max(here, 1e-6))

    return [sentence for sentence in sentences if sum(map(side, PLAIN_WORD.findall(sentence))) > 0]


def foldable(lines: list[str], references: References, language: str) -> list[str]:
    """Lower-cases the words that `fold` would get wrong: `Işık`, but not the borrowed `IP`."""
    if not CONVENTIONS[language].capitals:
        return lines

    @cache
    def written(form: str) -> str:
        lower, frequencies = lower_case(form, language), references.frequencies
        is_native = frequencies.get(lower, 0) > frequencies.get(fold(form), 0)
        return lower if is_native and lower in references.common else form

    return [PLAIN_WORD.sub(lambda word: written(word[0]), line) for line in lines]


def without_own_names(text: str, forms: Mapping[str, str]) -> str:
    """Leaves out ordinary words that one package mostly uses as names: `Glance`, `DWARF`."""
    names = {
        word
        for word, uses in Counter(_INNER_CAPITAL.findall(text)).items()
        if uses >= _MIN_USES_AS_NAME and forms.get(word.lower(), "").islower()
    }
    plain = Counter(text.split())
    names = {name for name in names if plain[name] > plain[name.lower()]}
    return _INNER_CAPITAL.sub(lambda word: LEFT_OUT if word[0] in names else word[0], text)


def recased(text: str, forms: Mapping[str, str]) -> str:
    """Every known word as careful writers write it."""
    repairs = {**forms, **_NO_APOSTROPHE}
    return PLAIN_WORD.sub(lambda word: repairs.get(fold(word[0]), word[0]), text)
