"""Most tests use a tiny random model. Those marked `neural` download the real one."""

from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from forewrite_models.neural.manifest import DEFAULT_MODEL
from tests.neural.tiny import write_tiny
from tests.server.conftest import model, start  # noqa: F401


def install(*arguments):
    return CliRunner().invoke(main, ["neural", "install", *map(str, arguments)])


def _prepared(folder, *source):
    result = install(*source, "-o", folder)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="session")
def tiny_source(tmp_path_factory):
    for package in "onnx", "onnxruntime", "safetensors", "tokenizers":
        if not find_spec(package):
            pytest.skip("needs the neural extra")
    return write_tiny(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny(tiny_source, tmp_path_factory):
    return _prepared(tmp_path_factory.mktemp("prepared"), tiny_source)


@pytest.fixture(scope="session")
def real_source():
    from forewrite_models.neural.setup.install import download

    return download(DEFAULT_MODEL)


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    return _prepared(tmp_path_factory.mktemp("real"))
