import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import forewrite
from forewrite_builder.cli.commands.build import command
from tests.builder.built import contents

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_in_the_manual():
    text = PAGE.read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert tried and not failed


def test_build_takes_the_commands_options_and_gives_its_model(run):
    options = {option.name for option in command.params}
    named = {"inputs", "output", "recipe", "per_source"}
    assert set(inspect.get_annotations(forewrite.BuildOptions)) == options - named
    Path("a.txt").write_text("the red kite\nthe red fox")
    run("build", "a.txt", "--min-count", "1,2", "--stopwords", "english", "-o", "a.db")
    built = forewrite.build(["a.txt"], "b.db", min_count=(1, 2), stopwords="english", jobs=1)
    assert contents(built) == contents("a.db")


def test_faults_are_one_kind_of_error_and_omissions_are_warnings():
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("red kite")
    Path("notes/b.pdf").touch()
    for options in ({"order": 9}, {"colour": "red"}, {"max_size": "big"}):
        with pytest.raises(forewrite.ForewriteError, match=next(iter(options))):
            forewrite.build("notes", "a.db", **options)
    with pytest.warns(match="b.pdf"):
        forewrite.build("notes", "a.db")
    with forewrite.load("a.db") as model, pytest.raises(forewrite.ForewriteError, match="1 to 5"):
        model.ngrams(6)
    with pytest.raises(forewrite.ForewriteError, match="no such model"):
        forewrite.load("missing.db")


def test_of_several_models_the_one_that_fits_scores(build_model):
    paths = [build_model("red kite"), build_model("roter Milan")]
    lines = ["roter Milan", "red kite"]
    alone = [
        forewrite.load(path).score(line) for path, line in zip(paths[::-1], lines, strict=True)
    ]
    assert list(forewrite.load(paths).scores(lines)) == alone


def test_a_script_with_no_main_guard_builds_on_several_cores():
    Path("a.txt").write_text("red kite\n" * 300_000)
    Path("script.py").write_text(
        "import forewrite\nprint(forewrite.build('a.txt', 'a.db', jobs=2))"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "a.db\n"
