import random
import unicodedata

import pytest

from forewrite_models.text.tokens import (
    BOUNDARY,
    FIRST_WORD,
    PLACEHOLDERS,
    PUNCTUATION,
    fold,
    is_one_word,
    is_term,
    is_word,
    tokenise,
    word_start,
)

ALPHABET = [
    *"abzlAZ019·éßİΣж字.,:;!?'’\"-–_/\\@#$%*()[]<> \n\t\0\x1a",
    "\u0301",
    "\u00a0",
    "\ud800",
]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, world. Bye!", "Hello , world <s> Bye <s>"),
        ("isn’t isn't five o'clock dogs'", "isn't isn't five o'clock dogs"),
        ("e.g. Dr. Who, J. Doe paid 3.5", "e.g. Dr Who , J Doe paid <num>"),
        ("well-known tide—land a - b", "well - known tide -- land a -- b"),
        ("“quoted” **bold** _it_ (aside.)", "quoted bold it ( aside <s>"),
        ("see https://example.org/a?b=c. www.example.org", "see <url> <s> <url>"),
        ("desk@example.net, $4 1,000 21st 50%", "<email> , <num> <num> <num> <num>"),
        ("2027-01-02 at 12:30 or 5pm", "<date> at <time> or <time>"),
        ("src/main.py snake_case --flag @name", "<code> <code> <code> <code>"),
        ("plumKq83zv sk-abcdefg-83hd8ff xKqPzvTbnWm OpenKiln", "<code> <code> <code> OpenKiln"),
        ("тихая гавань। हिन्दी", "тихая гавань <s> हिन्दी"),
        ("\ufeffa\0b\x1ac\u00a0d soft\u00adly", "a b c d softly"),
        ("Lee et al. add 2 tbsp. z. B. Ask Al. Go", "Lee et al add <num> tbsp z B Ask Al <s> Go"),
        ("“Late?” she asked. (Why?) No", "Late , she asked <s> ( Why <s> No"),
        ("IPv6, k8s, SHA256 and Node.js. main.py", "IPv6 , k8s , SHA256 and Node.js <s> <code>"),
        ("hunter2 Summer2024 a3f9c2e Kq83z ab12-cd34", "<code> " * 4 + "<code> - <code>"),
        ("l'armoire dell’università qu'il l'", "l' armoire dell' università qu' il l'"),
        ("aujourd'hui Dell's 'all' y'all", "aujourd'hui Dell's all y'all"),
        ('novel·la תנ״ך צה"ל', 'novel·la תנ״ך צה"ל'),
        ("更多的information和", "更多的 information 和"),
        ("a" * 49 + " " + "a." * 5000, "<code> <code>"),
    ],
)
def test_examples(text, tokens):
    assert tokenise(text) == tokens.split()


@pytest.mark.parametrize("seed", range(5))
def test_properties_of_any_text(seed):
    chance = random.Random(seed)
    for _ in range(600):
        left, right = ("".join(chance.choices(ALPHABET, k=chance.randint(0, 14))) for _ in "lr")
        tokens = tokenise(f"{left} {right}")
        assert tokens == tokenise(left) + tokenise(right)
        for token in tokens:
            assert is_word(token) == (fold(token) >= FIRST_WORD)
            if is_word(token):
                assert is_one_word(token)
                assert tokenise(token) == [token]
                assert fold(fold(token)) == fold(token)
            else:
                assert token in (BOUNDARY, *PLACEHOLDERS, *PUNCTUATION)


def test_composed_and_decomposed_text_agree():
    text = "Él comió jalapeños på hår, É. Zola"
    assert tokenise(unicodedata.normalize("NFD", text)) == tokenise(text)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("a isn’", "isn’"),
        ("'har", "har"),
        ("well-kno", "kno"),
        ("end. ", ""),
        ("de l'armo", "armo"),
        ("dell’", ""),
        ("Dell's", "Dell's"),
        ("novel·", "novel·"),
        ("更多的inform", "inform"),
    ],
)
def test_the_word_being_typed(text, typed):
    assert text[word_start(text, len(text)) :] == typed


def test_a_dotted_capital_folds_to_a_plain_letter():
    assert fold("İndirim") == fold(unicodedata.normalize("NFD", "İndirim")) == "indirim"


@pytest.mark.parametrize(
    "term", ["tide", "IPv6", "Node.js", "peer-reviewed", "Priya Raman", "C++", "GPT-4", "Python3"]
)
def test_terms(term):
    assert is_term(term)


@pytest.mark.parametrize(
    "text", ["", "4", "plumKq83zv", "sk-a1b2c3", "a  b", "a\nb", "${a}", "a ", "word " * 20 + "a"]
)
def test_what_is_no_term(text):
    assert not is_term(text)
