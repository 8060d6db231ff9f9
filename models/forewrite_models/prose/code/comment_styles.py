"""How each programming language writes comments and strings.

A pattern starts with a plain character where it can, and looks behind only after it: the search
then skips to that character, which is several times faster.
"""

import re
from collections.abc import Callable
from typing import NamedTuple


class Line(NamedTuple):
    """A comment that runs to the end of the line."""

    opener: str


class Block(NamedTuple):
    opener: str
    closer: str
    nests: bool = False
    is_docstring: bool = False  # prose only where it stands as a statement


class Literal(NamedTuple):
    """A string, or anything else within which a comment's marker means nothing."""

    opener: str
    rest: str | Callable[[str], str] = ""
    spans_lines: bool = False


Token = Line | Block | Literal


def _quoted(quote: str, *, spans_lines: bool = False, opener: str = "") -> Literal:
    return Literal(opener or quote, rf"(?:[^{quote}\\]++|\\.)*+{quote}", spans_lines)


def _raw(opener: str, closer: str) -> Literal:
    return Literal(opener, f".*?{closer}", spans_lines=True)


def _here_document_rest(opener: str) -> str:
    name = re.sub(r"\W", "", opener)
    return rf"^\s*+{name}\b"


_SLASHES = Line("//[/!]*+<?")
_STARS = Block(r"/\*(?:[*!](?!/))?<?", r"\*/")
_NESTED_STARS = _STARS._replace(nests=True)
_HASH = Line("#[#:']*+")
_HASH_AFTER_SPACE = Line(r"#(?<!\S#)#*+")
_DASHES = Line("--++")
_SEMICOLONS = Line(";++")
_MARKUP_COMMENT = Block("<!--", "-->")

_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_LONG_DOUBLE, _LONG_SINGLE = _quoted('"', spans_lines=True), _quoted("'", spans_lines=True)
_TRIPLE_DOUBLE = Literal('"""', r'(?:[^"\\]++|\\.|"(?!""))*+"{3,}', spans_lines=True)
_TRIPLE_SINGLE = Literal("'''", r"(?:[^'\\]++|\\.|'(?!''))*+'{3,}", spans_lines=True)
_RAW_TRIPLE = _raw('"""', '"{3,}')
_DOCSTRING = Block('"""', '"""', is_docstring=True)
# Where a lone apostrophe is a lifetime, a prime or a digit separator.
_CHARACTER = Literal(r"'(?:[^\\']|\\.[^']{0,9})'")
_ESCAPE = Literal(r"\\.")
_REGEX = Literal(
    r"/(?:(?<=[=(,:!&|?;\[{~]/)|(?<=[=(,:!&|?;\[{~>] /)|(?<=return /)|(?<=  /))(?![/*>])",
    r"(?:[^/\\\[]++|\\.|\[(?:[^\]\\]++|\\.)*+\])*+/",
)
_HERE_DOCUMENT = Literal(
    r"""<<(?<!<<<)[-~]?(?:\ ?["'\\][A-Za-z_]\w{0,40}["']?|(?:\ ?[A-Z]|[a-z])\w{1,40}+(?!\)))""",
    _here_document_rest,
    spans_lines=True,
)
_C = (_SLASHES, _STARS, _DOUBLE, _CHARACTER)
_TEMPLATE = _quoted("`", spans_lines=True)
_ADDRESS = Literal("://")  # in the text of JSX
_JAVASCRIPT = (_SLASHES, _STARS, _DOUBLE, _SINGLE, _TEMPLATE, _REGEX, _ADDRESS)
_CSS = (_STARS, _DOUBLE, _SINGLE, Literal(r"url\([^()]*+\)?"))

