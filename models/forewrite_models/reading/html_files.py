"""Reads the text that a web page shows, without its code and its navigation."""

from collections.abc import Iterator
from html.parser import HTMLParser

from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions
from forewrite_models.text.tokens import OPAQUE

_BLOCKS = frozenset(
    """address article aside blockquote body button caption dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section select
    summary table td textarea th tr ul""".split()  # noqa: SIM905
)
_NOT_PROSE = frozenset(
    "script style title template noscript nav pre svg select textarea iframe".split()  # noqa: SIM905
)
_CODE = frozenset({"code", "kbd", "samp", "tt", "var", "math"})
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
# Their end tags may be left out, so where they stop is not known here.
_OPEN_ENDED = frozenset({"p", "li", "dd", "dt", "td", "th", "tr", "option", "body", "html"})


def read_html(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    yield Excerpt(html_text(file.whole_text(options.encoding)))


def html_text(html: str, is_mail: bool = False) -> str:
    """A paragraph on each line, and a blank line after it. Mail is without what it quotes."""
    page = _Page(is_mail)
    # Python's parser refuses a marked section that it does not know; browsers see a comment.
    page.feed(html.replace("<![CDATA[", "<!--").replace("]]>", "-->").replace("<![", "<!-["))
    page.close()
    page.end_paragraph()
    return "".join(f"{paragraph}\n\n" for paragraph in page.paragraphs)


class _Page(HTMLParser):
    def __init__(self, is_mail: bool) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._is_mail = is_mail
        self._pieces: list[str] = []
        self._left_out, self._depth = "", 0  # the element being passed over, and its nesting
        self._after_break = False

    def end_paragraph(self) -> None:
        if (paragraph := " ".join("".join(self._pieces).split())).strip(f" {OPAQUE}"):
            self.paragraphs.append(paragraph)
        self._pieces.clear()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag == self._left_out
            return
        if tag in _BLOCKS or (tag == "br" and self._after_break):
            self.end_paragraph()
        elif tag == "br":
            self._pieces.append(" ")
            self._after_break = True
        elif tag in _CODE:
            self._pieces.append(OPAQUE)
        if self._is_left_out(tag, dict(attrs)):
            self._left_out, self._depth = tag, 1

    def handle_endtag(self, tag: str) -> None:
        if self._depth:
            self._depth -= tag == self._left_out
        elif tag in _BLOCKS:
            self.end_paragraph()

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self._pieces.append(data)
            self._after_break &= data.isspace()

    def _is_left_out(self, tag: str, attributes: dict[str, str | None]) -> bool:
        if tag in _VOID or tag in _OPEN_ENDED:
            return False
        if self._is_mail:
            classes = attributes.get("class") or ""
            if tag == "blockquote" or "_quote" in classes or "signature" in classes:
                return True
            if tag == "pre":  # where mail programs put plain text
                return False
        return tag in _NOT_PROSE or tag in _CODE or "hidden" in attributes
