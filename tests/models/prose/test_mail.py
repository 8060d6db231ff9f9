import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "To: Ada Lov¦",
    "Subject: a\nCc: ada,\n Lov¦",
    "To: ada\nSubj¦:",
    "To: ada\n\n> the harb¦",
    "Bye\n-- \n\nthe harb¦",
    "Bye\n-----Original Message-----\nthe harb¦",
    "X-Mailer: the harb¦",
    "In-Reply-To: the harb¦",
]
PROSE = [
    ("Follow-up: thanks for ¦", "Follow - up : thanks for"),
    ("To: ada\nSubject: Re: [crew] the harb¦", "the harb"),
    ("Subject: wrapped over\n two li¦", "wrapped over two li"),
    ("Subject: a\n\nTo: the harb¦", "To : the harb"),
    ("Anna: the harb¦", "Anna : the harb"),
    ("On 3 May, Ada wrote:\n> a quote\nthe harb¦", "the harb"),
    ("a stray ` and $x and ¦", "a stray and <code> and"),
    ("-- \nAda\n\nFrom ada@a.b Sat Jan  2 10:00:00 2027\nTo: b\n\nthe harb¦", "the harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("mail", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("mail", text) == sentence
