"""Inline rules for HTML and template tags, which turn up in Markdown and in comments alike."""

from forewrite_models.prose.inline import ENTITIES, SPACE, Rule
from forewrite_models.text.tokens import BREAK, OPAQUE

_NAME_END = r"(?=[\s/>]|$)"
_TAG_REST = r"""(?:[^>=]++|="[^"]*+"|='[^']*+'|=\{[^{}]*+\}|=)*+>"""
_BLOCKS = (
    "address|article|aside|blockquote|body|button|caption|d[dlt]|details|div|figcaption|figure"
    "|footer|h[1-6r]|header|label|li|main|nav|[ou]l|option|p|para|param|remarks|returns|section"
    "|summary|t[dhr]|table|title"
)


def element_rest(opener: str) -> str:
    return f"(?i).*?</{opener[1:].lower()}>"


# Elements whose contents are not prose, and may hold blank lines.
RAW_ELEMENT = rf"<(?i:script|style|pre|textarea|svg){_NAME_END}"

HTML = (
    Rule("<!--", SPACE, ".*?-->"),
    Rule(RAW_ELEMENT, BREAK, element_rest),
    Rule(rf"<(?i:code|kbd|samp|tt|var|math|c){_NAME_END}", OPAQUE, element_rest),
    Rule(rf"</?(?i:{_BLOCKS}){_NAME_END}", BREAK, _TAG_REST),
    Rule(rf"</?[A-Za-z][\w.-]*+{_NAME_END}|<[?!][A-Za-z\[]", SPACE, _TAG_REST),
    *ENTITIES,
)
TEMPLATES = (
    Rule(r"\{\{[<%]", SPACE, r".*?\}\}"),
    Rule(r"\{\{", OPAQUE, r".*?\}\}+"),
    Rule(r"\{%", SPACE, r".*?%\}"),
    Rule("<%", OPAQUE, ".*?%>"),
)
