"""The model file's layout, shared by the reader and the writer; see docs/model-format.md."""

import numpy as np

APPLICATION_ID = int.from_bytes(b"FWRT")
FORMAT_VERSION = 1
MAX_ORDER = 5
MAX_WORDS = 1 << 24
MAX_COUNT = (1 << 32) - 1
# Discounts need to know how many n-grams have each count below this.
COMMON_COUNT = 7

# A context's continuations are cut into pages, as SQL reads a long blob again for each entry.
PAGE_ENTRIES = 1024
WORD_BYTES = 3
# By the width of a count. `word` overlaps the count's first byte, as numpy has no 3-byte integer.
ENTRY_TYPES = {
    width: np.dtype(
        {
            "names": ["word", "count", "adjusted"],
            "formats": ["<u4", f"<u{width}", f"<u{width}"],
            "offsets": [0, WORD_BYTES, WORD_BYTES + width],
            "itemsize": WORD_BYTES + 2 * width,
        }
    )
    for width in (1, 2, 4)
}


def pages_per_context(words: int) -> int:
    """A context's pages have the keys `(parent id * words + first word) * pages + page`."""
    return -(-words // PAGE_ENTRIES)


def tables(order: int) -> dict[str, str]:
    """Each table's definition, by name. `contexts2` holds the contexts of two words."""
    columns = {
        "info": "key TEXT PRIMARY KEY, value TEXT",
        "words": "id INTEGER PRIMARY KEY, word TEXT UNIQUE, form TEXT, capitals INTEGER",
    }
    for length in range(order):
        columns[f"contexts{length}"] = (
            "key INTEGER PRIMARY KEY, id INTEGER, width INTEGER, entries BLOB"
        )
    return {name: f"CREATE TABLE {name} ({text})" for name, text in columns.items()}


def ngrams_view(order: int, words: int) -> str:
    """The query behind `ngrams(n, context, word, count)`, in SQL that needs no extension."""
    contexts = "\n  UNION ALL ".join(_contexts_as_text(length, words) for length in range(order))
    counts = " ".join(f"WHEN {width} THEN {_integer(WORD_BYTES, width)}" for width in ENTRY_TYPES)
    # `words` doubles as a table of the numbers 0, 1, 2, ... that count a page's entries.
    return f"""SELECT n, context, replace(next.word, '<s>', '</s>') AS word,
  CASE width {counts} END AS count
FROM ({contexts})
CROSS JOIN words AS entry ON entry.id < length(entries) / ({WORD_BYTES} + 2 * width)
CROSS JOIN words AS next ON next.id = {_integer(0, WORD_BYTES)}
WHERE next.word <> '<unk>'"""


def _contexts_as_text(length: int, words: int) -> str:
    if not length:
        return "SELECT 1 AS n, '' AS context, width, entries FROM contexts0"
    pages = pages_per_context(words)
    joins = "contexts1 AS c1"
    for back in range(1, length + 1):
        if back > 1:
            start = f"c{back - 1}.id * {words * pages}"
            joins += (
                f" CROSS JOIN contexts{back} AS c{back}"
                f" ON c{back}.key BETWEEN {start} AND {start} + {words * pages - 1}"
            )
        joins += f" CROSS JOIN words AS w{back} ON w{back}.id = c{back}.key / {pages} % {words}"
    text = " || ' ' || ".join(f"w{back}.word" for back in range(length, 0, -1))
    return f"SELECT {length + 1}, {text}, c{length}.width, c{length}.entries FROM {joins}"


def _integer(offset: int, size: int) -> str:
    """SQL for a little-endian field of an entry. A byte's value is its place in 01 to FF."""
    start = f"entry.id * ({WORD_BYTES} + 2 * width)"
    return " + ".join(
        f"{256**place} * instr(x'{bytes(range(1, 256)).hex()}', "
        f"substr(entries, {start} + {offset + place + 1}, 1))"
        for place in range(size)
    )
