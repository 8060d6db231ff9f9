import random
import unicodedata
from itertools import product

import pytest

from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.word_rules import WordRules
from tests.models.writer import Writer

ENGLISH = (
    3
    * """\
We sail as soon as the tide turns.
The harbour is a well-known sight, and the harbour is calm.
We met in London at five o'clock, and we met in London again.
We shouldn't say that it isn't so, and we don't.
The lantern of the lighthouse lit the meadow and the garden.
You will receive a candle, a can of sand and a jalapeño.
It rained. The moist air was better for the quick brown fox.
Please return the value before noon in İstanbul, by the Straße.
The color of a favorite and the colour of a favourite, my favorite.
тихая гавань
han har hår
"""
)
GERMAN = 3 * "Der Hafen ist ruhig und die Schiffe liegen still.\nWir gehen heute in den Garten.\n"


@pytest.fixture(scope="module")
def english(build_model):
    return build_model(ENGLISH)


@pytest.fixture
def writer(english):
    return Writer(english)


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("as soon ¦", "as soon as"),
        ("Harb¦", "Harbour"),
        ("HARB¦", "HARBOUR"),
        ("we met in lond¦", "we met in London"),
        ("we met in ¦", "we met in London"),
        ("Try OpenKiln today, openk¦", "Try OpenKiln today, OpenKiln"),
        ("OpenKiln is new, and openk¦", "OpenKiln is new, and OpenKiln"),
        ("we shoul¦", "we shouldn't"),
        ("isn’¦", "isn’t"),
        ("It’s that we shoul¦", "It’s that we shouldn’t"),
        ("tide—lan¦", "tide—lantern"),
        ("well-kno¦", "well-known"),
        ("well-¦", "well-known"),
        ("“harb¦", "“harbour"),
        ("five o'cl¦", "five o'clock"),
        ("гав¦", "гавань"),
        ("İst¦", "İstanbul"),
        ("STRAß¦", "STRAßE"),
        ("jalapen¦", "jalapeño"),
        (unicodedata.normalize("NFD", "hå¦"), "hår"),
        ("the mead¦, then", "the meadow, then"),
        ("We sail as\nsoon ¦", "soon as"),
        ("a\u00a0harb¦", "a\u00a0harbour"),
        ("Their colour is my fav¦", "Their colour is my favourite"),
        ("Their color is of a fav¦", "Their color is of a favorite"),
    ],
)
def test_the_first_item(writer, marked, line):
    assert writer.open(marked).accepted() == line


@pytest.mark.parametrize(
    ("language", "marked", "first"),
    [
        ("markdown", "**harb¦**", "harbour"),
        ("markdown", "the **quick** ¦", "brown"),
        ("markdown", "costs $4 be¦", "be"),
        ("markdown", "```\ncode\n```\n\nthe harb¦", "harbour"),
        ("latex", "\\emph{harb¦}", "harbour"),
        ("python", "# return the ¦", "value"),
    ],
)
def test_prose_amid_markup_completes(writer, language, marked, first):
    assert writer.open(marked, language).menu()[0].startswith(first)


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("markdown", "```\nthe harb¦\n```"),
        ("markdown", "see `the harb¦"),
        ("markdown", "---\ntitle: the harb¦\n---"),
        ("markdown", "\ufeff---\ntitle: the harb¦\n---"),
        ("markdown", "[a link](harb¦"),
        ("latex", "\\harb¦"),
        ("latex", "$x + harb¦$"),
        ("gitcommit", "Subject\n\n# the harb¦"),
        ("python", "x = ¦"),
        ("python", '"#" + fo¦'),
        ("plaintext", "desk@example.ne¦"),
        ("plaintext", "https://example.org/do¦"),
        ("plaintext", "src/ma¦"),
        ("plaintext", "inf¦ormal"),
        ("plaintext", "the harbour,¦"),
        ("plaintext", "the 100%¦"),
        ("plaintext", "h_¦"),
    ],
)
def test_silence(writer, language, marked):
    writer.open(marked, language)
    assert (writer.menu(), writer.ghost()) == ([], None)


