import pytest

from tests.models.prose.cursor import sentence_at

SILENT = [
    "\\sec¦",
    "see \\cite{harb¦",
    "see \\citep[see][p. 4]{one, harb¦}",
    "see \\cite{one,\n harb¦}",
    "\\label{harb¦}",
    "\\href{harb¦}{text}",
    "\\includegraphics[wid¦",
    "\\begin{item¦",
    "\\begin{figure}[ht¦",
    "\\begin{tabular}{ll ll¦",
    "\\unheardof{harb¦}",
    "\\newcommand{\\a}[1]{the harb¦",
    "\\def\\a#1{the harb¦",
    "so $x + ¦",
    "so $4 be¦",
    "so $x +\ny¦$",
    "so $x \\text{ if $y$} + ¦",
    "so \\(x + ¦",
    "\\[\nx + ¦",
    "$$ x + ¦",
    "\\begin{align*}\nx + ¦\n\\end{align*}",
    "\\begin{verbatim}\n\n\\end{x}\nthe harb¦",
    "\\verb|the harb¦",
    "\\texttt{the harb¦}",
    "{\\tt the harb¦}",
    "text % the harb¦",
    "\\iffalse\n\nthe harb¦",
    "\\documentclass{book}\n\nthe harb¦",
    "\\documentclass{book}\n\\setup{the harb¦",
    'Schr\\"odin¦',
    "<<fit>>=\n\nresult <- summ¦\n@",
    "\\begin{empheq}{align}\n a &= b + cons¦",
    "\\begin{myequation}\n a + cons¦",
    "\\newcommand{\\bq}{\\begin{equation}}\n\n\\bq E = cons¦",
    "\\be\n E = cons¦",
    "\\newenvironment{sums}{\\begin{align}}{\\end{align}}\n\\begin{sums}\ncons¦",
    "\\lstnewenvironment{shell}{}{}\n\\begin{shell}\nthe harb¦",
    "\\begin{enumerate}[Label=harb¦]",
    "\\unheardof{%\n  harb¦}",
]
PROSE = [
    ("<<fit>>=\nx$y\n@\nthe harb¦", "the harb"),
    (
        "\\def\\bq{\\begin{equation}}\\def\\eq{\\end{equation}}\nso \\bq x \\eq and ¦",
        "so <code> and",
    ),
    ("\\begin{theorem}[resu¦]", "resu"),
    ("\\begin{unheardof}[Main resu¦]", "Main resu"),
    ("in the suppl.\\ ¦", "in the suppl"),
    ("see e.g.\\ ¦", "see e.g."),
    ("Text.\\unheardof{%\n  On the other ha¦}", "<code> On the other ha"),
    ("Text.\\unheardof{It\n  is, on the ha¦}", "<code> is , on the ha"),
    ("\\unheardof{$x$ is the harb¦}", "<code> is the harb"),
    ("\\emph{harb¦}", "harb"),
    ("the \\emph{harb¦", "the harb"),
    ("the \\textbf{\\emph{quick} red} {\\em bro¦", "the quick red bro"),
    ("the \\textcolor{red}{quick} \\href{a%20b}{red} bro¦", "the quick red bro"),
    ("the \\unheardof{quick red} bro¦", "the quick red bro"),
    ("see Figure~\\ref{a}\\label{b} and ¦", "see Figure <code> and"),
    ("the harb¦\\cite{a}", "the harb"),
    ("so $n$th \\(y\\) \\verb|$| and ¦", "so <code> <code> <code> and"),
    ("costs \\$4, 5\\% \\& be¦", "costs <num> , <num> & be"),
    ("a caf\\'e and ``the harb¦", "a <code> and the harb"),
    ("so\n\\begin{equation}x\\end{equation}\nwhere ¦", "so <code> where"),
    ("one \\section[a]{The harb¦", "The harb"),
    ("\\section*{Title}\nthe harb¦", "the harb"),
    ("\\begin{itemize}\n\\item one\n\\item[b] the harb¦", "the harb"),
    ("\\begin{frame}{The harb¦", "The harb"),
    ("one & the harb¦", "the harb"),
    ("one\\footnote{The harb¦", "The harb"),
    ("One.\\footnote{See it} The harb¦", "The harb"),
    ("one\\footnote{See it.} and ¦", "<code> and"),
    ("wrapped over % a $\ntwo li¦", "wrapped over two li"),
    ("a stray $ sign\n\nthe harb¦", "the harb"),
    ("a stray \\cite{\n\nthe harb¦", "the harb"),
    ("\\begin{verbatim}\n$\n\\end{verbatim}\nthe harb¦", "the harb"),
    ("\\documentclass{book}\n\\title{The harb¦", "The harb"),
    ("\\documentclass{book}\n\\begin{document}\nthe harb¦", "the harb"),
]


@pytest.mark.parametrize("text", SILENT)
def test_is_silent_outside_prose(text):
    assert sentence_at("latex", text) is None


@pytest.mark.parametrize(("text", "sentence"), PROSE)
def test_sees_the_sentence_so_far(text, sentence):
    assert sentence_at("latex", text) == sentence
