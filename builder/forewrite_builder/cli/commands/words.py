"""`forewrite words`: shows and controls what is remembered of the writer's words."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import click

from forewrite_models.errors import ForewriteError

if TYPE_CHECKING:
    from forewrite_models.personal.actions import Entry
    from forewrite_models.personal.store import Store

T = TypeVar("T")

MAX_IMPORT_BYTES = 128_000_000
KINDS = ("learned", "added", "blocked", "allowed", "abbreviation")
EXAMPLES = """\b
Examples:
  forewrite words list
  forewrite words add IPv6 "Priya Raman"
  forewrite words block moist
  forewrite words abbreviate afaik "as far as I know"
  forewrite words export words.json
"""

_words = click.argument("texts", nargs=-1, required=True, metavar="WORD...")


def _with_store(action: Callable[["Store"], T], *, create: bool) -> T:
    from forewrite_models.personal.store import with_store

    return with_store(action, partial(click.echo, err=True), create=create)


def _entries() -> list["Entry"]:
    from forewrite_models.personal.actions import entries
    from forewrite_models.personal.store import look_in_store

    return look_in_store(entries)


def _change_each(action: str, texts: tuple[str, ...]) -> None:
    from forewrite_models.personal.actions import change_each

    click.echo("\n".join(change_each(action, texts, partial(click.echo, err=True))))


@click.group("words", epilog=EXAMPLES)
def command() -> None:
    """List, add, block and erase your own words. Running editors follow at once."""


@command.command("list")
@click.option("--kind", type=click.Choice(KINDS), help="List only these.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_(kind: str | None, as_json: bool) -> None:
    """Print each word, its kind, and its count or expansion, between tabs."""
    from forewrite_models.personal import import_export

    entries = [e for e in _entries() if kind in (None, e["kind"])]
    if as_json:
        click.echo(import_export.as_json(entries))
    elif not entries:
        click.echo("There are none.", err=True)
    else:
        for entry in entries:
            detail = " ".join(entry.get("expansion", str(entry["count"])).split())
            click.echo(f"{entry['word']}\t{entry['kind']}\t{detail}")


@command.command()
@_words
def add(texts: tuple[str, ...]) -> None:
    """Offer these words or names, written as here."""
    _change_each("add", texts)


@command.command()
@_words
def block(texts: tuple[str, ...]) -> None:
    """Never offer these words, wherever they come from."""
    _change_each("block", texts)


@command.command()
@_words
def allow(texts: tuple[str, ...]) -> None:
    """Offer these words even where they would be blocked or held back."""
    _change_each("allow", texts)


@command.command()
@_words
def forget(texts: tuple[str, ...]) -> None:
    """Erase these words from what is stored.

    A word that is still in your files comes back from them: `block` is what silences it.
    """
    _change_each("forget", texts)


@command.command()
@click.argument("short")
@click.argument("expansion", nargs=-1, required=True)
def abbreviate(short: str, expansion: tuple[str, ...]) -> None:
    """Offer EXPANSION when SHORT is typed. `forget SHORT` removes it."""
    from forewrite_models.personal import actions

    click.echo(actions.set_abbreviation(short, " ".join(expansion), partial(click.echo, err=True)))


@command.command()
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@click.option("--learned", is_flag=True, help="Erase only learned text, and keep the rest.")
def clear(yes: bool, learned: bool) -> None:
    """Erase everything: learned text, added, blocked and allowed words, and abbreviations."""
    from forewrite_models.personal import actions

    if not yes:
        what = "that was learned" if learned else "your words, rules and abbreviations"
        click.confirm(f"Erase all {what}?", abort=True)
    click.echo(_with_store(actions.clear_learned if learned else actions.clear, create=False))


@command.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
def export(file: str | None) -> None:
    """Write the words, without their phrases, as JSON to FILE or to standard output."""
    from forewrite_models.personal import import_export

    text = import_export.as_json(_entries()) + "\n"
    if file in (None, "-"):
        click.echo(text.encode(), nl=False)
        return
    try:
        with open(file, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as output:
            output.write(text)
    except FileExistsError as error:
        raise ForewriteError(f"{file} already exists; delete it or choose another name") from error
    click.echo(f"Wrote {file}.")


@command.command("import")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--column", metavar="NAME|N", help="The column of words, in a list that is a table.")
def import_(file: str, column: str | None) -> None:
    """Merge in an export, or add the words and names of a UTF-8 list."""
    from forewrite_models.personal import import_export
    from forewrite_models.reading import Unreadable

    with click.open_file(file, "rb") as stream:
        contents = stream.read(MAX_IMPORT_BYTES + 1)
    try:
        if len(contents) > MAX_IMPORT_BYTES:
            raise ForewriteError(f"it is over the limit of {MAX_IMPORT_BYTES // 10**6} MB")
        entries, notes = import_export.parse(contents.decode(), file, column)
    except UnicodeDecodeError as error:
        raise ForewriteError(f"cannot import {file}: it is not UTF-8 text") from error
    except Unreadable:
        raise
    except ForewriteError as error:
        raise ForewriteError(f"cannot import {file}: {error}") from error
    for note in notes:
        click.echo(note, err=True)
    click.echo(_with_store(lambda store: import_export.merge(store, entries), create=True))
