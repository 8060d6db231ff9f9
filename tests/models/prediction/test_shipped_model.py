import gzip

import pytest

from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from forewrite_models.text.profanity import default_profanity
from tests.models.writer import Writer
from training.packages.pins import pinned_packages
from training.text.people import LEFT_OUT


@pytest.fixture(scope="module")
def writer():
    return Writer(SHIPPED_MODEL)


def test_it_fits_its_budget_and_says_that_some_counts_are_estimates():
    assert SHIPPED_MODEL.stat().st_size <= 26_000_000
    assert "estimated from PocketSphinx" in str(Model(SHIPPED_MODEL).build)


def test_it_holds_no_profanity_and_no_stand_in():
    assert {*default_profanity(), LEFT_OUT.lower()}.isdisjoint(Model(SHIPPED_MODEL).words())


def test_every_pinned_package_is_credited_with_its_notices():
    credits = SHIPPED_MODEL.with_name("CREDITS.md").read_text(encoding="utf-8")
    notices = gzip.decompress(SHIPPED_MODEL.with_name("NOTICES.txt.gz").read_bytes())
    for package in pinned_packages().values():
        assert f"`{package.name}` | {package.registry} | {package.version} |" in credits
        assert f"==== {package.name} {package.version} ====".encode() in notices


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("as soon ¦", "as"),
        ("Please let me ¦", "know"),
        ("on the other ¦", "hand"),
        ("we met in lond¦", "London"),
        ("the old lighthou¦", "lighthouse"),
        ("my favourite colou¦", "colour"),
        ("add one jalapen¦", "jalapeño"),
        ("at five o'cl¦", "o'clock"),
        ("click the widg¦", "widget"),
        ("it is on gith¦", "GitHub"),
        ("runs on kuber¦", "Kubernetes"),
        ("in the United ¦", "States"),
    ],
)
def test_everyday_suggestions(writer, text, word):
    assert writer.only(text).menu()[0] == word


@pytest.mark.parametrize("form", ["I", "GitHub", "Kubernetes", "Monday", "celery", "president"])
def test_written_forms(form):
    model = Model(SHIPPED_MODEL)
    assert model.word(model.word_id(form.lower())).form == form
