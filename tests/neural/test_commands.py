import json

import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from tests.neural.conftest import install


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_doctor_checks_a_model_once_it_is_installed(tiny_source, model):
    assert "neural      off" in run("doctor", "--model", model).output
    install(tiny_source)
    result = run("doctor", "--model", model)
    assert result.exit_code == 0
    assert "neural      on" in result.output


def test_evaluate_names_a_missing_model(model, tmp_path):
    result = run("evaluate", __file__, "--model", model, "--neural-path", tmp_path)
    assert result.exit_code == 1
    assert "There is no neural model" in result.output


@pytest.mark.neural
def test_evaluate_shows_the_gain(real, model, tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("Water boils at a lower temperature on a mountain, where the air is thinner.")
    result = run("evaluate", text, "--model", model, "--neural-path", real, "--json")
    plain, neural = json.loads(result.stdout)
    assert neural["saved1"] > plain["saved1"] + 20
