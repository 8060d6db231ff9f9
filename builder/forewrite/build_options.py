"""The keywords of `forewrite.build`, for editors and type checkers."""

from collections.abc import Sequence
from os import PathLike
from typing import TypedDict

_Path = str | PathLike[str]


class BuildOptions(TypedDict, total=False):
    """docs/building.md explains each. A size is a number of bytes, or text such as "20MB"."""

    encoding: str
    wrapped: bool
    column: str | int
    all: bool
    line_length: str
    drop_duplicates: bool
    sample: float
    holdout: float
    seed: int
    expand_contractions: bool
    profanity: _Path
    stopwords: _Path
    dictionary: _Path | Sequence[_Path]
    list_column: str | int
    placeholders: bool
    order: int
    min_count: int | Sequence[int]
    max_words: int
    max_size: int | str
    language: str
    jobs: int
    memory: int | str
    work_dir: _Path
    scheduler: str
