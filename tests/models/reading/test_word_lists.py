import pytest

from forewrite_models.reading import Unreadable
from forewrite_models.reading.word_lists import parse_word_list

WORDS = ["red", "isn't", "café"]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffred\r\nisn’t\r\ncafe\u0301",
        '# colours\n\n red \u00a0\n"isn\'t"\ncafé # with milk\n',
        "red, isn't; café",
        "red 12\nisn't\t7\ncafé,3",
        " | A list\nred   | a colour\nisn't\n | was\ncafé | x",
        "3\nred/MS\nisn't\ncafé/S\tpo:noun",
        "rank,word,part\n1,red,adjective\n2,isn't,verb\n3,café,noun\n4",
        "My list\n\nLemma;Note\nred;a, b\nisn't;c\ncafé;d\n;\n",
        'Wort,Anzahl\nred,"1,200"\nisn\'t,2\ncafé,3.5\n',
        "1\tred\t900\n2\tisn't\t80\n3\tcafé\t7",
    ],
)
def test_lists_as_they_are_published(saved):
    found = parse_word_list(saved, "list.txt")
    assert (found.words, found.summary()) == (WORDS, None)
    assert found.has_affix_flags == ("/" in saved)


def test_nothing_is_dropped_without_a_word():
    found = parse_word_list("red\nwell-known\ntwo words\nand/or\nkite", "list.txt")
    assert found.words == ["red", "kite"]
    assert found.summary().startswith("Skipped 3 entries of list.txt")


def test_a_table_of_several_texts_needs_its_column_named():
    table = "red,rot\nisn't,ist nicht\ncafé,Café\n"
    with pytest.raises(Unreadable, match="--column"):
        parse_word_list(table, "a.csv")
    assert parse_word_list(table, "a.csv", "1").words == WORDS
    assert parse_word_list("English,German\n" + table, "a.csv", "english").words == WORDS
