from pathlib import Path

import pytest

from tests.builder.read.test_inputs import write


@pytest.fixture(autouse=True)
def files(cache, run):
    for name in ("a.txt", "b.txt", "notes/a.md", "notes/old/notes.txt", "m.held-out.zip"):
        write(name, "red kite")
    write("index.html", "<p>my page")
    write("data.json", '{"mine": 1}')
    write("people.csv", "name,age\nAnn,3\n")
    run("build", "a.txt", "-o", "a.db")
    run("build", "b.txt", "-o", "b.db")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("export a.db --format tsv -o b.db", "not an exported model"),
        ("export a.db -o people.csv", "not an exported model"),
        ("report -o a.txt b.txt", "not a report"),
        ("report a.txt -o index.html", "not a report"),
        ("report a.txt -o data.json", "not a report"),
        ("report notes -o notes/a.md", "is an input"),
        ("clean notes -o notes/old", "is an input"),
        ("clean a.txt -o .", "is an input"),
        ("clean notes/a.md --stopwords a.txt -o .", "is an input"),
        ("build a.txt -o b.txt", "not a model"),
        ("build a.txt --holdout 0.1 -o m.db", "not a file of held-out lines"),
        ("merge a.db b.db -o ./b.db", "is an input"),
        ("prune a.db --max-words 1 -o a.db", "is an input"),
        ("import people.csv -o a.txt", "not a model"),
    ],
)
def test_no_command_replaces_an_input_or_a_file_of_another_kind(refusal, command, message):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert message in refusal(*command.split())
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


@pytest.mark.parametrize(
    "command",
    [
        *(f"export a.db -o out.{kind}" for kind in ("arpa", "tsv", "csv", "arpa.gz")),
        "report notes -o notes/out.html",
        "report notes -o out.json",
        "clean a.txt -o out",
        "build notes --holdout 0.1 -o notes/out.db",
    ],
)
def test_a_command_can_be_run_again_with_the_same_result(run, command):
    run(*command.split())
    first = {path: path.read_bytes() for path in Path().rglob("out.*") if path.suffix != ".zip"}
    run(*command.split())
    assert {path: path.read_bytes() for path in first} == first
