import sys

from click.testing import CliRunner

from forewrite_builder.cli.main import main


def doctor(*arguments):
    return CliRunner().invoke(main, ["doctor", *map(str, arguments)], catch_exceptions=False)


def test_a_working_server(build_model):
    result = doctor("--model", model := build_model("come as soon as you can"))
    assert result.exit_code == 0
    assert "“as soon ” → as" in result.output
    assert str(model) in result.output


def test_it_names_each_problem(tmp_path):
    result = doctor("--model", tmp_path / "missing.db", "--options", '{"mode": "loud"}')
    assert result.exit_code == 1
    assert "missing.db: no such model" in result.output
    assert "forewrite.mode" in result.output


def test_a_program_that_ends_at_once():
    result = doctor("--server", sys.executable)
    assert result.exit_code == 1
    assert "the server stopped" in result.output
