from forewrite_models.documents.document import Document
from forewrite_models.ngrams.reader import Model
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import PlainText
from forewrite_models.typist import Editor, revise, type_with_ghost, type_with_menu, word_by_word


class Scripted:
    """Suggests by what has been typed."""

    def __init__(self, answers):
        self.answers, self.text = answers, ""

    def type(self, text):
        self.text += text

    def menu(self):
        return self.text.rpartition(" ")[2], self.answers.get(self.text, [])

    def ghost(self):
        return self.answers.get(self.text, "")


def test_menu_scores_by_hand():
    answers = {"": ["Red"], "red ": ["fox", "kite"], "red ki": ["kite"]}
    scores = type_with_menu("red kite..", Scripted(answers)).menu_scores()
    assert (scores["top1"], scores["top3"], scores["case"]) == (50, 100, 50)
    assert (scores["saved1"], scores["saved3"]) == (10 * (3 + 1), 10 * (3 + 3))


def test_ghost_scores_by_hand():
    text = "we sail at dawn away"
    answers = {
        "w": "e",  # one letter is no suggestion
        "we ": "sail at noon",  # two right words, a key each
        "we sail at ": "daybreak",
        "we sail at d": "aybreak",  # the same again, and then withdrawn while it fits
        "we sail at dawn ": "away",
    }
    editor = Scripted(answers)
    scores = type_with_ghost(text, editor).ghost_scores()
    assert editor.text == text
    assert scores == {
        "saved": 5 * (5 + 3),
        "worth": 40,
        "right": 66.67,
        "wrong": 20,
        "whole": 0,
        "flicker": 50,
    }


def test_every_way_of_typing_leaves_the_text_in_the_document(build_model):
    text = "We sail at dawn, and we sail home at dusk.\nIt isn’t far to sail home.\n" * 3
    predictor = Predictor([Model(build_model(text))])
    for write in (type_with_menu, type_with_ghost, revise):
        document = Document("", PlainText())
        assert write(text, Editor(predictor, document)).counts["keys"] > 0
        assert "\n".join(document.lines) == text
    keyboard = Scripted({})
    assert [(keyboard.text, word) for word in word_by_word("a, isn’t", keyboard)] == [
        ("", "a"),
        ("a, ", "isn’t"),
    ]
