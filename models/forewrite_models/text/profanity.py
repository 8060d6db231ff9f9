"""The swear words and slurs that are left out of models and suggestions by default.

The list is a model-labelled selection from npm's `naughty-words` and `cuss`, with inflections
added; data/CREDITS.md credits both. It applies to every language, so a word with an everyday
meaning, in English (`escort`, `chink`) or elsewhere (German `dick`, French `retard`), is not on it.
"""

from functools import cache

from forewrite_models.shipped import DATA

_LIST = DATA / "profanity.txt"


@cache
def default_profanity() -> frozenset[str]:
    """Whole words, folded, each also with `'s`."""
    words = _LIST.read_text(encoding="utf-8").split()
    return frozenset(words + [f"{word}'s" for word in words])
