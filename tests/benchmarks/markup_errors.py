"""Compares the scanners with each format's own parser; see docs/file-types.md.

Needs rapidfuzz, and for the formats given: markdown-it-py and mdit-py-plugins, docutils, the
programs pandoc and asciidoctor, or npm's @typstyle/typstyle-wasm-bundler on NODE_PATH.
"""

from collections import Counter, defaultdict
from pathlib import Path

import click
from rapidfuzz.distance import LCSseq

from forewrite_models.prose import prose_text, syntax_for_path
from forewrite_models.text.tokens import PLAIN_WORD, fold, is_word, tokenise
from tests.benchmarks import markup_parsers

MOVED = 3  # words in a row that both sides have, as when a parser moves a footnote


def words(text):
    return [fold(token) for token in tokenise(text) if is_word(token)]


def unmatched(ours, theirs):
    """The indexes of the words that each side alone has."""
    left, right = list(range(len(ours))), list(range(len(theirs)))
    for shortest in (1, MOVED, MOVED):
        edits = LCSseq.editops([ours[i] for i in left], [theirs[i] for i in right])
        for block in reversed(edits.as_matching_blocks()):
            if block.size >= shortest:
                del left[block.a : block.a + block.size], right[block.b : block.b + block.size]
    return left, right


def show(label, tokens, indexes):
    wrong = set(indexes)
    for start in (index for index in indexes if index - 1 not in wrong):
        end = next(index for index in range(start, len(tokens) + 1) if index not in wrong)
        before, run = tokens[max(0, start - 3) : start], tokens[start : min(end, start + 12)]
        print(f"{label} {end - start}: {' '.join(before)} [{' '.join(run)}]")


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--list", "listed", is_flag=True, help="Print each disagreement.")
def main(files, listed):
    totals = defaultdict(Counter)
    for file in files:
        if file.suffix not in markup_parsers.PARSERS:
            raise click.UsageError(f"No parser for {file}")
        total = totals[markup_parsers.PARSERS[file.suffix].__name__]
        try:
            parsed = markup_parsers.prose_of(file)
        except ValueError as error:
            print(f"{file} is left out: {error}")
            continue
        text = file.read_text(encoding="utf-8")
        ours, theirs = words(" ".join(prose_text(text, syntax_for_path(file.name)))), words(parsed)
        extra, missed = unmatched(ours, theirs)
        markup = len(PLAIN_WORD.findall(text)) - len(theirs)
        total.update(files=1, prose=len(theirs), markup=markup)
        total.update(extra=len(extra), missed=len(missed))
        if listed:
            show(f"{file.name} markup", ours, extra)
            show(f"{file.name} prose", theirs, missed)
    for name, total in totals.items():
        print(
            f"{name}, {total['files']} files:",
            f"{total['extra'] / max(total['markup'], 1):.2%} of {total['markup']:,} markup words",
            f"taken for prose, {total['missed'] / max(total['prose'], 1):.2%} of",
            f"{total['prose']:,} prose words taken for markup",
        )


if __name__ == "__main__":
    main()
