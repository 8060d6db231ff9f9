import pytest

from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import fold, tokenise


def caught(text):
    return [token for token in tokenise(text) if fold(token) in default_profanity()]


def test_every_entry_is_one_folded_token():
    assert all(tokenise(word) == [fold(word)] for word in default_profanity())


@pytest.mark.parametrize("word", ["fuck", "FUCKING", "Shits", "bitches", "asshole's", "wanker"])
def test_swear_words_are_caught_in_any_case_and_inflection(word):
    assert caught(f"well, {word}!") == [word]


@pytest.mark.parametrize(
    "text",
    [
        "Scunthorpe class cocktail assess shiitake Dickens",
        "sex gay lesbian kill dummy breast abuse escort suck rape penis welfare flange slave",
        "das Buch ist dick, bitte; en retard, plus tard; el gato negro; cum laude; full fart",
    ],
)
def test_ordinary_words_are_kept(text):
    assert caught(text) == []
