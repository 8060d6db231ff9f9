"""The report's figures, as JSON values. The page shows nothing that is not here."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from forewrite_builder.encode.token_stream import EncodedBlock
from forewrite_builder.operations.sizes import ENTRY_BYTES, ROW_BYTES, empty_bytes, word_bytes
from forewrite_builder.pipeline import CleanedSource
from forewrite_builder.report.census import MOST_COUNTED
from forewrite_builder.report.gathering import Census, View
from forewrite_models.arrays import Floats, Ints, best_ids

COVERAGES = (50, 90, 99)
MIN_COUNTS = (1, 2, 3, 4, 5, 10, 20)
_CLOUD_WORDS = 80
_CURVE_POINTS = 120
_HISTOGRAM_BARS = 40


def report_figures(texts: Sequence[CleanedSource], census: Census) -> dict[str, Any]:
    sizes = word_bytes(census.vocabulary)
    *sources, total = [
        {"name": name, **_text_figures(group), **_count_figures(view, census, sizes)}
        for name, group, view in zip(
            [*(text.source.name for text in texts), "total"],
            [*([text] for text in texts), list(texts)],
            census.views,
            strict=True,
        )
    ]
    for figures, text in zip(sources, texts, strict=True):
        figures["cleaning"] = text.source.cleaning.described()
    return {
        "stopwords": total["stopwords"],
        "sources": sources,
        "total": total,
    }


def _text_figures(texts: Sequence[CleanedSource]) -> dict[str, Any]:
    blocks = [EncodedBlock(block) for text in texts for block in text.encoded]
    lengths = np.concatenate([block.line_lengths() for block in blocks])
    return {
        "files": sum(text.reading.files for text in texts),
        "secret_passages": sum(text.tally.secrets for text in texts),
        "files_skipped": sum(len(text.reading.skipped) for text in texts),
        "bytes": sum(text.reading.size for text in texts),
        "lines": sum(text.tally.lines for text in texts),
        "words": sum(text.tally.words for text in texts),
        "characters": sum(text.tally.characters for text in texts),
        "longest_line": int(lengths.max()),
        "line_lengths": _line_lengths(lengths),
        "lines_removed": dict(sum((text.lines_removed for text in texts), Counter[str]())),
        "tokens_changed": dict(sum((text.tally.changed for text in texts), Counter[str]())),
    }


def _line_lengths(lengths: Ints) -> dict[str, Any]:
    """The histogram's last bar also takes the lines beyond it, the longest hundredth at most."""
    *quartiles, most = np.percentile(lengths, [25, 50, 75, 99]).tolist()
    widths = (step * 10**power for power in range(9) for step in (1, 2, 5))
    width = next(width for width in widths if 1.5 * width * _HISTOGRAM_BARS > most)
    bars = int(most) // width + 1
    histogram = np.bincount(np.minimum(lengths // width, bars))
    return {"quartiles": quartiles, "bar_width": width, "histogram": histogram.tolist()}


def _count_figures(view: View, census: Census, word_sizes: Floats) -> dict[str, Any]:
    uses = view.uses
    ranked = np.sort(uses[uses > 0])[::-1]
    covered = np.cumsum(ranked)
    total = int(ranked.sum())
    words_having = np.bincount(np.minimum(ranked, MOST_COUNTED + 1), minlength=MOST_COUNTED + 2)
    having = np.vstack([words_having, view.having])
    ranks = np.unique(np.geomspace(1, max(1, len(ranked)), _CURVE_POINTS).round().astype(int))
    ranks = ranks[ranks <= len(ranked)]
    return {
        "stopwords": view.stopwords.kind,
        "words_counted": total,
        "distinct_words": len(ranked),
        "coverage": {
            str(share): int(np.searchsorted(100 * covered, share * total)) + bool(total)
            for share in COVERAGES
        },
        "zipf": {
            "rank": ranks.tolist(),
            "count": ranked[ranks - 1].tolist(),
            "covered": (100 * covered[ranks - 1] / max(1, total)).round(2).tolist(),
        },
        "cloud": _top_words(_without_stopwords(view), census.vocabulary.forms, _CLOUD_WORDS),
        "orders": [
            {
                "n": n,
                "total": int(view.occurrences[n - 1].sum()),
                "distinct": int(counts.sum()),
                "singletons": int(counts[1]),
                "singleton_share": round(100 * int(counts[1]) / max(1, int(counts.sum())), 2),
                "frequency_of_frequencies": counts[1:-1].tolist(),
                "top": _top(view, census, n, is_without=False),
                "top_without_stopwords": _top(view, census, n, is_without=True),
            }
            for n, counts in enumerate(having, start=1)
        ],
        "growth": {
            "words": view.occurrences[0].cumsum().tolist(),
            "distinct": view.new.cumsum(axis=1).tolist(),
        },
        "min_counts": [_left_at(least, view, having, word_sizes) for least in MIN_COUNTS],
    }


def _top(view: View, census: Census, n: int, is_without: bool) -> list[tuple[str, int]]:
    words = census.vocabulary.words
    if n == 1:
        return _top_words(_without_stopwords(view) if is_without else view.uses, words, census.top)
    return [(" ".join(words[i] for i in ids), uses) for uses, ids in view.tops[n, is_without]]


def _without_stopwords(view: View) -> Ints:
    uses = view.uses.copy()
    uses[view.stopwords.ids] = 0
    return uses


def _top_words(uses: Ints, words: Sequence[str], most: int) -> list[tuple[str, int]]:
    ids = best_ids(uses.astype(np.float64), most).tolist()
    return [(words[i], uses.item(i)) for i in ids if uses[i]]


def _left_at(least: int, view: View, having: Ints, word_sizes: Floats) -> dict[str, Any]:
    """A file has a row for each context; there are about as many as n-grams have suffixes."""
    ngrams = having[:, least:].sum(axis=1)
    rows = float(view.groups[:, least:].sum())
    if least == 1:  # singletons were not grouped, but nearly every n-gram is the suffix of one
        occurrences = view.occurrences.sum(axis=1)
        extended = np.minimum(1, occurrences[1:] / np.maximum(occurrences[:-1], 1))
        rows = float(ngrams[:-1] @ extended)
    size = word_sizes[view.uses >= least].sum() + ENTRY_BYTES * ngrams[1:].sum() + ROW_BYTES * rows
    size += empty_bytes(len(having))
    return {"min_count": least, "ngrams": ngrams.tolist(), "megabytes": round(size / 1e6, 3)}
