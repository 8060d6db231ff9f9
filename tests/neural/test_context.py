import pytest

from forewrite_models.documents.document import Document
from forewrite_models.neural.context import Contexts, is_latin
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prose import PlainText


def at(contexts, document, line, index):
    predictor = Predictor([])
    predictor.open(document)
    prediction, _ = predictor.predict(document, line, index)
    return contexts.before(prediction.nearby.slot)


def at_end(contexts, document):
    return at(contexts, document, len(document.lines), 0)


def test_a_short_document_is_read_whole_up_to_the_word():
    document = Document("\ufeffOne.\r\n\r\nIt isn’t har", PlainText())
    assert at_end(Contexts(), document) == "One.\n\nIt isn't "


@pytest.mark.parametrize("separator", [" ", "\n", "\n\n"])
def test_the_start_seldom_moves_while_the_writer_types(separator):
    contexts, document, text = Contexts(), Document("", PlainText()), ""
    last, moves = "", 0
    for number in range(600):
        sentence = f"Sentence {number} ends.{separator}"
        end = document.clamp((len(document.lines), 0))
        document.replace(end, end, sentence)
        text += sentence
        context = at_end(contexts, document)
        assert text.endswith(context)
        assert context.startswith("Sentence")
        assert min(len(text), 400) <= len(context) <= 3200
        moves += not context.startswith(last)
        last = context
    assert moves <= len(text) // 2000


def test_it_follows_the_cursor_back_and_into_a_huge_line():
    contexts, document = Contexts(), Document("First words \n" + "word " * 500_000, PlainText())
    assert 400 <= len(at_end(contexts, document)) <= 1000
    assert at(contexts, document, 0, 12) == "First words "


def test_scripts():
    assert is_latin("") and is_latin("schön, größer") and is_latin("the angle θ is ")
    assert not is_latin("In Russian: это очень тихая гавань ")
