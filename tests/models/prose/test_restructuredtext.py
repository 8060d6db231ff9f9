import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "Like this::\n\n    a\n\n    the harb¦",
    "::\n\n  the harb¦",
    "- like this::\n\n    the harb¦",
    ".. code-block:: python\n\n   the harb¦",
    ".. note::\n\n   .. math::\n\n      the harb¦",
    ".. unheard-of::\n\n   the harb¦",
    ".. no¦",
    ".. a comment\n   the harb¦",
    ".. _label: harb¦",
    ".. figure:: a.png\n   :scale: the harb¦",
    ".. function:: sail(the, harb¦",
    ">>> the harb¦",
    ">>> sail()\nthe harb¦",
    "run ``the harb¦",
    "run ``a ` b\nharb¦``",
    "see `the harb¦",
    "see :re¦",
    "see :ref:`the harb¦",
    "see :py:func:`harb¦`",
    "see `text <harb¦",
    "see `text <the harb¦>`_",
    "see |harb¦",
    ":param harb¦",
    ":rtype: harb¦",
]
PROSE = [
    (".. NOTE::\n\n   On the other ha¦", "On the other ha"),
    ("the **quick** *red* bro¦", "the quick red bro"),
    ("run ``a``, :func:`b` and `c` ¦", "run <code> , <code> and <code>"),
    ("see `the docs <https://a.b>`_ and ¦", "see the docs and"),
    ("see `the harb¦ <https://a.b>`_", "see the harb"),
    ("see `the docs`_, Python_ [1]_ and ¦", "see the docs , Python and"),
    ("see `wrapped\ntext <https://a.b>`_ and ¦", "see <code> <code> and"),
    ("a stray ` tick\n\nthe harb¦", "the harb"),
    ("Like this::\n\n    code\n\nthe harb¦", "the harb"),
    ("- like this::\n\n    code\n\n  the harb¦", "the harb"),
    (">>> code\n\nthe harb¦", "the harb"),
    (".. note:: the harb¦", "the harb"),
    (".. note:: wrapped over\n   two li¦", "wrapped over two li"),
    (".. warning::\n\n   the harb¦", "the harb"),
    (".. figure:: a.png\n   :scale: 50\n\n   the harb¦", "the harb"),
    (".. py:function:: sail()\n\n   the harb¦", "the harb"),
    (".. [1] the harb¦", "the harb"),
    (":param name: the harb¦", "the harb"),
    (":func:`sail` to the harb¦", "<code> to the harb"),
    ("=====\nTitle\n=====\nthe harb¦", "the harb"),
    ("* one\n* wrapped over\n  two li¦", "wrapped over two li"),
    ("#. one\n#. the harb¦", "the harb"),
    ("term\n    the harb¦", "the harb"),
    ("+---+---+\n| a | the harb¦ |", "the harb"),
    ("text\n\n    a quoted harb¦", "a quoted harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("rst", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("rst", text) == sentence