def test_a_sentence_starts_with_a_capital(writer):
    menu = writer.open("It rained. ¦").menu()
    assert "The" in menu
    assert all(word[0].isupper() for word in menu)


@pytest.mark.parametrize("marked", ["see e.g. ¦", "ask Dr. ¦", "about 3.5 ¦", "it was\n¦"])
def test_what_does_not_start_a_sentence(writer, marked):
    assert "the" in writer.open(marked).menu()


@pytest.mark.parametrize("marked", ["- ¦", "    ¦", "1. ¦", "as soon\n  ¦"])
def test_no_ghost_text_where_tab_indents(english, marked):
    assert Writer(english, ghost_threshold=0.01).open(marked, "markdown").ghost() is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("teh", "the"),
        ("dont", "don't"),
        ("recie", "receive"),
        ("kighthou", "lighthouse"),
        ("kighthuos", "lighthouse"),
        ("Teh", "The"),
        ("Zorbel met Zrob", "Zorbel"),
    ],
)
def test_typos_are_repaired_in_the_menu_only(english, typed, meant):
    writer = Writer(english, ghost_threshold=0.01).open(f"{typed}¦")
    assert meant in writer.menu()
    assert writer.ghost() is None
    assert meant not in Writer(english, typos=False).open(f"{typed}¦").menu()


def test_true_completions_rank_above_corrections(writer):
    first, *rest = writer.open("cand¦").menu()
    assert first == "candle"
    assert {"can", "sand"} <= set(rest)


def test_a_missing_apostrophe_is_repaired_though_the_menu_is_full(build_model):
    others = "\n".join(f"it is im{letter}" for letter in "abcdefghijkl")
    menu = Writer(build_model("I'm here\n" * 20 + others)).open("im¦").menu()
    assert (len(menu), menu[-1]) == (10, "I'm")


def test_a_typed_accent_is_meant(writer):
    assert writer.open("hå¦").menu() == ["hår"]


def test_placeholders_and_word_pieces_are_never_offered(build_model):
    writer = Writer(build_model("at 12:30, at 5, at https://example.org, at plumKq83zv at noon"))
    assert set(writer.open("see plumKq83zv at ¦").menu()) == {"at", "noon", "see"}


def test_ghost_text_is_steady_while_it_fits(writer):
    shown = writer.open("the ha¦").ghost()
    assert shown.startswith("harbour")
    assert [writer.type(letter).ghost() for letter in "rbo"] == [shown] * 3


def test_the_threshold_moves_ghost_text(english):
    assert Writer(english, ghost_threshold=0.02).open("and ¦").ghost()
    assert Writer(english, ghost_threshold=0.99).open("and ¦").ghost() is None


def test_a_repeated_phrase_is_offered_whole(writer):
    writer.open("Weather permitting we sail.\n" * 5 + "weather p¦")
    assert writer.ghost() == "permitting we sail"


def test_a_one_off_misspelling_does_not_displace_the_word(writer):
    assert writer.open("the gardne is green, the gard¦").menu()[0] == "garden"


def test_deleted_text_stops_counting(writer):
    assert writer.open("We saw Zorbel\n\nAsk zor¦").menu()[0] == "Zorbel"
    writer.document.replace((0, 0), (0, 13), "")
    assert "zorbel" not in map(str.lower, writer.menu())


def test_a_half_typed_word_is_no_evidence_for_itself(writer):
    writer.open("the zorbe¦").menu()
    writer.document.replace((0, 7), (0, 9), "")
    writer.cursor = (0, 7)
    assert "zorbe" not in writer.menu()


def test_recent_terms_come_first(writer):
    filler = " the tide turns." * 200
    assert writer.open(f"a zorbel{filler} a zorbit.\n\nSee zor¦").menu()[:2] == ["zorbit", "zorbel"]


def test_terms_count_from_any_distance_and_on_a_very_long_line(writer):
    filler = "the tide turns\n" * 6000
    assert writer.only(f"ask Zorbel\n{filler}ask zor¦").menu()[0] == "Zorbel"
    assert writer.only("tide " * 50_000 + "ask Zorbel, zor¦").menu()[0] == "Zorbel"


