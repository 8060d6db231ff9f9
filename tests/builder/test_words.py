import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from forewrite_builder.cli.main import main
from forewrite_models.personal import learning
from forewrite_models.personal.store_file import store_path


def run(*arguments, status=0, typed=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def listed():
    return run("words", "list").stdout.splitlines()


@pytest.fixture
def model(build_model):
    return build_model("we asked again")


def test_learn_says_what_it_learned_and_what_it_skipped(tmp_path, model):
    (tmp_path / "a.md").write_text("We asked Zorbel. Zorbel asked.")
    (tmp_path / "b.txt").write_bytes("café café".encode("latin-1"))
    (tmp_path / "passwords.md").write_text("plum plum")
    result = run("learn", tmp_path, "--model", model)
    assert "passwords.md: it looks like credentials" in result.stderr
    assert result.stdout == "Learned 5 words from 1 file.\n"
    assert "b.txt" in result.stderr
    assert "--encoding" in result.stderr
    run("learn", tmp_path / "b.txt", "--model", model, "--encoding", "latin-1")
    assert {"Zorbel\tlearned\t2", "café\tlearned\t2"} <= set(listed())


def test_export_clear_and_import_give_the_same_list(tmp_path, model):
    (tmp_path / "a.md").write_text("Zorbel asked Zorbel.")
    run("learn", tmp_path, "--model", model)
    run("words", "add", "OpenKiln", "moist")
    run("words", "block", "moist")
    run("words", "allow", "shit")
    run("words", "abbreviate", "sig", "=Yours,\n\t'); DROP")
    before = json.loads(run("words", "list", "--json").stdout)
    assert len(before) == 7
    run("words", "export", file := tmp_path / "words.json")
    assert "already exists" in run("words", "export", file, status=1).stderr

    run("words", "clear", typed="n\n", status=1)
    assert listed()
    run("words", "clear", "--yes")
    assert listed() == []
    run("words", "import", file)
    run("words", "import", file)
    assert json.loads(run("words", "export").stdout) == before


def test_import_takes_a_plain_list():
    result = run("words", "import", "-", typed="\ufeffZorbel\r\n\r\n# mine\r\na=b\r\n o’er ")
    assert listed() == ["o'er\tadded\t0", "Zorbel\tadded\t0"]
    assert "line 4" in result.stderr


def test_whole_terms_are_added_and_imported():
    terms = ["IPv6", "Node.js", "peer-reviewed", "Priya Raman"]
    run("words", "add", *terms)
    assert listed() == [f"{term}\tadded\t0" for term in terms]
    run("words", "clear", "--yes")
    run("words", "import", "-", typed="\n".join([*terms, "plumKq83zv"]))
    assert listed() == [f"{term}\tadded\t0" for term in terms]


def test_an_export_past_the_limit_still_brings_its_rules_and_words(monkeypatch):
    monkeypatch.setattr(learning, "MAX_TOKENS", 100)
    entries = [{"word": "the", "kind": "learned", "count": 10**9}]
    entries += [
        {"word": "rare", "kind": "learned", "count": 1},
        {"word": "moist", "kind": "blocked"},
    ]
    assert "scaled down" in run("words", "import", "-", typed=json.dumps(entries)).stdout
    assert listed() == ["moist\tblocked\t0", "the\tlearned\t98", "rare\tlearned\t1"]


def test_listing_writes_nothing():
    run("words", "add", "Zorbel")
    # A lock stops root's writes too, which permission bits do not.
    with closing(sqlite3.connect(store_path())) as writer:
        writer.execute("BEGIN IMMEDIATE")
        store_path().chmod(0o444)
        assert listed() == ["Zorbel\tadded\t0"]
    assert store_path().stat().st_mode & 0o777 == 0o444


def test_learned_text_can_be_erased_without_the_rules(tmp_path, model):
    (tmp_path / "a.html").write_text("<p>We asked Zorbel. Zorbel asked.</p>")
    (tmp_path / "b.pdf").write_text("%PDF")
    run("words", "block", "moist")
    for erase in (["learn", "--forget", tmp_path], ["words", "clear", "--learned", "--yes"]):
        assert "b.pdf: it is a PDF" in run("learn", tmp_path, "--model", model).stderr
        assert "Zorbel\tlearned\t2" in listed()
        run(*erase)
        assert listed() == ["moist\tblocked\t0"]


@pytest.mark.parametrize(
    ("arguments", "typed", "cause"),
    [
        (["words", "add", "fine", "plumKq83zv"], None, "looks like a key"),
        (["words", "abbreviate", "x", "\x1b[2J"], None, "control characters"),
        (["words", "import", "-"], b"\xff\xfe", "UTF-8"),
        (["words", "import", "-"], "[{", "JSON"),
        (["words", "import", "-"], '[{"word": "a", "kind": "other"}]', "entry 1"),
        (["learn", "missing.md"], None, "no such file"),
    ],
)
def test_bad_input_gives_one_line_and_stores_nothing(arguments, typed, cause):
    [line] = run(*arguments, typed=typed, status=1).stderr.splitlines()
    assert cause in line
    assert not store_path().exists()
