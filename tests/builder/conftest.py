import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from forewrite_models.reading import input_file
from tests.builder.built import ngrams


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, tmp_path, monkeypatch):
    """Runs each test in an empty folder, with a cache of its own."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("HOME", "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def small_reads(monkeypatch):
    """Files are read a few bytes at a time, so that every seam is met."""
    monkeypatch.setattr(input_file, "HEAD_BYTES", 3)
    monkeypatch.setattr(input_file, "_READ_SIZE", 3)


@pytest.fixture
def run():
    def run(*arguments, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def refusal():
    """The one line that a failing command prints."""

    def refusal(*arguments, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code != 0
        lines = result.stderr.splitlines()
        assert len(lines) == 1 or lines[0].startswith("Usage:")
        return lines[-1]

    return refusal


@pytest.fixture
def counted(run):
    """The n-grams of a model built from the text, or from the inputs among the options."""

    def counted(text, *options):
        run("build", *options, "-o", "model.db", stdin=text)
        return ngrams("model.db")

    return counted
