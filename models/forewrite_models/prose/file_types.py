"""Which kind of file an editor's language id or a file's name stands for."""

# File type: (language ids of VS Code and Neovim, name endings). An ending with no dot in front
# is a whole name.
_TYPES = {
    "text": ("plaintext text", ".txt .text"),
    "markdown": (
        "markdown quarto rmd pandoc",
        ".md .markdown .mdown .mkd .mkdn .mdwn .qmd .rmd",
    ),
    "mdx": ("mdx", ".mdx"),
}
SCANNERS = {
    "markdown": ("markdown", "Markdown"),
    "mdx": ("markdown", "Mdx"),
}
PROSE = frozenset({"text", "markdown", "mdx"})

_BY_LANGUAGE = {name: kind for kind, (names, _) in _TYPES.items() for name in names.split()}
_BY_ENDING = {name: kind for kind, (_, names) in _TYPES.items() for name in names.split()}


def for_language(language_id: str) -> str | None:
    return _BY_LANGUAGE.get(language_id.lower())


def for_path(path: str) -> str | None:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    return _BY_ENDING.get(name) or _BY_ENDING.get(name[name.rfind(".") :])
