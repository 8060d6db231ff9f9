"""One pass over a line of nesting markup, which writes its mask from left to right."""

from forewrite_models.prose.inline import OpenSpan, cover, span_end


class LineMask:
    def __init__(self, text: str, span: OpenSpan) -> None:
        self.text = text
        self.done = 0
        self.pieces: list[str] = []
        self.span = span

    def _cover(self, end: int, fill: str) -> None:
        self.pieces.append(cover(end - self.done, fill))
        self.done = end

    def _finish_span(self, fill: str, pattern: str) -> None:
        end, still_open = span_end(self.text, self.done, fill, pattern)
        self._cover(end, fill)
        if not still_open:
            self.span = None
