"""Many short strings as Arrow arrays, with no Python object for each."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forewrite_models.text.tokens import fold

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


def folded(tokens: Strings) -> Strings:
    is_foreign = pc.invert(pc.string_is_ascii(tokens))
    foreign = pa.array(
        [fold(token) for token in tokens.filter(is_foreign).to_pylist()], pa.string()
    )
    return pc.replace_with_mask(pc.ascii_lower(tokens), is_foreign, foreign)


def hashes(strings: Strings) -> NDArray[np.uint32]:
    """A weak hash of each string, none of which may be empty. Anagrams share one."""
    sizes = np.asarray(pc.binary_length(strings))
    scrambled = np.random.RandomState(0).randint(1 << 32, size=256, dtype=np.uint32)
    text = np.frombuffer(concatenated(strings), np.uint8)
    return np.add.reduceat(scrambled.take(text), sizes.cumsum() - sizes, dtype=np.uint32)


def lengths(strings: Strings) -> NDArray[np.int32]:
    """In characters."""
    return np.asarray(pc.utf8_length(strings))
