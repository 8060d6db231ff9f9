"""The prose of a file according to each format's own parser.

Code, maths, targets, keys, comments and metadata are not prose; titles, captions, cells, notes and
the text of links are. Each function raises ValueError for a file that its parser refuses.
"""

import json
import re
import subprocess
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

_NOT_PROSE = "code, pre, script, style, kbd, samp, tt, var, svg, .math, .stemblock"
_INLINE = {"a", "b", "del", "em", "i", "mark", "s", "span", "strong", "u"}
_SPHINX_PROSE = "seealso glossary todo tabs tab versionadded versionchanged deprecated"
_SPHINX_DESCRIPTIONS = "data py:data attribute class function method"


def _run(*command, text):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise ValueError(done.stderr.strip().partition("\n")[0])
    return done.stdout


def _html_prose(html, not_prose=_NOT_PROSE):
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(not_prose)):
        node.replace_with(" ")
    for node in tree.css("body *"):
        if node.tag not in _INLINE:
            node.insert_before(" ")
            node.insert_after(" ")
    for image in tree.css("p img[alt]:not(.image img)"):
        image.insert_after(f"{image.attributes['alt']} ")
    return tree.body.text()


def markdown(text):
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)
    return _html_prose(parser.render(text))


def restructuredtext(text):
    from docutils import core, nodes
    from docutils.parsers.rst import directives, roles
    from docutils.parsers.rst.directives.admonitions import Note

    # Sphinx's additions, without which docutils drops the text around them.
    class Description(Note):
        def run(self):
            self.content = self.content[1:]  # a name, a signature or a version
            return super().run() if self.content else []

    for name in _SPHINX_PROSE.split():
        directives.register_directive(name, Note)
    for name in _SPHINX_DESCRIPTIONS.split():
        directives.register_directive(name, Description)
    for name in set(re.findall(r":([\w:-]+):`", text)):
        roles.register_generic_role(name, nodes.literal)
    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
    tree = core.publish_doctree(text, settings_overrides=settings | {"docinfo_xform": False})
    hidden = (
        nodes.FixedTextElement | nodes.literal | nodes.math | nodes.title_reference | nodes.label
        | nodes.system_message | nodes.substitution_definition | nodes.field_name
        | nodes.citation_reference
    )  # fmt: skip

    def prose(node):
        if isinstance(node, nodes.Text):
            return node.astext()
        if isinstance(node, hidden) or "contents" in node["classes"]:
            return " "
        inside = "".join(map(prose, node.children))
        return inside if isinstance(node, nodes.Inline) else f" {inside} "

    return prose(tree)


def asciidoc(text):
    # Labels that Asciidoctor would add are turned off. Attributes are not the writer's prose.
    unset = [f"{name}-caption!" for name in ("figure", "table", "example", "appendix")]
    options = [
        f"--attribute={name}"
        for name in (*unset, "showtitle", "toc!", "experimental", "sectnums!", "sectlinks!")
    ]
    text = re.sub(r"(?m)^include::.*", "", text)
    text = text.replace("[partintro]", "")  # dropped unless the whole book is read
    html = _run("asciidoctor", "-e", "-S", "secure", *options, "-o", "-", "-", text=text)
    html = re.sub(r'<a href="#([^"]*)">\[\1\]</a>|\{[\w-]+\}', " ", html)
    tree = LexborHTMLParser(html)
    # A cross reference with no text of its own is given its target's.
    for link in tree.css("a[href^='#']"):
        if not re.search(rf"{re.escape(link.attributes['href'][1:])}(?:,|\[[^\]])", text):
            link.replace_with(" ")
    return _html_prose(tree.html, f"{_NOT_PROSE}, td.icon, .menuseq, .menuref, .button, .bare")


def _pandoc(text, reader):
    document = json.loads(_run("pandoc", "--sandbox", "-f", reader, "-t", "json", text=text))

    def prose(node):
        if isinstance(node, list):
            return "".join(map(prose, node))
        if not isinstance(node, dict):
            return ""
        kind, content = node.get("t"), node.get("c")
        if kind == "Str":
            return content
        if kind == "Span" and {"todo", "done", "tag"} & set(content[0][1]):
            return " "
        if kind == "Link":
            label, keys = prose(content[1]), dict(content[0][2])
            is_bare = "reference" in keys or label in (content[2][0], f"file:{content[2][0]}")
            return " " if is_bare else label
        if kind in ("Cite", "Image"):
            return " "
        is_inline = kind in ("Emph", "Strong", "Underline", "Strikeout", "SmallCaps", "Span")
        return prose(content) if is_inline else f" {prose(content)} "

    titles = [document["meta"].get(key) for key in ("title", "subtitle", "description", "abstract")]
    return prose([titles, document["blocks"]])


def org(text):
    # What is left out of an export is still prose to the one who writes it.
    text = re.sub(r"(?im):noexport:|:archive:|^#\+(?:options|include|setupfile):.*", "", text)
    text = re.sub(r"(?m)^(\*+ )COMMENT ", r"\1", text)
    return _pandoc("#+options: ^:nil H:99 d:t\n" + text, "org")


def latex(text):
    return _pandoc(text, "latex-latex_macros")


def typst(text):
    """From the tree of typst-syntax, which typstyle prints without running the document."""
    script = """const {parse} = await import(require.resolve("@typstyle/typstyle-wasm-bundler"));
        console.log(parse(require("fs").readFileSync(0, "utf8")))"""
    tree = _run(
        "node", "--experimental-wasm-modules", "-e", f"(async () => {{{script}}})()", text=text
    )
    pieces = []
    for kind, leaf in re.findall(r'(?m)^ *(\w+): (?:"(.*)",?$)?', tree):
        if kind == "RawDelim":
            pieces.append("\0")
        elif kind in ("Text", "SmartQuote", "Shorthand"):
            pieces.append(re.sub(r"\\u\{\w+\}|\\[nt]", " ", leaf).replace("\\", ""))
        elif leaf and kind not in ("Star", "Underscore"):
            pieces.append(" ")
    return " ".join("".join(pieces).split("\0")[::2])


PARSERS = {
    ".md": markdown,
    ".rst": restructuredtext,
    ".tex": latex,
    ".typ": typst,
    ".org": org,
    ".adoc": asciidoc,
    ".asciidoc": asciidoc,
}


def prose_of(file: Path):
    return PARSERS[file.suffix](file.read_text(encoding="utf-8"))
