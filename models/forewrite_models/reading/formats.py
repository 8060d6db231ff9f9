"""Which reader a file needs, by its name and its first bytes; or why it is not read."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from forewrite_models.prose import PlainText, is_prose_path, syntax_for_path
from forewrite_models.reading.input_file import (
    InputFile,
    Unreadable,
    open_input,
    suffix_of,
    unpacked_name,
)

# The line before each message of an mbox. Thunderbird may write no more than `From `.
MBOX_SEPARATOR = rb"From (?:\S+ +\w{3},? [^\r\n]*\d:\d\d[^\r\n]*|-? *)\r?\n"

_READERS = {
    suffix: reader
    for reader, suffixes in {
        "mail_files.read_message": ".eml",
        "mail_files.read_mbox": ".mbox .mbx",
        "html_files.read_html": ".html .htm .xhtml",
        "packages.read_docx": ".docx .docm",
        "packages.read_epub": ".epub",
        "notebooks.read_notebook": ".ipynb",
        "tables.read_delimited": ".csv .tsv .tab",
        "tables.read_json_lines": ".jsonl .ndjson .json",
        "tables.read_parquet": ".parquet",
    }.items()
    for suffix in suffixes.split()
}
_IN_MAILDIR = re.compile(r"(?:^|[/\\])(?:cur|new)[/\\]\d{9,}[._][^/\\]*\.[^/\\]+$")
_MBOX = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + MBOX_SEPARATOR)

_SAVE_AS = "save it as .docx or plain text"
_UNPACK = "unpack it, and name the folder"
_XML = rb"\s*(?:<\?xml[^>]*>\s*)?"
# What it is, what to do, its suffixes, and how it starts.
_UNREAD = [
    ("a PDF", "convert it with pdftotext, or name its source", ".pdf", rb"%PDF-\d"),
    ("RTF", _SAVE_AS, ".rtf", rb"\{\\rtf\d"),
    ("an old or encrypted Office file", _SAVE_AS, ".doc .msg", rb"\xd0\xcf\x11\xe0"),
    ("an OpenDocument or Pages file", _SAVE_AS, ".odt .fodt .pages", None),
    ("a spreadsheet", "save it as CSV", ".xlsx .xls .ods .numbers", None),
    ("a presentation", "export its text", ".pptx .ppt .odp", None),
    ("a Kindle book", "convert it to EPUB", ".mobi .azw .azw3", None),
    ("an Outlook store", "convert it to mbox with readpst", ".pst .ost", rb"!BDN"),
    (
        "a subtitle file",
        "convert it to plain text",
        ".srt .vtt .ass .ssa .sbv",
        rb"WEBVTT\b|\[Script Info\]|\s*\d+\s+\d\d:\d\d:\d\d[,.]\d+ --> ",
    ),
    ("a wiki dump", "extract its text with wikiextractor", "", _XML + rb"<mediawiki\b"),
    ("XML", "extract its text first", ".xml", None),
    (
        "a database",
        "export the text as CSV",
        ".db .sqlite .sqlite3 .mdb .accdb .duckdb",
        rb"SQLite format 3\0",
    ),
    ("a picture", "name files of text", "", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    ("an archive", _UNPACK, ".zip .tar .tgz .7z .rar .zst", rb"7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd"),
    ("a zip archive", "give it its suffix, such as .zip or .docx", "", rb"PK\x03\x04"),
    (
        "packed data",
        "give it its suffix, or unpack it",
        "",
        rb"\x1f\x8b\x08|\xfd7zXZ\0|BZh\d1AY&SY",
    ),
]
_REASONS = [f"it is {kind}, which is not read; {advice}" for kind, advice, _, _ in _UNREAD]
_BY_SUFFIX = {
    suffix: reason
    for reason, (_, _, suffixes, _) in zip(_REASONS, _UNREAD, strict=True)
    for suffix in suffixes.split()
}
# A group for each reason.
_BY_START = re.compile(b"|".join(b"(%b)" % (start or b"(?!)") for *_, start in _UNREAD))


def is_readable(path: Path) -> bool:
    """Whether a file that is met in a folder holds writing. Only an mbox is opened to tell."""
    if has_readable_name(str(path.absolute())):
        return True
    if not _suffix(path.name):
        with suppress(Unreadable), open_input(path) as file:
            return _MBOX.match(file.head) is not None
    return False


def has_readable_name(name: str) -> bool:
    suffix = _suffix(name)
    # Few .json files are corpora, so they are read only when named.
    is_known = suffix in _READERS and suffix != ".json"
    return is_known or is_prose_path(unpacked_name(name)) or _is_in_maildir(name)


def why_unread(name: str) -> str | None:
    """What to tell of a file whose name is that of a format with no reader."""
    return _BY_SUFFIX.get(_suffix(name))


def reader_for(file: InputFile) -> str:
    """As `module.function`. Raises Unreadable for a format that has none."""
    reader = _READERS.get(_suffix(file.name))
    if not reader and _is_in_maildir(file.name) and not is_prose_path(file.name):
        reader = "mail_files.read_message"
    is_package = reader is not None and reader.startswith("packages.")
    if not (is_package and file.head.startswith(b"PK")):
        refuse_unread(file)
    if _MBOX.match(file.head):
        return "mail_files.read_mbox"
    if reader:
        return reader
    if isinstance(syntax_for_path(file.name), PlainText):
        return "plain.read_plain"
    return "plain.read_marked_up"


def refuse_unread(file: InputFile) -> None:
    head = file.head.removeprefix(b"\xef\xbb\xbf")
    match = _BY_START.match(head)
    by_start = _REASONS[match.lastindex - 1] if match and match.lastindex else None
    by_name = why_unread(file.name)
    # Many formats are zip archives or XML, and the more exact word is the better.
    if reason := (by_name or by_start if head.startswith(b"PK") else by_start or by_name):
        raise file.unreadable(reason)


def _is_in_maildir(name: str) -> bool:
    return _IN_MAILDIR.search(name) is not None


@lru_cache(1)  # it is asked several times of each file
def _suffix(name: str) -> str:
    return suffix_of(unpacked_name(name))
