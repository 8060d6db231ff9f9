"""HTML: the text between the tags."""

from forewrite_models.prose import tags
from forewrite_models.prose.inline import Inline, OpenSpan


class Html:
    start: OpenSpan = None
    _inline = Inline("<&{", (*tags.HTML, *tags.TEMPLATES))

    def scan(self, line: str, state: OpenSpan, /) -> tuple[str, OpenSpan]:
        return self._inline.mask(line, state)
