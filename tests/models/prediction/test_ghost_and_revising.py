"""When ghost text pays, what it does inside finished text, and the writer's own terms."""

import pytest

from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.ghost import Stakes
from forewrite_models.prediction.word_rules import WordRules
from tests.models.writer import Writer


@pytest.fixture
def writer():
    return Writer.with_shipped_models()


def test_a_letter_or_two_is_not_worth_a_tab(writer):
    assert writer.open("It is one of t¦").ghost() is None
    assert Writer.with_shipped_models(ghost_min_length=2).open("It is one of t¦").ghost() == "the"


def test_a_larger_stake_needs_less_certainty():
    needed = [Stakes(0.4, 4).needed(characters) for characters in (4, 6, 12)]
    assert needed[0] > needed[1] == pytest.approx(0.4)
    assert needed[1] > needed[2]


def test_a_phrase_stays_while_it_is_typed_through(writer):
    writer.open("Weather permitting we sail.\n" * 5 + "Weather p¦")
    assert writer.ghost() == "permitting we sail"
    assert writer.type("ermitting we s").ghost() == "sail"
    assert writer.type("w").ghost() != "sail"


def test_ghost_text_never_doubles_a_word(build_model):
    writer = Writer(build_model("so so so so so so it goes\n" * 9), ghost_threshold=0.02)
    assert not (writer.open("so ¦").ghost() or "").startswith("so")


def test_a_name_is_never_left_in_the_wrong_case(writer):
    writer.open("KilnWorks is new. We like KilnWorks. Try kilnw¦")
    assert writer.ghost() is None
    assert writer.ghost(may_replace=True) == "KilnWorks"


@pytest.mark.parametrize(
    ("text", "shown"),
    [("I will recieve", "receive"), ("We dont", "don't"), ("I met Wilsom", None), ("a form", None)],
)
def test_a_sure_repair_is_shown_to_an_editor_that_can(writer, text, shown):
    writer.open(f"{text}¦")
    ghost = writer.predictor.ghost(writer.document, *writer.cursor, may_replace=True)
    assert (ghost.text if ghost and ghost.replaces else None) == shown


def test_an_abbreviation_is_shown_to_an_editor_that_can(writer):
    writer.predictor.set_word_rules(WordRules(abbreviations={"afaik": "as far as I know"}))
    assert writer.open("Afaik¦").ghost(may_replace=True) == "As far as I know"
    assert writer.ghost() is None


def test_the_next_word_is_never_repeated(writer):
    writer.open("Thank you very ¦ much for this.")
    assert writer.ghost() is None
    assert "much" not in writer.menu()


def test_the_words_after_the_cursor_count(writer):
    assert writer.only("She was a¦ of the problem.").menu()[0] in ("aware", "afraid")
    assert writer.only("She was a¦ to help.").menu()[0] == "able"


def test_a_phrase_fills_a_gap_and_stops_at_its_end(writer):
    text = "Weather permitting we sail north today.\n" * 5 + "Weather p¦ north today."
    assert writer.open(text).ghost() == "permitting we sail"


def test_typing_before_a_word_is_not_editing_inside_one(writer):
    assert writer.open("It is a ¦change to the plan.").menu() == []
    assert writer.type("signific").menu()[0] == "significant"
    assert writer.only("It is a sig¦nal.").type("n").menu() == []
    assert writer.only("It is ¦nformation.").type("i").menu() == []


def test_an_edit_that_is_reported_a_letter_late_is_still_before_the_word(writer):
    writer.open("It is a ¦change to the plan.")
    writer.document.replace((0, 9), (0, 9), "c")
    writer.cursor = (0, 9)
    assert "considerable" in writer.type("onsider").menu()


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("It is peer-reviewed. The peer-reviewed one is out. We cite a pee", "peer-reviewed"),
        ("We moved to IPv6. IPv6 is faster. We like IP", "IPv6"),
        ("We run Node.js here. Node.js is quick. We like Nod", "Node.js"),
        ("Ask Zorvath Quillon. Thanks to Zorvath Quillon. So Zorv", "Zorvath Quillon"),
        ("We met Zorvath. It was Zorvath'", "Zorvath's"),
        ("It handles input/outp", "output"),
        ("Lee et al. found a gap. Kim et al. found none. Rao et al. ", "found"),
        ("It is 2 kts. faster. That is 4 kts. faster. This is 9 kts. ", "faster"),
        ("“Is it far?” she asked.\n\n“Is it cold?” she asked.\n\n“Is it late?” ", "she"),
    ],
)
def test_the_documents_terms_come_whole(writer, text, term):
    assert term in writer.open(f"{text}¦").menu()[:3]


def test_terms_come_whole_from_the_workspace(writer, build_model):
    learned = build_model("we ask Zorvath Quillon about the tide-gauge on IPv6\n" * 3)
    writer.predictor.set_learned("workspace", Model(learned))
    assert "Zorvath Quillon" in writer.only("Thank Zorv¦").menu()
    assert "tide-gauge" in writer.only("Read the tide¦").menu()
    assert "IPv6" in writer.only("Use IPv¦").menu()


def test_added_terms_come_whole_and_go_on_from_any_part(writer):
    writer.predictor.set_word_rules(WordRules(added=frozenset({"Zorvath Quillon"})))
    assert writer.only("Ask zorv¦").menu()[0] == "Zorvath Quillon"
    assert writer.only("Ask Zorvath Q¦").menu()[0] == "Quillon"


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("mail", "To: Zorvath Quillon <z@example.org>\nSubject: plan\n\nHi Zor¦", "Zorvath"),
        ("mail", "Subject: Re: order\n\nThe Zorv¦\n\n> When does the Zorvath ship?\n", "Zorvath"),
        ("gitcommit", "Add tidel¦\n\n# To be committed:\n#\tnew file:   tideline.py\n", "tideline"),
        ("gitcommit", "Use zorv¦\n\ndiff --git a/a b/a\n+x = zorvath_of(y)\n", "zorvath"),
    ],
)
def test_what_is_answered_is_offered_there_alone(writer, language, text, word):
    assert word in writer.open(text, language).menu()[:3]
    assert word not in writer.open(f"See {word[:5]}¦").menu()


@pytest.mark.parametrize(
    ("text", "word"), [("Monday, Tuesday, ", "Wednesday"), ("- June\n- July\n- A", "August")]
)
def test_a_series_goes_on(writer, text, word):
    assert word in writer.open(f"{text}¦", "markdown").menu()[:3]


def test_ranking_given_words(writer):
    writer.open("I would like a cup of ¦")
    ranked = writer.predictor.rank_among(writer.document, *writer.cursor, ["zorv", "law", "coffee"])
    assert [item.text for item in ranked] == ["coffee", "law", "zorv"]
    assert sum(item.probability for item in ranked) == pytest.approx(1)
