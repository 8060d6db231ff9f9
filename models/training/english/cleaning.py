"""Turns the packages' sentences into one text of each kind, and the list of words to count."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from forewrite_models.text.tokens import fold

from .people import LEFT_OUT, without_people
from .repetition import is_fresh
from .word_list import References, Usage, choose_words

_PUBLIC_NAMES = {"encyclopaedia", "speeches"}
_TECHNICAL = {"guides", "manuals", "comments"}
# Technical packages are many, and so have less say each. Chat and reviews are careless of case.
_SAY_ON_CASE = {
    **dict.fromkeys(_TECHNICAL, 1),
    **dict.fromkeys(["encyclopaedia", "everyday", "general", "speeches"], 6),
    **dict.fromkeys(["chat", "reviews"], 0),
}
_MIN_USES_AS_NAME = 20
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_INNER_CAPITAL = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+\b")
_NO_APOSTROPHE = {
    word.replace("'", "").lower(): word
    for word in """I'm I've don't doesn't didn't isn't wasn't aren't can't won't haven't wouldn't
    couldn't shouldn't that's what's there's you're they're""".split()  # noqa: SIM905
}


def clean(sentences: Path, target: Path, references: References) -> dict[str, str]:
    """Writes KIND.txt and words.txt in `target`, and returns the written form of each word."""
    # Small packages first: of two copies of a sentence, the first is kept.
    paths = sorted(sentences.glob("*/*.txt"), key=lambda path: (path.stat().st_size, path))
    texts = {path: path.read_text(encoding="utf-8").splitlines() for path in paths}
    fresh = iter(is_fresh(list(chain.from_iterable(texts.values()))).tolist())
    usage = Usage()
    for path in paths:
        texts[path] = [sentence for sentence in texts[path] if next(fresh)]
        usage.add_package(texts[path], _SAY_ON_CASE[path.parent.name])
    forms = choose_words(usage, references)

    target.mkdir(parents=True, exist_ok=True)
    for kind in {path.parent.name for path in paths}:
        parts = ["\n".join([*texts[path], ""]) for path in paths if path.parent.name == kind]
        if kind in _TECHNICAL:
            parts = [without_own_names(part, forms) for part in parts]
        text = "".join(parts)
        if not _SAY_ON_CASE[kind]:
            text = recased(text, forms)
        if kind not in _PUBLIC_NAMES:
            text = without_people(text, references.given_names, references.common)
        (target / f"{kind}.txt").write_text(text, encoding="utf-8")
    (target / "words.txt").write_text("\n".join(forms.values()) + "\n", encoding="utf-8")
    return forms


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
    return _WORD.sub(lambda word: repairs.get(fold(word[0]), word[0]), text)
