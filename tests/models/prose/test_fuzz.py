"""Every scanner keeps the contract of `Syntax.scan` on seeded heaps of markup."""

import random
import sys

import pytest

from forewrite_models.prose import file_types, syntax_for_language
from forewrite_models.prose.code.comment_styles import LANGUAGES
from forewrite_models.text.tokens import BREAK, OPAQUE

FRAGMENTS = [
    *"`*_~$\\{}[]()<>|&#%:;!?@=+-./'\",^ \t\x00\x0c\xa0\u2028\ud800aAé1🌊",
    *r'''``` ~~~ --- $$ ]( [^ [[ ]] ]: <!-- --> <a <pre> </pre> <code> =" &amp; {{ }} {% %} :// :::
    `` `_ :: .. :ref:` >>> note:: \emph{ \cite \footnote{ \section \item[ \begin{align} \end{align}
    \begin{document} \documentclass \def \verb \href \( \[ \\ \" \text{ // /* */ /** """ -- --[[
    {- -} (* *) #= <<EOF EOF r#" R"( @param @example {@ Subject: To: Signed-off-by: word'''.split(),  # noqa: SIM905
    *("#let ", "#if ", "#f(", "#+begin_src", "[fn:", "----", "|===", "link:", "<<", "```{note}"),
    *("- ", "> ", "1. ", "# ", "    ", ".. ", "-- ", "// ", "the sea "),
]
# One language id for each scanner.
LANGUAGE_IDS = sorted(
    {file_types.for_language(name): name for name in file_types.LANGUAGE_IDS}.values()
)


def test_every_scanner_can_be_asked_for():
    reachable = {file_types.for_language(name) for name in LANGUAGE_IDS}
    assert reachable == {"text", *file_types.SCANNERS, *LANGUAGES}


def heap(generator, most):
    return "".join(generator.choices(FRAGMENTS, k=generator.randint(0, most)))


def check_contract(syntax, generator, documents):
    for _ in range(documents):
        state = syntax.start
        for _ in range(8):
            line = heap(generator, 9)
            prose, after = syntax.scan(line, state)
            assert prose[len(line) :] in ("", BREAK), (line, state)
            pairs = zip(prose[: len(line)], line, strict=True)
            assert all(kept in (typed, " ", OPAQUE, BREAK) for kept, typed in pairs), (line, state)
            assert {after} == {syntax.scan(line, state)[1]}
            state = after


@pytest.mark.parametrize("language", LANGUAGE_IDS)
def test_prose_keeps_its_columns(language):
    is_markup = file_types.for_language(language) in file_types.SCANNERS
    check_contract(syntax_for_language(language), random.Random(1), 800 if is_markup else 100)


def calls_to_scan(syntax, line):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        syntax.scan(line, syntax.start)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "language", ["markdown", "mdx", "rst", "latex", "typst", "org", "asciidoc", "python", "rust"]
)
def test_work_and_state_do_not_outgrow_the_line(language):
    """Counts calls, so it cannot see the time spent within one search of a pattern."""
    syntax = syntax_for_language(language)
    generator = random.Random(2)
    for unit in [*FRAGMENTS, *(heap(generator, 3) for _ in range(60))]:
        short, long = unit * 120, unit * 480
        _, state = syntax.scan(long, syntax.start)
        syntax.scan(short, syntax.start)  # compiles what the line needs
        assert calls_to_scan(syntax, long) <= 5 * calls_to_scan(syntax, short), unit
        assert len(repr(state)) < 4000, unit


@pytest.mark.parametrize(
    "language", ["markdown", "rst", "latex", "typst", "org", "asciidoc", "gitcommit"]
)
@pytest.mark.parametrize("stray", ["`", "``", "$x", "$$", "[a](", "<a", "{{", "\\cite{", "{", "::"])
def test_a_stray_opener_is_forgotten_after_its_paragraph(language, stray):
    syntax = syntax_for_language(language)

    def state_after(*lines):
        state = syntax.start
        for line in lines:
            _, state = syntax.scan(line, state)
        return state

    assert state_after("A", "", f"the {stray}", "", "sea") == state_after("A", "", "the", "", "sea")
