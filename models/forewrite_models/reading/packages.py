"""Reads the formats that are XML in a zip archive: Word documents and EPUB books."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from forewrite_models.reading.html_files import html_text
from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions
from forewrite_models.text.tokens import OPAQUE

_WORD_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "oMath": OPAQUE}
# Tracked deletions, the second copy of a text box, and a paragraph's settings, which list tabs.
_WORD_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "oMath", "rt"})
_WORD_NOTES = ("footnotes.xml", "endnotes.xml")


def read_docx(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    """The body, with its tables and text boxes, and then the notes."""
    with _package(file, "a Word document") as archive:
        [body] = [
            relation.attrib["Target"].lstrip("/")
            for relation in _parsed(file, archive, "_rels/.rels")
            if relation.attrib["Type"].endswith("/officeDocument")
        ]
        notes = [posixpath.join(posixpath.dirname(body), name) for name in _WORD_NOTES]
        for name in [body, *(name for name in notes if name in archive.namelist())]:
            with file.member(name, archive.open(name)) as part:
                yield Excerpt("".join(f"{text}\n\n" for text in _word_paragraphs(part) if text))


def read_epub(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    """The chapters, in reading order."""
    with _package(file, "an EPUB book") as archive:
        [root, *_] = _parsed(file, archive, "META-INF/container.xml").iterfind(".//{*}rootfile")
        contents = root.attrib["full-path"]
        book = _parsed(file, archive, contents)
        items = {item.attrib["id"]: item.attrib for item in book.iterfind(".//{*}item")}
        locked = _encrypted(file, archive)
        for reference in book.iterfind(".//{*}itemref"):
            item = items[reference.attrib["idref"]]
            name = posixpath.join(posixpath.dirname(contents), unquote(item["href"]))
            if (name := posixpath.normpath(name)) in locked:
                raise file.unreadable("it is locked by DRM")
            if "html" in item["media-type"] and "nav" not in item.get("properties", "").split():
                with file.member(name, archive.open(name)) as chapter:
                    yield Excerpt(html_text(chapter.whole_text("utf-8")))


@contextmanager
def _package(file: InputFile, kind: str) -> Iterator[ZipFile]:
    try:
        with file.as_zip() as archive:
            yield archive
    except (LookupError, ValueError, ElementTree.ParseError) as error:
        raise file.unreadable(f"it is damaged, or not {kind} ({error})") from error


def _parsed(file: InputFile, archive: ZipFile, name: str) -> Element:
    with file.member(name, archive.open(name)) as part:
        return ElementTree.fromstring(part.whole_text("utf-8"))


def _encrypted(file: InputFile, archive: ZipFile) -> set[str]:
    if (listing := "META-INF/encryption.xml") not in archive.namelist():
        return set()
    references = _parsed(file, archive, listing).iterfind(".//{*}CipherReference")
    return {unquote(reference.attrib["URI"]) for reference in references}


def _word_paragraphs(part: InputFile) -> Iterator[str]:
    """Streamed, as Word writes some twenty times as much XML as text."""
    parser: ElementTree.XMLPullParser[Element] = ElementTree.XMLPullParser(["start", "end"])
    paragraphs: list[list[str]] = []  # the open ones: a text box lies inside a paragraph
    left_out = 0
    for chunk in part.chunks():
        parser.feed(chunk)
        for event, element in parser.read_events():  # type: ignore[misc]
            assert isinstance(element, Element)
            tag = element.tag.rpartition("}")[2]
            if tag in _WORD_LEFT_OUT:
                left_out += 1 if event == "start" else -1
            if left_out:
                continue
            if tag == "p" and event == "start":
                paragraphs.append([])
            elif tag == "p":
                yield " ".join("".join(paragraphs.pop()).split())
                element.clear()
            elif event == "end" and paragraphs:
                text = element.text if tag == "t" else _WORD_CHARACTERS.get(tag)
                paragraphs[-1].append(text or "")
    parser.close()
