"""Writes a model as text: probabilities as ARPA, or counts as tab-separated values."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.formats.table_counts import SENTENCE_END
from forewrite_builder.operations.kneser_ney import estimates
from forewrite_builder.operations.loading import load_counts
from forewrite_builder.operations.rows import prefix_rows, row_keys
from forewrite_builder.tasks.arrow_strings import Strings, join_lines
from forewrite_models.arrays import Floats, Ints
from forewrite_models.ngrams.counting import Counts
from forewrite_models.ngrams.reader import Model
from forewrite_models.text.tokens import BOUNDARY

_ROWS_AT_ONCE = 1 << 18
_LOG_OF_ZERO = -99


def arpa_text(counts: Counts) -> Iterator[bytes]:
    """The Kneser-Ney model in backoff form, which gives the same probabilities."""
    prefixes = prefix_rows(counts.levels)
    levels = list(estimates(counts, prefixes))
    # ARPA has a word for a sentence's start and another for its end.
    sizes = [len(level) + (index == 0) for index, level in enumerate(counts.levels)]
    # KenLM reads no model without a section for bigrams.
    sizes += [0] * (len(sizes) == 1)
    yield b"\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1)).encode()
    for index, batches in enumerate(_spelled(counts, counts.vocabulary.words, prefixes)):
        yield f"\n\\{index + 1}-grams:\n".encode()
        backoff = levels[index + 1].backoff.copy() if index + 1 < len(levels) else None
        if index == 0:
            start = ""
            if backoff is not None:
                start = f"\t{np.log10(backoff[counts.vocabulary.boundary]):.7f}"
                backoff[counts.vocabulary.boundary] = 1
            yield f"{_LOG_OF_ZERO}\t{BOUNDARY}{start}\n".encode()
        for rows, text in batches:
            columns = [_logs(levels[index].probability[rows]), text]
            yield _lines(columns if backoff is None else [*columns, _logs(backoff[rows])])
    yield b"\n\\2-grams:\n" * (len(levels) == 1) + b"\n\\end\\\n"


def tsv_text(counts: Counts) -> Iterator[bytes]:
    """An n-gram and its count on each line, with words in their usual case."""
    spelled = _spelled(counts, counts.vocabulary.forms, prefix_rows(counts.levels))
    for level, batches in zip(counts.levels, spelled, strict=True):
        for rows, text in batches:
            # Without a space before it, a spreadsheet takes a hyphen for the start of a formula.
            text = pc.replace_substring_regex(text, "^-", " -")
            count = level.count[rows]
            yield _lines([text.filter(count > 0), pa.array(count[count > 0]).cast("string")])


def csv_text(counts: Counts, top: int | None, words_only: bool) -> Iterator[bytes]:
    """For a spreadsheet: shortest n-grams first, and of those the commonest."""
    yield b"ngram,n,count\n"
    for n, (text, count) in enumerate(_commonest(counts, top, words_only), start=1):
        text = pc.replace_substring(pc.replace_substring_regex(text, "^-", " -"), '"', '""')
        text = pc.replace_substring_regex(text, '^.*[,"].*$', r'"\0"')
        yield join_lines(pc.binary_join_element_wise(text, str(n), count.cast("string"), ","))


def commonest_ngrams(
    model: Model, n: int, top: int | None, words_only: bool
) -> list[tuple[str, int]]:
    text, count = next(islice(_commonest(load_counts(model), top, words_only), n - 1, None))
    return list(zip(text.to_pylist(), count.to_pylist(), strict=True))


def _commonest(
    counts: Counts, top: int | None, words_only: bool
) -> Iterator[tuple[Strings, pa.Array]]:
    spelled = _spelled(counts, counts.vocabulary.words, prefix_rows(counts.levels))
    for level, batches in zip(counts.levels, spelled, strict=True):
        parts = [(level.count[:0], pa.array([], pa.string()))]
        parts += [(level.count[rows], text) for rows, text in batches]
        count, text = np.concatenate([p[0] for p in parts]), pa.concat_arrays([p[1] for p in parts])
        unwanted = r"(^| )[^\pL]" if words_only else "<unk>"
        rows = np.flatnonzero(~np.asarray(pc.match_substring_regex(text, unwanted)) & (count > 0))
        rows = rows[np.argsort(-count[rows], kind="stable")[:top]]
        yield text.take(rows), pa.array(count[rows])


def _spelled(
    counts: Counts, tokens: Sequence[str], prefixes: Sequence[Ints]
) -> Iterator[Iterator[tuple[Ints, Strings]]]:
    """For each level, batches of rows and their n-grams as text, in the vocabulary's order."""
    inner = pa.array(tokens)
    final = pa.array([SENTENCE_END if token == BOUNDARY else token for token in tokens])

    def batches(index: int, ordered: Ints) -> Iterator[tuple[Ints, Strings]]:
        for start in range(0, len(ordered), _ROWS_AT_ONCE):
            rows = rest = ordered[start : start + _ROWS_AT_ONCE]
            places = []
            for level in counts.levels[index:0:-1]:
                places.append(inner.take(level.first[rest]))
                rest = level.suffix[rest]
            yield rows, pc.binary_join_element_wise(*places, final.take(rest), " ")

    rank: Ints = np.zeros(1, np.int64)
    last_word = counts.levels[0].first
    for index, (level, prefix) in enumerate(zip(counts.levels, prefixes, strict=True)):
        last_word = last_word[level.suffix] if index else last_word
        ordered = np.argsort(row_keys(rank[prefix], last_word, len(tokens)))
        rank = np.argsort(ordered)
        yield batches(index, ordered)


def _logs(values: Floats) -> Strings:
    logs = np.log10(values.clip(10.0**_LOG_OF_ZERO, 1)).round(6) + 0.0  # never -0
    return pa.array(logs).cast("string")


def _lines(columns: Sequence[Strings]) -> bytes:
    return join_lines(pc.binary_join_element_wise(*columns, "\t"))