# Where two tokens start at one place, the earlier wins.
LANGUAGES: dict[str, tuple[Token, ...]] = {
    "c": (Literal(r'R"\w{0,16}\(', lambda opener: rf'.*?\){opener[2:-1]}"', True), *_C),
    "csharp": (_RAW_TRIPLE, Literal(r'@\$?"', r'(?:[^"]++|"")*+"', True), *_C),
    "java": (_TRIPLE_DOUBLE, *_C),
    "kotlin": (_SLASHES, _NESTED_STARS, _RAW_TRIPLE, _DOUBLE, _CHARACTER),
    "dart": (_SLASHES, _STARS, _TRIPLE_DOUBLE, _TRIPLE_SINGLE, _DOUBLE, _SINGLE),
    "go": (_raw("`", "`"), *_C),
    "rust": (
        _SLASHES,
        _NESTED_STARS,
        Literal(r'r(?<![^\Wbc]r)#{0,16}"', lambda opener: f'.*?"{opener[1:-1]}', True),
        _LONG_DOUBLE,
        _CHARACTER,
    ),
    "zig": (_SLASHES, Literal(r"\\\\.*"), _DOUBLE, _CHARACTER),
    "javascript": _JAVASCRIPT,
    "vue": (_MARKUP_COMMENT, *_JAVASCRIPT),
    "json": (_SLASHES, _STARS, _DOUBLE, _SINGLE),
    "css": _CSS,
    "scss": (_SLASHES, *_CSS),
    "php": (
        _SLASHES,
        _STARS,
        Line(r"#(?<!\S#)(?!\[)"),
        Literal(r"""<<<\ ?["']?\w{1,40}["']?""", _here_document_rest, True),
        _DOUBLE,
        _SINGLE,
    ),
    "python": (
        _HASH,
        _DOCSTRING,
        Block("'''", "'''", is_docstring=True),
        _DOUBLE,
        _SINGLE,
    ),
    "ruby": (
        Line("#(?!{)#*+"),
        Block("=(?<!.=)begin", "^=end"),
        Literal(r"""\$["'#]"""),
        _HERE_DOCUMENT,
        _DOUBLE,
        _SINGLE,
        _REGEX,
    ),
    "perl": (
        _HASH_AFTER_SPACE,
        _raw("=(?<!.=)[a-z]", "^=cut"),
        _HERE_DOCUMENT,
        _DOUBLE,
        _SINGLE,
    ),
    "shell": (_HASH_AFTER_SPACE, _ESCAPE, _HERE_DOCUMENT, _LONG_DOUBLE, _raw("'", "'")),
    "powershell": (
        Block("<#", "#>"),
        _HASH_AFTER_SPACE,
        _raw("@[\"']$", "^[\"']@"),
        Literal('"', '(?:[^"`]++|`.)*+"'),
        Literal("'", "[^']*+'"),
    ),
    "r": (_HASH, _LONG_DOUBLE, _LONG_SINGLE),
    "julia": (Block("#=", "=#", nests=True), _HASH, _DOCSTRING, _DOUBLE, _CHARACTER),
    "elixir": (
        _HASH,
        Block(r'@(?:module|type)?doc (?:~S)?"""', '"""'),
        _TRIPLE_DOUBLE,
        _DOUBLE,
        _SINGLE,
    ),
    "erlang": (Line("%++"), Literal(r"\$."), _DOUBLE, _SINGLE),
    "matlab": (
        Block(r"%\{\s*+$", r"%\}"),
        Line("%++"),
        _DOUBLE,
        _quoted("'", opener=r"'(?<![\w)\]}.']')"),
    ),
    "lua": (
        Block(r"--\[=*+\[", r"\]=*+\]"),
        _DASHES,
        Literal(r"\[={0,16}\[", lambda opener: rf".*?\]{opener[1:-1]}\]", True),
        _DOUBLE,
        _SINGLE,
    ),
    "sql": (_DASHES, _STARS, _raw("'", "'"), Literal('"', '[^"]*+"')),
    "haskell": (
        Line(r"--(?<!---)-*+(?![!#$%&*+./<=>?@\\^|~:])(?: [|^])?"),
        Block(r"\{-(?!#)\|?", r"-\}", nests=True),
        _DOUBLE,
        _CHARACTER,
    ),
    "ocaml": (Block(r"\(\*(?!\))(?:\*(?!\)))?", r"\*\)", nests=True), _LONG_DOUBLE, _CHARACTER),
    "fsharp": (
        _SLASHES,
        Block(r"\(\*(?!\))", r"\*\)", nests=True),
        _RAW_TRIPLE,
        _DOUBLE,
        _CHARACTER,
    ),
    "lisp": (_SEMICOLONS, Block(r"#\|", r"\|#", nests=True), _ESCAPE, _LONG_DOUBLE),
    "fortran": (Line("![!<>]*+"), Literal('"', '[^"]*+"'), Literal("'", "[^']*+'")),
    "basic": (Line("'++"), Literal('"', '[^"]*+"')),
    "vim": (Line(r'^\s*+"'),),
    "terraform": (_HASH, _SLASHES, _STARS, _HERE_DOCUMENT, _DOUBLE),
    "nix": (_HASH, _STARS, _raw("''", "''(?![$'])"), _LONG_DOUBLE),
    "toml": (_HASH, _TRIPLE_DOUBLE, _raw("'''", "'''"), _DOUBLE, Literal("'", "[^']*+'")),
    # In these a quote opens a string only at the start of a value: `title: it's here`.
    "yaml": (
        _HASH_AFTER_SPACE,
        _quoted('"', opener=r'"(?<![^\s\[{,=]")'),
        Literal(r"'(?<![^\s\[{,=]')", "(?:[^']++|'')*+'"),
    ),
    "ini": (Line(r"^\s*+[#;]++"),),
    "xml": (_MARKUP_COMMENT, _raw(r"<!\[CDATA\[", r"\]\]>")),
    "data": (),
}