def test_open_documents_share_words_unless_private(writer):
    lender = writer.open("ask Zorbel¦").document
    writer.open("my secret is zorbagain¦", shared=False)
    assert writer.type(" zorba").menu()[0] == "zorbagain"
    assert writer.open("so zorb¦").menu() == ["Zorbel"]
    writer.predictor.close(lender)
    assert writer.menu() == []


def test_a_blocked_word_is_never_offered(writer):
    phrase = "We felt a moist breeze.\n" * 5 + "We fe¦"
    assert "moist" in writer.only(phrase).ghost()
    writer.predictor.set_word_rules(WordRules(blocked=frozenset({"moist"})))
    for marked in ["moi¦", "Moi¦", "miost¦", "moist moist moi¦", phrase]:
        writer.only(marked)
        assert "moist" not in " ".join([*writer.menu(), writer.ghost() or ""]).lower()


def test_profanity_is_offered_only_if_allowed(writer):
    text = "shit shitty Scunthorpe, shi¦"
    assert not {"shit", "shitty"} & set(writer.open(text).menu())
    writer.predictor.set_word_rules(WordRules(allowed=frozenset({"shit"})))
    assert {"shit", "shitty"} & set(writer.menu()) == {"shit"}
    assert writer.only("shi¦").menu()[0] == "shit"


def test_added_words_and_abbreviations(writer):
    rules = WordRules(added=frozenset({"OpenKiln"}), abbreviations={"afaik": "as far as I know"})
    writer.predictor.set_word_rules(rules)
    assert writer.only("try op¦").menu()[0] == "OpenKiln"
    assert writer.only("Afaik¦").menu()[0] == "As far as I know"


def test_models_are_weighted_by_what_fits_the_document(english, build_model):
    writer = Writer(english, build_model(GERMAN))
    assert writer.only("We sail as soon as the tide turns. Gar¦").menu()[0] == "Garden"
    assert writer.only("Die Schiffe liegen still und ruhig. Gar¦").menu()[0] == "Garten"


def test_learned_english_does_not_crowd_out_german(english, build_model):
    writer = Writer(build_model(GERMAN))
    writer.predictor.set_learned("personal", Model(english))
    assert writer.open("Die Schiffe liegen still und ruhig. Ein Ha¦").menu()[0] == "Hafen"


def test_only_own_words_are_offered_in_a_language_that_no_model_fits(build_model):
    chance = random.Random(0)
    words = ["".join(letters) for letters in product("bdhk", "aeio", "lmn", "aeio", "rstv", "aeio")]
    model = build_model(" ".join(chance.choices(words, k=9000)))
    finnish = "Satama on tyyni ja laivat ovat hiljaa kun aurinko laskee meren taakse illalla. Ne h¦"
    assert Writer(model).open(finnish).menu() == ["hiljaa"]
    assert len(Writer(model).open(" ".join(words[:14]) + " h¦").menu()) == 10


def test_dead_tokens_are_dropped_and_live_ones_kept(writer):
    writer.open("ask Zorbel\n\nask zor¦\n")
    words = " ".join("q" + "".join(letters) for letters in product("abcdefghijklm", repeat=4))
    writer.document.replace((3, 0), (3, 0), words.replace(" ", "\n"))
    writer.document.statistics()
    writer.predictor.close(Writer().open("another¦").document)
    writer.menu()
    writer.document.replace((3, 0), (10**6, 0), "")
    while writer.predictor.catch_up():
        pass
    assert len(writer.document.lexicon) < 20
    assert writer.menu()[0] == "Zorbel"


@pytest.mark.parametrize("copies", [1, 500])
def test_a_model_of_a_few_words_is_read_by_its_counts(build_model, copies):
    text = "The red kite flew.\nA red kite fell.\nThe red deer ran.\n" * copies
    assert Writer(build_model(text)).open("I saw one red ¦").menu()[:2] == ["kite", "deer"]
