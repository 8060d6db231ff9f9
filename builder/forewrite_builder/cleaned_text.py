"""Writes blocks as text again, after cleaning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.clean.word_filter import WordRules, load_rules
from forewrite_builder.encode.chunks import split_chunks, tokens_of_chunk
from forewrite_builder.encode.token_stream import EncodedBlock, encode
from forewrite_builder.pipeline import Pipeline, Text
from forewrite_builder.read.blocks import Block
from forewrite_builder.tasks.arrow_strings import Strings, concatenated, join_lines, split_lines
from forewrite_models.atomic_file import drafts_for
from forewrite_models.errors import ForewriteError
from forewrite_models.text.tokens import BOUNDARY, PLACEHOLDERS


def cleaned_files(pipeline: Pipeline, texts: Sequence[Text], tokens: bool) -> dict[str, list[Path]]:
    """Each file's name, and its pieces in the work folder."""
    work, workers = pipeline.work, pipeline.workers

    def pieces(blocks: list[Block], rules: Path) -> list[Path]:
        tasks = [work.task(encode if tokens else as_text, block, rules) for block in blocks]
        if tokens:
            tasks = [work.task(as_tokens, encoded) for encoded in workers.run("Reading", tasks)]
        return list(workers.run("Writing", tasks))

    files = {}
    for text in texts:
        parts = {".train": text.used, ".held-out": text.held_out}
        for part, blocks in (parts if text.source.cleaning.holdout else {"": text.used}).items():
            files[f"{text.source.name}{part}.txt"] = pieces(blocks, text.rules)
    return files


def save_all(files: Mapping[str, list[Path]], folder: Path, inputs: Sequence[Path]) -> None:
    """Writes every file or none, and never over an input."""
    read = {path.resolve() for path in inputs}
    for target in (folder / name for name in files):
        if target.exists() and not read.isdisjoint([target.resolve(), folder.resolve()]):
            raise ForewriteError(f"{target} is an input; write to another folder")
    with drafts_for(folder, files) as drafts:
        for name, pieces in files.items():
            with (drafts / name).open("wb") as draft:
                draft.writelines(piece.read_bytes() for piece in pieces)


def as_text(output: Path, block: Block, rules: Path) -> None:
    """Task: the lines as written, but for the chunks that cleaning changes."""
    chunks, word_rules = split_chunks(block.lines()), load_rules(rules)
    pieces = [
        "".join(_rewritten(chunk, word_rules) for chunk in piece.split())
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


def _rewritten(chunk: str, rules: WordRules) -> str:
    """With a space after it, if anything is left."""
    tokens = tokens_of_chunk(chunk)
    cleaned = tuple(kept for token in tokens for kept in rules.apply(token)[0])
    if cleaned == tokens and not any(token in PLACEHOLDERS for token in tokens):
        return f"{chunk} "
    text = "".join(f"{'.' if token == BOUNDARY else token} " for token in cleaned)
    return text.replace(" - ", "- ")  # standing alone, a hyphen would read as a dash


def _write(output: Path, pieces: Strings) -> None:
    output.write_bytes(join_lines(split_lines(concatenated(pieces))))
