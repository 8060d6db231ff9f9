import pytest

from tests.models.prose.cursor import sentence_at

SCISSORS = "# ------------------------ >8 ------------------------"
SILENT = [
    "# the harb¦",
    "Subject\n\n# the harb¦",
    f"Subject\n{SCISSORS}\n\nthe harb¦",
    "Subject\n\ndiff --git a/a b/a\n the harb¦",
    "Subject\n\nSigned-off-by: Ada Lov¦",
    "Subject\n\nFixes: harb¦",
    "Subject\n\n    the harb¦",
    "Rename `the harb¦",
    "feat(harb¦",
    "Subject\n\nJJ: these paths have been modi¦",
    "Subject\nJJ: ignore-rest\n\nthe harb¦",
    "Subject\n\n; keep it short and descr¦",
    "% the harb¦",
    "Subject\n\nSee-also: harb¦",
]
PROSE = [
    ("Subject\n\nFollow-up: we still ne¦", "Follow - up : we still ne"),
    ("Fix the harb¦\n\n# Please enter", "Fix the harb"),
    ("fix(map): the harb¦", "fix : the harb"),
    ("Subject\nThe harb¦", "The harb"),
    ("# template\n\nSubject\nThe harb¦", "The harb"),
    ("A stray `\n\nwrapped over\ntwo li¦", "wrapped over two li"),
    ("Subject\n\n- one\n- the harb¦", "the harb"),
    ("Subject\n\nNote: the harb¦", "Note : the harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("gitcommit", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("gitcommit", text) == sentence
