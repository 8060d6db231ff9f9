"""Many short strings as Arrow arrays, with no Python object for each."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Strings: TypeAlias = Any  # a pyarrow.StringArray


def cut_after(text: bytes, is_last: NDArray[np.bool_]) -> Strings:
    """The pieces of `text` that end at the marked bytes, without copying it."""
    ends = np.flatnonzero(is_last)
    offsets = np.zeros(len(ends) + 1, np.int32)
    np.add(ends, 1, out=offsets[1:], casting="unsafe")
    return pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(text))


def split_lines(text: bytes) -> Strings:
    """The lines that are not blank, trimmed."""
    lines = pc.utf8_trim_whitespace(cut_after(text, np.frombuffer(text, np.uint8) == ord("\n")))
    return lines.filter(pc.greater(pc.binary_length(lines), 0))


def join_lines(lines: Strings) -> bytes:
    return concatenated(lines, "\n") + b"\n" if len(lines) else b""


def concatenated(strings: Strings, separator: str = "") -> bytes:
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(strings)], strings), separator)
    return bytes(joined[0].as_buffer())


def lengths(strings: Strings) -> NDArray[np.int32]:
    """In characters."""
    return np.asarray(pc.utf8_length(strings))
