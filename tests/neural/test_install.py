import json
import shutil
import sys

import pytest

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.manifest import default_folder, verify
from tests.neural.conftest import install


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def cut(path):
    path.write_bytes(path.read_bytes()[:100])


def test_a_folder_is_prepared_where_the_server_looks(tiny_source):
    for _ in range(2):
        result = install(tiny_source)
        assert result.exit_code == 0
        assert str(default_folder()) in result.output
        assert verify(default_folder()).name == tiny_source.name
    assert [path.name for path in default_folder().parent.iterdir()] == ["neural"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: configure(folder, model_type="gpt2"), "only Llama-style"),
        (lambda folder: configure(folder, rope_scaling={"factor": 8}), "rope_scaling"),
        (lambda folder: configure(folder, num_hidden_layers=10**6), "parameters"),
        (lambda folder: configure(folder, num_hidden_layers=3), "model.layers.2"),
        (lambda folder: configure(folder, intermediate_size=128), "does not fit"),
        (lambda folder: cut(folder / "config.json"), "not a model's configuration"),
        (lambda folder: cut(folder / "model.safetensors"), "model.safetensors is damaged"),
        (lambda folder: cut(folder / "tokenizer.json"), "cannot read the tokeniser"),
        (lambda folder: (folder / "model.safetensors").unlink(), "no .safetensors file"),
        (lambda folder: (folder / "config.json").unlink(), "config.json"),
        (shutil.rmtree, "is not a folder"),
    ],
)
def test_a_bad_source_gives_one_line_and_spares_the_old_model(
    tiny_source, tiny, tmp_path, spoil, cause
):
    source = shutil.copytree(tiny_source, tmp_path / "source")
    target = shutil.copytree(tiny, tmp_path / "models" / "old")
    spoil(source)
    result = install(source, "-o", target)
    [line] = result.output.splitlines()
    assert result.exit_code == 1
    assert cause in line
    assert verify(target) == verify(tiny)
    assert not list(target.glob(".*"))


def test_other_files_are_never_overwritten(tiny_source, tmp_path):
    (tmp_path / "model.onnx").write_text("mine")
    assert "holds other files" in install(tiny_source, "-o", tmp_path).output
    assert (tmp_path / "model.onnx").read_text() == "mine"


@pytest.mark.parametrize(
    ("mark", "command"),
    [
        ("pyvenv.cfg", " -m pip install "),
        ("uv-receipt.toml", "`uv pip install --python "),
        ("pipx_metadata.json", "`pipx inject "),
        ("forewrite-neovim", "`:Forewrite install neural`"),
    ],
)
def test_without_the_extra_the_command_fits_the_installation(monkeypatch, tmp_path, mark, command):
    (tmp_path / mark).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    [line] = install().output.splitlines()
    assert command in line
    assert ("onnxruntime>=" in line) == (mark != "forewrite-neovim")


def test_a_missing_model_s_command_names_its_folder(tmp_path):
    with pytest.raises(ForewriteError, match=r"neural install -o .*my model.`"):
        verify(tmp_path / "my model")
