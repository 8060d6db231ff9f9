import gzip
import random
import subprocess
import sys
from pathlib import Path

import pytest

from forewrite_models.prose import prose_text
from forewrite_models.reading import ReadOptions, Unreadable, input_file, is_readable, read_whole
from tests.models.reading import samples
from tests.models.reading.samples import FROM, PARAGRAPHS, SAMPLES


@pytest.fixture
def read(tmp_path):
    def read(name, content, notes=None, **options):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        excerpts = read_whole(path, ReadOptions(**options), 10**6, notes)
        return [text for each in excerpts for text in prose_text(each.text, each.syntax)]

    return read


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_its_plain_text(read, tmp_path, monkeypatch, name):
    assert read(name, SAMPLES[name]) == PARAGRAPHS
    assert is_readable(tmp_path / name)
    monkeypatch.setattr(input_file, "HEAD_BYTES", 130)
    monkeypatch.setattr(input_file, "_READ_SIZE", 7)
    assert read(f"{name}.gz", gzip.compress(SAMPLES[name])) == PARAGRAPHS


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_named(read, name):
    chance, whole = random.Random(0), SAMPLES[name]
    for _ in range(60):
        at = chance.randrange(len(whole))
        try:
            read(name, whole[:at] + chance.randbytes(1) + whole[at + chance.choice([1, 1, 999]) :])
        except Unreadable as error:
            assert str(Path(name)) in str(error)
            assert "\n" not in str(error)


def test_mail_gives_its_subject_and_one_bad_message_costs_only_itself(read):
    good = b"Subject: Re: =?utf-8?q?caf=C3=A9?=\n\nyes\n>From here\n\nFrom there, 10:30\n"
    unknown = b"Content-Type: text/plain; charset=martian\n\nno\n"
    notes = []
    found = read("Inbox", FROM + unknown + FROM + good + FROM + b"To: me\n\n\xe9", notes)
    assert found == ["café", "yes From here", "From there, 10:30"]
    assert [note.label[-9:] for note in notes] == ["message 1", "message 3"]
    assert read("draft.eml", "Anna: thanks\n") == ["Anna: thanks"]


def test_a_column_is_chosen_by_name_or_by_number(read):
    assert read("a.csv", "id,body\n1,red kite\n", column="Body") == ["red kite"]
    assert read("a.csv", "1,red kite\n1,red kite\n", column="2") == ["red kite"] * 2
    assert read("a.json", '{"id": 1, "turns": ["hi", "yes"]}', column="turns") == ["hi", "yes"]


def test_quotation_marks_in_a_tsv_that_does_not_quote(read):
    rows = ['"Go on', '"Yes," he said', '"Wait', 'for me"', "last"]
    assert read("a.tsv", "id\ttext\n" + "".join(f"1\t{row}\n" for row in rows)) == rows
    assert read("a.tsv", 'id\ttext\n1\t"two\nlines"\n') == ["two lines"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,hi\n", r"no column 'text' \(it has 'id', 'body'\).*--column"),
        ("a.csv", "id,text\n1,hi\n2,yes, you\n", "line 3 has more cells"),
        ("a.csv", 'id,text\n1,"hi\n2,you\n', "line 2 is not CSV"),
        ("a.jsonl", '{"text": "a"}\n{"text": 3}', "other than text"),
        ("a.json", '[{"text": "a"}]', "jq -c"),
        ("a.parquet", samples.parquet_file(body=["a"]), "it has 'body'"),
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "a PDF.*pdftotext"),
        ("a.txt", rb"{\rtf1\ansi hello}", "RTF"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n", "subtitle"),
        ("enwiki.xml", '<mediawiki xml:lang="en"><page>', "wiki dump.*wikiextractor"),
        ("notes", b"SQLite format 3\0", "database"),
        ("a.odt", samples.zipped({"a": "b"}), "OpenDocument"),
        ("a.txt", samples.docx(), "zip archive"),
        ("a.docx", samples.epub(), "not a Word document"),
        ("a.txt", random.Random(1).randbytes(500), "binary"),
        ("eng_news-words.txt", "1\tthe\t900\n", "sentences.txt"),
        (
            "a.epub",
            samples.epub(
                **{"META-INF/encryption.xml": '<e><CipherReference URI="b/one%20a.xhtml"/></e>'}
            ),
            "DRM",
        ),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_what_is_not_read_is_named(read, name, content, message, encoding):
    with pytest.raises(Unreadable, match=message):
        read(name, content, encoding=encoding)


def test_a_package_unpacks_within_the_limit(read, monkeypatch):
    monkeypatch.setattr(input_file, "FREE_EXPANSION", 0)
    with pytest.raises(Unreadable, match="unpacks to over"):
        read("a.epub", samples.epub(**{"b/one a.xhtml": " " * 2_000_000}))


def test_no_reader_is_imported_before_it_is_needed():
    script = "import sys, forewrite_models.reading; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"email.message", "html.parser", "xml.etree", "csv", "pyarrow"} & set(loaded)
