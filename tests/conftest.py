import pytest

from forewrite_models.ngrams.counting import count_paragraphs
from forewrite_models.ngrams.writer import write_model
from tests.home import home  # noqa: F401


@pytest.fixture(scope="session")
def build_model(tmp_path_factory):
    """Makes a real model file from text, in which a line break ends a sentence."""

    def build(text, order=5, min_count=1):
        path = tmp_path_factory.mktemp("model") / "model.db"
        write_model(count_paragraphs(text.split("\n"), [min_count] * order), path, {})
        return path

    return build
