"""The files that tasks pass on: named flat arrays, any slice of which can be read alone.

A memory map would count against the memory cap, and `.npz` can only be read whole.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from forewrite_builder.tasks.arrow_strings import Strings


def save_arrays(path: Path, facts: object = None, /, **arrays: NDArray[Any]) -> None:
    """`facts` is anything that JSON can hold."""
    with path.open("wb") as file:
        file.writelines(_parts(facts, arrays))


def array_bytes(facts: object = None, /, **arrays: NDArray[Any]) -> bytes:
    """What `save_arrays` would write."""
    return b"".join(_parts(facts, arrays))


def _parts(facts: object, arrays: dict[str, NDArray[Any]]) -> Iterator[bytes | memoryview]:
    layout, offset = {}, 0
    for name, array in arrays.items():
        layout[name] = (array.dtype.str, offset, array.size)
        offset += array.nbytes
    yield json.dumps([layout, facts]).encode() + b"\n"
    yield from (np.ascontiguousarray(array).data for array in arrays.values())


def string_arrays(name: str, strings: Strings) -> dict[str, NDArray[Any]]:
    """What to save so that `ArrayFile.strings(name)` gives the strings back."""
    _, offsets, text = strings.buffers()
    return {
        name: np.frombuffer(text, np.uint8),
        f"{name}_offsets": np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset),
    }


class ArrayFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._layout, self.facts = json.loads(file.readline())
            self._start = file.tell()

    def size(self, name: str) -> int:
        return int(self._layout[name][2])

    def dtype(self, name: str) -> str:
        return str(self._layout[name][0])

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        dtype, _, size = self._layout[name]
        array = np.empty((size if stop is None else stop) - start, dtype)
        self.read_into(array, name, start)
        return array

    def read_into(self, array: NDArray[Any], name: str, start: int) -> None:
        if not array.size:
            return
        with self._path.open("rb") as file:
            file.seek(self._start + self._layout[name][1] + int(start) * array.itemsize)
            if file.readinto(array.data) != array.nbytes:
                self._path.unlink()
                raise OSError(f"{self._path} was cut short, and is now removed; run again")

    def strings(self, name: str, start: int = 0, stop: int | None = None) -> Strings:
        offsets = self.read(f"{name}_offsets", start, None if stop is None else stop + 1)
        text = self.read(name, offsets[0], offsets[-1])
        buffers = pa.py_buffer(offsets - offsets[0]), pa.py_buffer(text)
        return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)
