"""The words that a mail or a commit message answers."""

import pytest

from forewrite_models.prose import syntax_for_language
from forewrite_models.text.tokens import is_word, tokenise


def mentioned(language, text):
    syntax = syntax_for_language(language)
    state, found = syntax.start, []
    for line in text.split("\n"):
        found += filter(is_word, tokenise(syntax.mentions(line, state)))
        _, state = syntax.scan(line, state)
    return " ".join(found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "To: Ada Quill <ada@a.b>,\n Bo Tern <bo@a.b>\nSubject: tides\n\nHello",
            "Ada Quill Bo Tern",
        ),
        ("To: ada@a.b\n\nTo: nobody", ""),
        ("Thanks\n\n> the harbour\n> > is dredged", "the harbour is dredged"),
        ("Thanks\n-----Original Message-----\nthe harbour", "the harbour"),
    ],
)
def test_a_mail_mentions_its_readers_and_what_it_quotes(text, words):
    assert mentioned("mail", text) == words


@pytest.mark.parametrize("marker", "#;@!$%^&|:")
def test_a_commit_mentions_its_files_and_changed_lines(marker):
    text = f"""Subject

{marker} Changes to be committed:
{marker}\tmodified:   src/harbour.py
{marker} ------------------------ >8 ------------------------
diff --git a/src/harbour.py b/src/harbour.py
 unchanged
-tide_table = 1
+dredge()"""
    assert mentioned("gitcommit", text) == "harbour tide table dredge"


def test_so_does_a_description_in_jujutsu():
    text = """Subject

JJ: This commit contains the following changes:
JJ:     M src/harbour.py
JJ: ignore-rest
+dredge()"""
    assert mentioned("jjdescription", text) == "harbour dredge"
