"""Reads the Markdown cells of a Jupyter notebook."""

import json
from collections.abc import Iterator

from forewrite_models.reading import input_file
from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions


def read_notebook(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    text = file.whole_text("utf-8", input_file.MAX_PACKAGE_BYTES)
    try:
        cells = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise file.unreadable("it is damaged, or not a notebook of format 4") from error
    yield from (Excerpt(source, "cell.md") for source in sources)
