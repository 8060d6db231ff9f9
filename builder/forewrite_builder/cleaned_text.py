"""Writes blocks as text again, after cleaning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.clean.word_filter import WordFilter, load_filter
from forewrite_builder.encode.chunks import split_chunks, tokens_of_chunk
from forewrite_builder.encode.token_stream import EncodedBlock, encode
from forewrite_builder.outputs import CLEANED_TEXT, check_target
from forewrite_builder.pipeline import CleanedSource, Pipeline
from forewrite_builder.read.blocks import TextBlock
from forewrite_builder.read.inputs import files_on_disk
from forewrite_builder.settings import Source
from forewrite_builder.tasks.arrow_strings import Strings, concatenated, join_lines, split_lines
from forewrite_models.atomic_file import drafts_for
from forewrite_models.text.tokens import BOUNDARY, PLACEHOLDERS


def cleaned_files(
    pipeline: Pipeline, texts: Sequence[CleanedSource], tokens: bool
) -> dict[str, list[Path]]:
    """Each file's name, and its pieces in the work folder."""
    work, workers = pipeline.work, pipeline.workers

    def pieces(blocks: list[TextBlock], stored_filter: Path) -> list[Path]:
        tasks = [work.task(encode if tokens else as_text, block, stored_filter) for block in blocks]
        if tokens:
            tasks = [work.task(as_tokens, encoded) for encoded in workers.run("Reading", tasks)]
        return list(workers.run("Writing", tasks))

    files = {}
    for text in texts:
        for name, blocks in zip(_file_names(text.source), [text.used, text.held_out], strict=False):
            files[name] = pieces(blocks, text.word_filter)
    return files


def check_targets(sources: Sequence[Source], folder: Path) -> None:
    for source in sources:
        for name in _file_names(source):
            check_target(folder / name, CLEANED_TEXT, files_on_disk(sources))


def save_all(files: Mapping[str, list[Path]], folder: Path) -> None:
    """Writes every file or none."""
    with drafts_for(folder, files) as drafts:
        for name, pieces in files.items():
            with (drafts / name).open("wb") as draft:
                draft.writelines(piece.read_bytes() for piece in pieces)


def as_text(output: Path, block: TextBlock, stored_filter: Path) -> None:
    """Task: the lines as written, but for the chunks that cleaning changes."""
    word_filter = load_filter(stored_filter)
    chunks = split_chunks(word_filter.prepare(block.lines())[0])
    pieces = [
        "".join(_rewritten(chunk, word_filter) for chunk in piece.split())
        + "\n" * (piece[-1] == "\n")
        for piece in chunks.dictionary.to_pylist()
    ]
    _write(output, pa.array(pieces, pa.string()).take(chunks.indices))


def as_tokens(output: Path, encoded: Path) -> None:
    """Task: one sentence a line, as the tokens that are counted."""
    block = EncodedBlock(encoded)
    words = block.strings("words")
    pieces = pc.if_else(
        pc.equal(words, BOUNDARY), "\n", pc.binary_join_element_wise(words, "", " ")
    )
    _write(output, pieces.take(block.stream()))


def _file_names(source: Source) -> list[str]:
    parts = (".train", ".held-out") if source.cleaning.holdout else ("",)
    return [f"{source.name}{part}.txt" for part in parts]


def _rewritten(chunk: str, word_filter: WordFilter) -> str:
    """With a space after it, if anything is left."""
    tokens = tokens_of_chunk(chunk)
    cleaned = tuple(kept for token in tokens for kept in word_filter.apply(token)[0])
    if cleaned == tokens and not any(token in PLACEHOLDERS for token in tokens):
        return f"{chunk} "
    text = "".join(f"{'.' if token == BOUNDARY else token} " for token in cleaned)
    return text.replace(" - ", "- ")  # standing alone, a hyphen would read as a dash


def _write(output: Path, pieces: Strings) -> None:
    output.write_bytes(join_lines(split_lines(concatenated(pieces))))
