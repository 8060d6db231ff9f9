"""Which kind of file an editor's language id or a file's name stands for."""

# File type: (language ids of VS Code and Neovim, suffixes and whole names), all in lower case.
_TYPES = {
    "text": ("plaintext text", ".txt .text readme"),
    "markdown": (
        "markdown quarto rmd pandoc myst skill prompt instructions chatagent",
        ".md .markdown .mdown .mkd .mkdn .mdwn .qmd .rmd",
    ),
    "mdx": ("mdx markdown.mdx", ".mdx"),
    "restructuredtext": ("restructuredtext rst", ".rst .rest"),
    "latex": ("latex tex plaintex context rsweave sweave rnoweb", ".tex .ltx .latex .rnw"),
    "typst": ("typst", ".typ"),
    "org": ("org", ".org"),
    "asciidoc": ("asciidoc asciidoctor", ".adoc .asciidoc"),
    "commit": (
        "gitcommit git-commit scminput jjdescription jj-commit",
        "commit_editmsg merge_msg squash_msg tag_editmsg .jjdescription",
    ),
    "mail": ("mail email", ".eml .mbox"),
    "html": ("html xhtml htmldjango", ".html .htm .xhtml"),
    "c": (
        """c cpp objective-c objective-cpp objc objcpp cuda cuda-cpp proto proto3 glsl hlsl
        solidity verilog systemverilog""",
        ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .proto .glsl .hlsl .sol .sv",
    ),
    "csharp": ("csharp cs", ".cs"),
    "java": ("java", ".java"),
    "kotlin": ("kotlin scala swift", ".kt .kts .scala .swift"),
    "dart": ("dart groovy", ".dart .groovy .gradle jenkinsfile"),
    "go": ("go gomod", ".go go.mod"),
    "rust": ("rust", ".rs"),
    "zig": ("zig", ".zig"),
    "javascript": (
        "javascript javascriptreact typescript typescriptreact",
        ".js .mjs .cjs .jsx .ts .mts .cts .tsx",
    ),
    "vue": ("vue svelte astro", ".vue .svelte .astro"),
    "json": ("json jsonc json5 jsonl", ".json .jsonc .json5 .jsonl .ndjson .ipynb"),
    "css": ("css", ".css"),
    "scss": ("scss sass less", ".scss .sass .less"),
    "php": ("php", ".php"),
    "python": ("python cython pyrex starlark bzl graphql", ".py .pyi .pyw .pyx .bzl .graphql"),
    "ruby": ("ruby crystal", ".rb .rake .gemspec .cr gemfile rakefile"),
    "perl": ("perl", ".pl .pm"),
    "shell": ("shellscript sh bash zsh fish", ".sh .bash .zsh .fish .bashrc .zshrc .profile"),
    "powershell": ("powershell ps1", ".ps1 .psm1"),
    "r": ("r", ".r"),
    "julia": ("julia", ".jl"),
    "elixir": ("elixir", ".ex .exs"),
    "erlang": ("erlang", ".erl .hrl"),
    "matlab": ("matlab octave", ""),
    "lua": ("lua luau", ".lua"),
    "sql": ("sql mysql plsql", ".sql"),
    "haskell": ("haskell elm purescript", ".hs .elm .purs"),
    "ocaml": ("ocaml", ".ml .mli"),
    "fsharp": ("fsharp", ".fs .fsx"),
    "lisp": ("lisp clojure scheme racket fennel", ".lisp .el .clj .cljs .scm .rkt .fnl"),
    "fortran": ("fortran", ".f90 .f95"),
    "basic": ("vb", ".vb .vbs"),
    "vim": ("vim viml", ".vim .vimrc"),
    "terraform": ("terraform hcl", ".tf .tfvars .hcl"),
    "nix": ("nix", ".nix"),
    "toml": ("toml", ".toml"),
    "yaml": (
        """yaml dockercompose github-actions-workflow dotenv env dockerfile makefile make cmake
        requirements pip-requirements""",
        """.yaml .yml .env .envrc dockerfile makefile .mk .cmake cmakelists.txt
        requirements.txt constraints.txt robots.txt""",
    ),
    "ini": (
        """ini dosini properties jproperties conf cfg editorconfig gitconfig ignore gitignore
        sshconfig""",
        ".ini .cfg .conf .properties .editorconfig .gitconfig .gitignore .npmrc .netrc",
    ),
    "xml": ("xml xsl svg", ".xml .xsl .xsd .svg .plist"),
    "data": (
        "csv tsv log diff bibtex bib pem git-rebase gitrebase",
        ".csv .tsv .tab .psv .log .diff .patch .bib .lock .pem .key",
    ),
}
# Every other type is a language in `code.comment_styles`.
SCANNERS = {
    "markdown": ("markup.markdown", "Markdown"),
    "mdx": ("markup.markdown", "Mdx"),
    "restructuredtext": ("markup.restructuredtext", "RestructuredText"),
    "latex": ("markup.latex", "Latex"),
    "typst": ("markup.typst", "Typst"),
    "org": ("markup.org", "Org"),
    "asciidoc": ("markup.asciidoc", "AsciiDoc"),
    "commit": ("messages.commit", "Commit"),
    "mail": ("messages.mail", "Mail"),
    "html": ("markup.html", "Html"),
}
# HTML in a folder is mostly generated from the prose beside it.
PROSE = frozenset({"text", *SCANNERS} - {"html"})

_BY_LANGUAGE = {name: kind for kind, (names, _) in _TYPES.items() for name in names.split()}
LANGUAGE_IDS = tuple(_BY_LANGUAGE)
_BY_NAME = {name: kind for kind, (_, names) in _TYPES.items() for name in names.split()}


def for_language(language_id: str) -> str | None:
    # Neovim joins file types with dots, as in `yaml.ansible`.
    name = language_id.lower()
    return _BY_LANGUAGE.get(name) or _BY_LANGUAGE.get(name.partition(".")[0])


def for_path(path: str) -> str | None:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    if name.startswith(".env."):
        name = ".env"
    elif name.startswith(("requirements-", "requirements_")) and name.endswith(".txt"):
        name = "requirements.txt"
    name = name.replace(".rst.txt", ".rst")  # as Sphinx publishes its sources
    _, dot, suffix = name.rpartition(".")
    return _BY_NAME.get(name) or _BY_NAME.get(dot + suffix)
