import subprocess
import sys

import pytest

from forewrite_models.prose import is_prose_path, prose_text, syntax_for_language, syntax_for_path
from forewrite_models.text.tokens import OPAQUE

NOTES = (
    "---\ntitle: x\n---\n# Tides\nThe `moon` *pulls*\nthe sea.\n\n```\ncode\n```\n- one\n- two\n"
)


@pytest.mark.parametrize(
    "saved",
    [NOTES, "\ufeff" + NOTES, NOTES.replace("\n", "\r\n"), NOTES.replace("\n", "\r"), NOTES[:-1]],
)
def test_a_file_gives_its_paragraphs_however_it_was_saved(saved):
    paragraphs = list(prose_text(saved, syntax_for_path("notes.md")))
    assert paragraphs == ["Tides", f"The {OPAQUE} pulls the sea.", "one", "two"]


@pytest.mark.parametrize(
    ("path", "language", "is_prose"),
    [
        ("a/b.c/Notes.MD", "markdown", True),
        ("C:\\paper\\main.tex", "latex", True),
        ("report.qmd", "quarto", True),
        ("report.Rmd", "rmd", True),
        ("index.rst.txt", "restructuredtext", True),
        (".git/COMMIT_EDITMSG", "scminput", True),
        ("MERGE_MSG", "git-commit", True),
        ("editor-a.jjdescription", "jj-commit", True),
        ("report.Rnw", "rsweave", True),
        ("SKILL.md", "skill", True),
        ("paper.typ", "typst", True),
        ("notes.org", "org", True),
        ("guide.adoc", "asciidoc", True),
        ("draft.eml", "mail", True),
        ("README", "plaintext", True),
        ("notes.txt", "text", True),
        ("notes.md.gz", "unheard-of", False),
        ("md", "", False),
        ("app.tsx", "typescriptreact", False),
        (".env.local", "dotenv", False),
        ("site.yml", "yaml.ansible", False),
        ("requirements-dev.txt", "pip-requirements", False),
        ("CMakeLists.txt", "cmake", False),
    ],
)
def test_names_and_language_ids_agree(path, language, is_prose):
    assert syntax_for_path(path) is syntax_for_language(language)
    assert is_prose_path(path) == is_prose


@pytest.mark.parametrize(
    ("language", "path", "read_as"),
    [
        ("plaintext", "survey.tsv", "tsv"),
        ("text", "pyproject.toml", "toml"),
        ("unheard-of", "post.mdx", "mdx"),
        ("plaintext", "requirements for the house.txt", "text"),
        ("plaintext", "Untitled-1", "text"),
        ("markdown", "survey.tsv", "markdown"),
    ],
)
def test_a_name_decides_where_the_language_says_nothing(language, path, read_as):
    assert syntax_for_language(language, path) is syntax_for_language(read_as)


def test_a_table_of_data_has_no_prose():
    assert list(prose_text("id\tmonth\n5\tJan # a note", syntax_for_path("survey.tsv"))) == []


def test_an_unknown_language_is_plain_text():
    assert list(prose_text("a `b\n# c", syntax_for_language("unheard-of"))) == ["a `b # c"]


def test_a_format_is_imported_only_when_asked_for():
    script = (
        "import sys, forewrite_models.prose as prose; prose.syntax_for_language('latex');"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "forewrite_models.prose.markup.latex" in modules
    assert "forewrite_models.prose.markup.markdown" not in modules
