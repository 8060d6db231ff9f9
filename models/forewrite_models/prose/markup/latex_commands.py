"""What LaTeX's commands and environments do with their arguments."""

import re
from typing import NamedTuple

from forewrite_models.prose.inline import SPACE
from forewrite_models.text.tokens import BREAK, OPAQUE

# An argument is one of these letters.
KEY = "k"  # not prose
FLOWING = "f"  # part of the sentence around it
APART = "a"  # a sentence of its own
GUESS = "?"  # any number of arguments, each prose only if it starts like prose


class Command(NamedTuple):
    fill: str
    arguments: str


def _table(*rows: tuple[str, str, str]) -> dict[str, Command]:
    return {name: Command(fill, kinds) for fill, kinds, names in rows for name in names.split()}


COMMANDS = _table(
    (SPACE, "f", """emph textbf textit textsl textsc textsf textrm textup textmd textnormal text
        underline uline ul sout hl mbox fbox makebox framebox enquote textquote alert structure
        only uncover visible added deleted MakeUppercase MakeLowercase"""),
    (SPACE, "kf", "href textcolor colorbox hyperlink hypertarget foreignlanguage raisebox"),
    (SPACE, "f", "hyperref"),
    (SPACE, "ff", "replaced texorpdfstring"),
    (SPACE, "k", "label index glossary nocite hspace vspace color phantom selectlanguage"),
    (SPACE, "", """em it bf sc sl rm sf bfseries itshape scshape slshape upshape rmfamily sffamily
        normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge
        noindent indent centering raggedright raggedleft quad qquad hfill space xspace protect
        relax dots ldots textellipsis linebreak nolinebreak footnotemark pause"""),
    (SPACE, "a", "footnote footnotetext endnote sidenote marginpar marginnote thanks todo"),
    (BREAK, "a", """part chapter section subsection subsubsection paragraph subparagraph title
        subtitle caption subcaption frametitle framesubtitle abstract keywords blockquote opening
        closing intertext"""),
    (BREAK, "aa", "epigraph"),
    (BREAK, "ka", "parbox captionof"),
    (BREAK, "kka", "multicolumn multirow"),
    (BREAK, "", """item par newline newpage clearpage cleardoublepage pagebreak maketitle appendix
        tableofcontents listoffigures listoftables frontmatter mainmatter backmatter hline toprule
        midrule bottomrule smallskip medskip bigskip vfill printbibliography and"""),
    (BREAK, "k", """documentclass usepackage RequirePackage input include includeonly subfile
        includegraphics includepdf graphicspath bibliography bibliographystyle addbibresource
        bibitem pagestyle thispagestyle hypersetup lstset lstinputlisting tikzset geometry author
        date cline def gdef edef xdef"""),
    (BREAK, "kk", """newcommand renewcommand providecommand DeclareMathOperator setlength
        addtolength setcounter addtocounter newtheorem inputminted"""),
    (BREAK, "kkk", """newenvironment renewenvironment definecolor NewDocumentCommand
        addcontentsline"""),
    (OPAQUE, "k", """cite citep citet citealp citeauthor citeyear autocite textcite parencite
        footcite ref eqref pageref autoref nameref cref Cref vref url nolinkurl path texttt code
        ensuremath Sexpr gls Gls glspl ac acp si num unit"""),
    (OPAQUE, "kk", "SI qty"),
)  # fmt: skip
DEFINITIONS = frozenset({"def", "gdef", "edef", "xdef", "newcommand", "renewcommand"})
# The usual shorthands for displayed maths, whose definitions are often in another file.
MATHS_SHORTHANDS = {f"b{name}": f"e{name}" for name in ("e", "eq", "ea", "eqa", "eqn")}

ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(("tabular", "longtable", "minipage", "multicols", "thebibliography"), "k"),
    **dict.fromkeys(("tabularx", "wrapfigure"), "kk"),
    **dict.fromkeys(("frame", "block", "alertblock", "exampleblock"), "a"),
}
# A displayed formula is part of its sentence; a listing is not.
SILENT_ENVIRONMENTS = {
    **dict.fromkeys(
        """equation align alignat flalign gather multline eqnarray math displaymath array split
        cases dmath IEEEeqnarray empheq tikzcd prooftree""".split(),  # noqa: SIM905
        OPAQUE,
    ),
    **dict.fromkeys(
        """verbatim Verbatim BVerbatim alltt lstlisting minted code comment filecontents
        tikzpicture circuitikz picture pspicture forest algorithmic luacode pycode asy""".split(),  # noqa: SIM905
        SPACE,
    ),
}
_MATHS_NAME = re.compile(r"(?!subequations).*(?:equation|eqn|align|gather|matrix|math$)|eqs?$")
_CODE_NAME = re.compile(r"(?i).*(?:verbatim|listing.|.listing|code$)")
# Environments whose optional argument is a title.
THEOREMS = re.compile(
    """theorem|thm|lemma|lem|proposition|prop|corollary|cor|definition|defn?|remark|rem|example
     | exercise|problem|conjecture|claim|assumption|axiom|proof""",
    re.VERBOSE,
)


def silent_fill(environment: str) -> str | None:
    """What covers an environment that holds no prose. A private one is judged by its name."""
    if environment in SILENT_ENVIRONMENTS:
        return SILENT_ENVIRONMENTS[environment]
    if _MATHS_NAME.match(environment):
        return OPAQUE
    return SPACE if _CODE_NAME.match(environment) else None
