"""`python -m training models WORK`: from the pinned packages to the shipped n-gram models."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from forewrite_builder.operations.prune_to_size import prune_to_size
from forewrite_models.ngrams.writer import write_model
from forewrite_models.shipped import DATA, LANGUAGES, shipped_model
from training.ngrams.composing import compose, counted_parts
from training.ngrams.estimated_counts import TEXT_WORDS, estimated_counts
from training.ngrams.sphinx import read_trigram_model
from training.packages.credits import write_credits
from training.packages.fetching import fetch
from training.packages.pins import pinned_packages, unpacked_files
from training.recipes import LanguageRecipe, read_recipe
from training.text.cleaning import clean
from training.text.extraction import extracts, write_lines
from training.vocabulary.references import read_references

_DOWNLOADS_AT_ONCE = 4


@click.command("models")
@click.argument("work", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("languages", metavar="[LANGUAGE]...", nargs=-1, type=click.Choice(LANGUAGES))
@click.option(
    "--output",
    "-o",
    default=DATA,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the models and their credits, instead of the package's own.",
)
def command(work: Path, languages: tuple[str, ...], output: Path) -> None:
    """Rebuild the shipped n-gram models; with no LANGUAGE, all of them and their credits.

    WORK keeps the packages and their sentences for the next run.
    """
    output.mkdir(parents=True, exist_ok=True)
    recipes = [read_recipe(language) for language in languages or LANGUAGES]
    pinned = pinned_packages()
    names = dict.fromkeys(name for recipe in recipes for name in recipe.packages)
    click.echo("Fetching packages", err=True)
    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
        wanted = [package for name, package in pinned.items() if name in names or not languages]
        list(pool.map(lambda package: fetch(package, work), wanted))
    for recipe in recipes:
        name = shipped_model(recipe.language).name
        click.echo(f"Making {name}", err=True)
        make_model(recipe, work, output / name)
    if not languages:
        write_credits(recipes, work, output)


def make_model(recipe: LanguageRecipe, work: Path, target: Path) -> None:
    texts, words = clean(extracts(recipe, work), read_references(recipe, work), recipe)
    folder = work / recipe.language
    write_lines(folder / "words.txt", [word.form for word in reversed(words.values())])
    sources = []
    for kind, lines in texts.items():
        write_lines(folder / "text" / f"{kind}.txt", lines)
        size = sum(line.count(" ") + 1 for line in lines)
        sources.append(_source(kind, recipe.kinds[kind].weight, size))
    parts = counted_parts(texts, words, recipe)
    for path in unpacked_files(recipe.lists.estimates, work):
        parts.append((estimated_counts(*read_trigram_model(path), words), recipe.estimates_weight))
        sources.append(_source("estimated from PocketSphinx", recipe.estimates_weight, TEXT_WORDS))
    sources.append(_source("estimated from wordfreq", 1, recipe.frequency_words))
    build = {"language": recipe.language, "max_size": recipe.max_bytes, "sources": sources}
    counts = prune_to_size(compose(parts, words, recipe), recipe.max_bytes, build)
    write_model(counts, target, build)


def _source(name: str, weight: float, words: int) -> dict[str, object]:
    return {"name": name, "weight": weight, "words": words}
