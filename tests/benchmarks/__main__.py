"""Measures speed and memory beside the peers, in one run; see docs/performance.md."""

import tempfile
from pathlib import Path

import click

from tests.benchmarks import building, changes, serving

PARTS = [
    *("build", "operations", "evaluate", "scale"),
    *("keys", "launch", "memory", "changes", "editors"),
]
PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option("--documents", required=True, type=PATH, help="A folder of prose to type.")
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="The default is all.")
@click.option("--runs", default=3, show_default=True, help="Beside a peer; each one's best counts.")
@click.option("--keys", default=1_000_000, show_default=True, help="For the memory part.")
@click.option("--notes", default=changes.NOTES, show_default=True, help="For the changes part.")
@click.option("--scratch", type=PATH, help="A folder on disk; the scale part needs 10 GB.")
def main(corpus, documents, only, runs, keys, notes, scratch):
    parts = only or PARTS
    files = building.corpus_files(corpus)
    texts = [path.read_text(encoding="utf-8") for path in sorted(documents.iterdir())]
    prose = max(files, key=lambda file: file.stat().st_size).read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder, model = Path(name), None
        if "build" in parts or "operations" in parts:
            model = building.report_beside_kenlm(files, folder, runs)
        if "operations" in parts:
            building.report_operations(model, folder)
        if "evaluate" in parts:
            building.report_evaluation(files, folder)
        if "keys" in parts:
            serving.time_keys(texts, prose, model, folder, runs)
        if "launch" in parts:
            serving.time_launches()
        if "memory" in parts:
            serving.watch_memory(prose, keys, folder)
        if "changes" in parts:
            changes.time_changes(prose, texts[0], folder, notes)
        if "editors" in parts:
            time_editors(texts[0][:600])
        if "scale" in parts:
            building.report_at_scale(files, folder, 200_000_000)


def time_editors(text):
    from tests.benchmarks import neovim_latency, vscode_latency  # they need the dev extra

    print("Key to ghost text")
    for name, editor in [("Neovim", neovim_latency), ("VS Code", vscode_latency)]:
        serving.show(name, [ms / 1000 for ms in editor.key_to_ghost_milliseconds(text)])


if __name__ == "__main__":
    main()
