import bz2
import gzip
import json
import lzma
import os
import tarfile
import zipfile
from pathlib import Path

import pytest
from dulwich.repo import Repo

from forewrite_builder.tasks import budget
from forewrite_models.reading import input_file
from tests.builder.built import build_record, query
from tests.models.reading import samples
from tests.models.reading.samples import SAMPLES

TEXT = "The red kite isn’t home.\nWe met in London, by the café\n"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_zip(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def test_two_words_make_a_model(counted):
    assert counted("red kite")["red kite"] == 1


def test_a_small_corpus_keeps_what_occurs_once_and_a_large_one_does_not(counted):
    assert "rare bird" in counted("red kite\n" * 1000 + "rare bird")
    assert "rare bird" not in counted("red kite\n" * 50_000 + "rare bird")


@pytest.mark.parametrize("suffix,packer", [(".gz", gzip), (".XZ", lzma), (".bz2", bz2)])
def test_compressed_files(counted, suffix, packer):
    assert counted(None, write(f"a.txt{suffix}", packer.compress(TEXT.encode()))) == counted(TEXT)


def test_folders_and_archives_give_their_text_and_nothing_else(counted, run):
    first, second = TEXT.splitlines()
    files = {
        "a.txt": first,
        "deep/b.md.gz": gzip.compress(second.encode()),
        "photo.png": b"\x89PNG\xff",
        "code.py": "# a comment",
        ".env": "secret",
        ".git/config": "secret",
        "__MACOSX/a.txt": b"\xff",
    }
    for name, content in files.items():
        write(f"notes/{name}", content)
    assert counted(None, "notes") == counted(None, write_zip("notes.zip", files)) == counted(TEXT)
    assert "photo.png: its name is not" in run("build", "notes", "-o", "model.db")
    with tarfile.open("notes.tar.gz", "w:gz") as tar:
        tar.add("notes")
    assert counted(None, "notes.tar.gz") == counted(TEXT)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_counts_as_its_plain_text_named_or_in_a_folder(counted, name):
    path = write(f"in/{name}", SAMPLES[name])
    assert counted(None, path) == counted(None, "in", "--wrapped") == counted(samples.TEXT)


def test_every_command_reads_through_the_same_readers(run):
    write("a.csv", "id,body\n1,red kite\n")
    options = "a.csv", "--column", "body"
    assert run("clean", *options) == "red kite\n"
    assert json.loads(run("report", *options, "--json"))["total"]["words"] == 2
    assert json.loads(run("evaluate", *options, "--json"))[0]["typed_words"] == 2


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_read(counted):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.txt", "red")
        archive.writestr("a.txt", "kite")
    assert counted(None, "a.zip") == counted("red\nkite")


def test_a_bad_file_in_a_folder_is_named_and_adds_nothing(counted, run, small_reads, monkeypatch):
    monkeypatch.setattr(budget, "_LARGEST_BLOCK", 40)
    write("x/a.txt", "red")
    write("x/b.txt", b"half read\n" * 20 + b"caf\xe9")
    write("x/c.pdf", "%PDF-1.4")
    write("x/d.zip", "not packed")
    write("x/e.txt", "kite")
    assert counted(None, "x") == counted("red\nkite")
    said = run("build", "x", "-o", "model.db")
    assert "Read 2 words in 2 lines of 2 files" in said
    assert all(
        part in said for part in ("b.txt: line 21", "c.pdf: it is a PDF", "d.zip: it cannot")
    )


@pytest.fixture
def notes():
    Repo.init(".").close()
    write(".gitignore", "diary/\ncorpus/\n")
    write("notes/a.md", "red kite\n\nWifi password: plumtree\n")
    private = {"passwords.txt": "one", "diary/a.md": "two", "node_modules/a/README.md": "three"}
    for name, word in {**private, ".hidden.md": "four"}.items():
        write(f"notes/{name}", word)
    return {"one", "two", "three", "four", "plumtree"}


def test_nothing_private_travels_from_a_folder(counted, run, notes):
    assert (
        counted(None, "notes") == counted(None, "notes", "--sample", "1.0") == counted("red kite")
    )
    said = run("build", "notes", "-o", "model.db")
    assert "passwords.txt: it looks like credentials" in said
    assert f"diary{os.sep}: git ignores it" in said
    assert "Left out 1 passage" in said
    assert "plumtree" not in run("clean", "notes") + run("report", "notes", "--json")


def test_what_is_asked_for_outright_is_taken(counted, notes):
    assert notes <= set(counted(None, "notes", "--all"))
    assert {"one", "plumtree"} <= set(counted(None, "notes/passwords.txt", "notes/a.md"))
    write("corpus/a.txt", "red")
    assert "red" in counted(None, "corpus")


@pytest.mark.skipif(os.name != "posix", reason="uses links")
def test_a_link_out_of_a_folder_is_not_followed(counted):
    write("x/a.txt", "red")
    Path("x/b.txt").symlink_to(write("outside.txt", "kite").resolve())
    assert "kite" not in counted(None, "x")
    assert "kite" in counted(None, "x", "--all")


def test_a_secret_is_left_out_wherever_a_read_ends(counted, small_reads):
    write("x/a.txt", "red kite\n\nSeed phrase:\nplumtree marmot\n")
    assert counted(None, "x") == counted("red kite")


def test_patterns_are_expanded_where_no_shell_did_it(counted):
    write("x/a.txt", "red"), write("x/b.txt", "kite")
    assert counted(None, "x/*.txt") == counted("red\nkite")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" ", " \t "),
        TEXT.replace("\n", " \n\n\n"),
        TEXT.replace("\nWe", "\n\x00\x1aWe"),
        TEXT.replace("é", "e\u0301").replace("’", "'"),
    ],
)
def test_files_as_people_save_them(counted, small_reads, saved):
    assert counted(None, write("a.txt", saved)) == counted(TEXT)


