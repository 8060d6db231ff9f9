"""A file that is being edited counts as it stands in the editor, less what is being typed."""

from collections.abc import Sequence
from typing import NamedTuple

from forewrite_models.discovery.secret_passages import hide_lines

# A longer file is left out of the index while it is edited, as each change means reading it all.
MAX_DRAFT_CHARACTERS = 1_000_000


class Draft(NamedTuple):
    text: str
    words: int  # a hash, which stays the same while the writer types on in lines that are left out

    @property
    def size(self) -> int:
        return len(self.text)


def make_draft(lines: Sequence[str], left_out: bytes) -> Draft:
    """`left_out` is by line."""
    if sum(map(len, lines)) > MAX_DRAFT_CHARACTERS:
        lines, left_out = [], b""
    kept = hide_lines(lines, left_out)
    return Draft("\n".join(kept), hash(tuple(line for line in kept if any(map(str.isalpha, line)))))
