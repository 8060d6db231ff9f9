"""Markdown within a line: code, maths, links, emphasis and the common extensions."""

from forewrite_models.prose import tags
from forewrite_models.prose.inline import (
    ADDRESS,
    CODE_SPAN,
    EMPHASIS,
    ESCAPES,
    KEEP,
    SPACE,
    Inline,
    Rule,
    code_span_rest,
)
from forewrite_models.text.tokens import BREAK, OPAQUE

_LINKS = (
    Rule(r"\]\(", SPACE, r"(?:[^()\\]++|\\.|\([^()]*+\)|\()*+\)"),
    Rule(r"\]\[|\[\^|\[!(?=[A-Za-z])", SPACE, r"[^\]]*+\]"),
    Rule(r"\[-?@", OPAQUE, r"[^\]]*+(?=\])"),
    Rule(r"!?\[\[", OPAQUE, r".*?\](?=\])"),
    Rule(r"\]\{", SPACE, r"[^}]*+\}"),
    Rule(r"!\[", BREAK),
    Rule(r"[\[\]]", SPACE),
)
DISPLAY_MATHS_REST = r".*?\$\$"
_MATHS = (
    Rule(r"\$\$", OPAQUE, DISPLAY_MATHS_REST),
    # Pandoc's rule: no space inside either dollar, and no digit after the second.
    Rule(r"\$(?=\S)(?:[^$\\`]++|\\[^$])*+(?<=\S)\$(?!\d)", OPAQUE),
    # Unclosed, it is maths unless it looks like a price or a variable of the shell.
    Rule(r"\$(?:[A-Z_]{2,}+|[A-Za-z]\w{2,}+(?![({^]))", KEEP),
    Rule(
        r"(?<!\w)\$(?=[A-Za-z\\(\[|]|-[A-Za-z\\]|[\d.]++(?:[a-z]?[\^_\\]|[a-z]? [=+<>] ))",
        OPAQUE,
        r"(?:[^$\\]++|\\.)*+\$",
    ),
    Rule(r"\$\{", OPAQUE, r"[^}]*+\}\$?"),
    Rule(r"\\\(", OPAQUE, r".*?\\\)"),
    Rule(r"\\\[(?=[\s\\]|$)", OPAQUE, r".*?\\\]"),
)
_RULES = (
    CODE_SPAN,
    ADDRESS,
    *_MATHS,
    *ESCAPES,
    *EMPHASIS,
    *_LINKS,
    *tags.HTML,
    *tags.TEMPLATES,
    Rule(r"\{[\w:-]++\}`++", OPAQUE, code_span_rest),  # a MyST role
    Rule(r"\{(?:[#.:=]|\w++=)", SPACE, r"[^}]*+\}"),  # attributes
    Rule(r"(?<![\w:]):[a-z+][\w+-]*+(?::|$)", SPACE),  # an emoji's name
    Rule(r"\|", BREAK),
)
_TRIGGERS = "`:$\\*~_[]!<&{|"

MARKDOWN = Inline(_TRIGGERS, _RULES)


def with_expressions() -> Inline:
    """MDX, where braces hold JavaScript."""
    expression = Rule(r"\{", OPAQUE, r"(?:[^{}]++|\{[^{}]*+\}|\{)*+\}")
    return Inline(_TRIGGERS, (expression, *_RULES))
