"""Writes a model as text: probabilities as ARPA, or counts as a table."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from forewrite_builder.formats.listing import LOG_OF_ZERO, Listing, ngram_lines, word_lines
from forewrite_builder.operations.kneser_ney import discounts, estimates, word_estimate
from forewrite_builder.operations.loading import load_pieces
from forewrite_builder.operations.model_pieces import CutModel, Piece, PieceContexts, link_pieces
from forewrite_builder.pipeline import Pipeline, open_pipeline
from forewrite_builder.settings import Resources
from forewrite_builder.tasks.array_files import save_arrays
from forewrite_models.ngrams.reader import Model
from forewrite_models.text.tokens import BOUNDARY


def exported(pipeline: Pipeline, pieces: CutModel, listing: Listing) -> Iterator[bytes]:
    """Shortest n-grams first."""
    if listing.style == "arpa":
        yield from _arpa(pipeline, pieces, listing)
        return
    yield b"ngram,n,count\n" * (listing.style == "csv") + word_lines(pieces, listing)
    for index in range(1, pieces.order):
        yield from ngram_lines(pipeline, pieces, index, listing)


def commonest_ngrams(
    model: Model, n: int, top: int | None, words_only: bool
) -> list[tuple[str, int]]:
    listing = Listing("plain", words_only, top)
    with open_pipeline(Resources()) as pipeline:
        pieces = load_pieces(pipeline, model)
        parts = (
            ngram_lines(pipeline, pieces, n - 1, listing)
            if n > 1
            else [word_lines(pieces, listing)]
        )
        rows = (line.split("\t") for line in b"".join(parts).decode().split("\n")[:-1])
    return [(text, int(count)) for text, count in rows]


def _arpa(pipeline: Pipeline, pieces: CutModel, listing: Listing) -> Iterator[bytes]:
    """The Kneser-Ney model in backoff form, which gives the same probabilities."""
    work, head = pipeline.work, pieces.head
    stored = pieces.store_head(work)
    pairs = zip(pieces.files, link_pieces(pipeline, pieces), strict=True)
    tasks = (work.task(estimate_piece, stored, *pair) for pair in pairs)
    estimated = list(pipeline.workers.run("Smoothing", tasks))
    # ARPA has a word for a sentence's start and another for its end, and KenLM needs bigrams.
    sizes = [len(head.vocabulary) + 1, *(pieces.ngrams[1:] or [0])]
    yield b"\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1)).encode()

    values = {"probability": word_estimate(head.levels[0], discounts(head.spectra)[0]).probability}
    start = ""
    if pieces.order > 1:
        spans = zip(estimated, pairwise(pieces.edges), strict=True)
        backoff = np.concatenate([Piece(path).read("backoff0", *span) for path, span in spans])
        start = f"\t{np.log10(backoff[head.vocabulary.boundary]):.7f}"
        backoff[head.vocabulary.boundary] = 1
        values["backoff"] = backoff
    yield f"\n\\1-grams:\n{LOG_OF_ZERO}\t{BOUNDARY}{start}\n".encode()
    yield word_lines(pieces, listing, values)
    for index in range(1, len(sizes)):
        yield f"\n\\{index + 1}-grams:\n".encode()
        if index < pieces.order:
            yield from ngram_lines(pipeline, pieces, index, listing, estimated)
    yield b"\n\\end\\\n"


def estimate_piece(output: Path, head: Path, path: Path, linked: Path) -> None:
    """Task: the probabilities of a piece's n-grams, and the backoffs of its contexts."""
    piece, contexts = Piece(path), PieceContexts(linked)
    arrays = contexts.cuts(range(piece.facts))
    for index, estimate in enumerate(estimates(Piece(head), piece, contexts), start=1):
        arrays[f"probability{index}"] = estimate.probability
        arrays[f"backoff{index - 1}"] = estimate.backoff
    save_arrays(output, **arrays)
