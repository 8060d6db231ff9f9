import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "* Notes\n#+begin_src python\n\nimport coll¦\n#+end_src",
    "  #+BEGIN_EXAMPLE\n#+end_src\nthe harb¦",
    "#+begin_qu¦",
    "#+options: the harb¦",
    "# the harb¦",
    ": the harb¦",
    "* Task\n:PROPERTIES:\n:CATE¦\n:END:",
    ":CATEGORY: the harb¦",
    "* Task :wor¦",
    "* Task\nSCHEDULED: <2027-01-02 Sa¦",
    "Then run ~make inst¦",
    "Then run =a = b harb¦= now",
    "see [[the harb¦",
    "see [[harb¦][text]]",
    "see [cite:@harb¦",
    "see[fn:harb¦",
    "see file:harb¦",
    "see src_python{the harb¦",
    "{{{macro(the harb¦",
    "so \\(x + ¦",
    "\\[ x\n- harb¦",
    "\\begin{align}\nx + ¦",
]
PROSE = [
    ("The view was /absolu¦", "The view was absolu"),
    ("the /quick/ *red* _old_ +big+ bro¦", "the quick red old big bro"),
    ("* TODO [#A] Call back as soon as poss¦", "Call back as soon as poss"),
    ("#+TODO: DRAFT(d) | SENT\n* DRAFT The harb¦", "The harb"),
    ("* Title :a:b:\nthe harb¦", "the harb"),
    ("#+begin_quote\nOn the other ha¦\n#+end_quote", "On the other ha"),
    ("#+BEGIN_SRC sh\n=\n#+end_src\nthe harb¦", "the harb"),
    ("#+begin_src sh\n* The harb¦", "The harb"),
    ("#+title: The harb¦", "The harb"),
    ("run ~a b~, =c= and ¦", "run <code> , <code> and"),
    ("about ~5 or ~10 minutes ¦", "about <code> or <code> minutes"),
    ("if a = b and ¦", "if a b and"),
    ("see [[https://a.b][the docs]][fn:1] and [[x]] ¦", "see the docs and <code>"),
    ("one\n- [X] wrapped over\n  two li¦", "wrapped over two li"),
    ("- term :: the harb¦", "the harb"),
    ("|---+---|\n| a | the harb¦", "the harb"),
    ("[fn:1] The harb¦", "The harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("org", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("org", text) == sentence