def test_a_long_line_is_read_whole(counted):
    assert counted("kite " * 8000 + "end\nlast line")["kite"] == 8000


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings(counted, encoding):
    assert counted(TEXT.encode(encoding), "--encoding", encoding) == counted(TEXT)


def test_a_line_break_ends_a_sentence_unless_wrapped(counted, small_reads):
    text = "the red\r\nkite\r\n \r\nflies"
    assert "red kite" not in counted(text)
    assert counted(text, "--wrapped") == counted("the red kite\nflies")


def test_files_do_not_run_into_each_other(counted):
    files = write("x/a.txt", "red"), write("x/b.txt", "kite")
    assert counted(None, *files) == counted(None, "x", "--wrapped") == counted("red\nkite")


def test_marked_up_files_give_their_prose(counted):
    write("x/a.md", "# Birds\n\nThe **red**\n[kite](http://x.org/y)\n\n```\nimport os\n```\n")
    write("x/b.txt", "plain\ntext")
    assert counted(None, "x") == counted("Birds\nThe red kite\nplain\ntext")


def test_usual_written_forms_are_kept(run):
    run("build", "-o", "model.db", stdin="The GitHub page. Then I saw the GitHub logo on github")
    forms = query("model.db", "SELECT form FROM words WHERE form IS NOT NULL")
    assert forms == [("GitHub",), ("I",)]


def test_inputs_of_one_name_stay_apart_and_no_path_is_recorded(run, tmp_path):
    paths = [write(tmp_path / folder / "a.txt", TEXT) for folder in "xy"]
    run("build", *paths, "--dictionary", write(tmp_path / "words", "red"), "-o", "model.db")
    assert [source["name"] for source in build_record("model.db")["sources"]] == ["a", "a-2"]
    assert tmp_path.name.encode() not in Path("model.db").read_bytes()


@pytest.mark.parametrize(
    "name,content,message",
    [
        ("a.txt", "", "a.txt has no words"),
        ("a.txt", "12 ... 3\n\n", "a.txt has no words"),
        ("a.txt", b"one\ntwo\ncaf\xe9 au lait", "a.txt: line 3 (byte 11) is not utf-8"),
        ("a.txt", TEXT.encode("utf-16"), "--encoding"),
        ("a.txt", b"cut off \xe2\x80", "line 1 (byte 8)"),
        ("a.gz", "not packed", "a.gz: it cannot be read"),
        ("a.xz", lzma.compress(TEXT.encode())[:-20], "a.xz: it cannot be read"),
        ("a.zip", "not packed", "a.zip: it cannot be read"),
        ("a.tar.gz", gzip.compress(b"x"), "a.tar.gz: it cannot be read"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(refusal, cache, name, content, message):
    assert message in refusal("build", write(name, content), "-o", "model.db")
    assert [path.name for path in Path().iterdir()] == [name]
    assert not list(cache.rglob("forewrite-work-*"))


def test_a_missing_input(refusal):
    assert "gone.txt" in refusal("build", write("a.txt", TEXT), "gone.txt", "-o", "model.db")


def test_a_line_over_the_limit(refusal):
    text = "short\n" + "word " * (input_file.MAX_LINE_LENGTH // 5 + 1)
    assert "line 2 is longer than the limit" in refusal("build", "-o", "model.db", stdin=text)


def test_a_token_over_the_limit_is_no_word(counted):
    assert counted(f"red {'k' * 100_000} kite")["red <code> kite"] == 1


def test_an_archive_that_expands_past_the_limit(refusal, monkeypatch):
    monkeypatch.setattr(input_file, "FREE_EXPANSION", 1_000_000)
    lines = b"word\n" * 150_000
    packed = write("a.bz2", bz2.compress(lines * 2))
    assert "unpacks to over 200 times" in refusal("build", packed, "-o", "model.db")
    packed = write_zip("a.zip", {"a.txt": lines, "b.txt.gz": gzip.compress(lines)})
    assert "unpacks to over 200 times" in refusal("build", packed, "-o", "model.db")
