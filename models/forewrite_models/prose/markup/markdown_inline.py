"""Markdown within a line: code, maths, links, emphasis and the common extensions."""

from forewrite_models.prose import tags
from forewrite_models.prose.inline import (
    ADDRESS,
    CODE_SPAN,
    EMPHASIS,
    ESCAPES,
    KEEP,
    MATHS,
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
    Rule(r"\[\[[^\[\]|]++\|", SPACE),  # a wiki link's target, before its text
    Rule(r"!?\[\[", OPAQUE, r".*?\](?=\])"),
    Rule(r"\]\{", SPACE, r"[^}]*+\}"),
    Rule(r"!\[", BREAK),
    Rule(r"[\[\]]", SPACE),
)
_RULES = (
    CODE_SPAN,
    ADDRESS,
    *MATHS,
    *ESCAPES,
    *EMPHASIS,
    *_LINKS,
    Rule(r"<[A-Za-z]\w*+(?:,? \w++){2}(?![=-])[^<>]*+(?!>)", KEEP),  # `a<b and so on` is no tag
    *tags.HTML,
    *tags.TEMPLATES,
    Rule(r"\{[\w:-]++\}`++", OPAQUE, code_span_rest),  # a MyST role
    Rule(r"\{(?:[#.:=]|\w++=)", SPACE, r"[^}]*+\}"),  # attributes
    Rule(r"(?<![\w:]):[a-z+][\w+-]*+(?::|$)", SPACE),  # an emoji's name
    Rule(r"(?<![\w/.+-])[@#][^\W\d]\w*+(?:[-:./]\w++)*+", OPAQUE),  # a key, a handle or a tag
    Rule(r"(?<!\S)\^[\w-]++\s*+$", SPACE),  # a block's id
    Rule(r"\|", BREAK),
)
_TRIGGERS = "`:$\\*~_[]!<&{|@#^"

MARKDOWN = Inline(_TRIGGERS, _RULES)


def with_expressions() -> Inline:
    """MDX, where braces hold JavaScript."""
    expression = Rule(r"\{", OPAQUE, r"(?:[^{}]++|\{[^{}]*+\}|\{)*+\}")
    return Inline(_TRIGGERS, (expression, *_RULES))
