"""Gets paragraphs out of each kind of file that the packages hold, with OPAQUE for inline code."""

import gzip
import html
import json
import re
import struct
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from forewrite_models.prose import prose_text, syntax_for_path
from forewrite_models.text.tokens import OPAQUE

_NOT_PROSE = "pre,script,style,nav,footer,sup,.headerlink,.sphinxsidebar,.field-list,.footer"
_CODE = "code,tt,kbd,samp,var,cmd,file,sys,math,.math,.pre,.code"
# What a program shows on its screen has capitals that prose would not give it.
_LABELS = "gui,key,.guilabel,.guimenu,.guimenuitem,.guibutton,span.emph,.menuitem,.keycode,.literal"
_BLANK_TO_FILL = re.compile(r"\$\d|%(?:\d\$)?[\d.]*[a-z]|\{\w*\}|<\w+>")
_COMMENT = re.compile(r"(?:^[ \t]*//.*\n)+|/\*.*?(?:\n.*?)*?\*/", re.MULTILINE)
_COMMENT_EDGE = re.compile(r"^[ \t]*(?://+!?|/\*+!?|\*+(?!/))|\*+/$", re.MULTILINE)
_QUOTED_CODE = re.compile(r"``?[^`\n]+``?|\|[\w.>*-]+\||\b[\w:.]+\(\)|@[ac] \S+|#[a-z_]\w+")
_BLANK_LINE = re.compile(r"\n\s*\n|\n\s*(?:[-*o]|\d+[.)]) ")
_SPACE_BEFORE = re.compile(r" (?=[,.;:!?%)](?!\w)|(?:n't|'s|'re|'ve|'ll|'d|'m)\b)|(?<=[($]) ")
_MAN_CODE = re.compile(
    r"^\.(?:Ar|Cm|Dv|Er|Ev|Fa|Fl|Fn|Ic|Li|Nm|Pa|Ql|Va|Vt|Xr)\b.*?( [,.;:])?$", re.M
)


def paragraphs(path: Path) -> Iterator[str]:
    data = contents(path)
    if messages := _CATALOGUES.get(path.suffix):
        texts = (message.decode(errors="replace") for message in messages(data))
        return (line for text in texts for line in _BLANK_TO_FILL.sub(OPAQUE, text).splitlines())
    read = next(read for pattern, read in _READERS if fnmatch(path.as_posix(), pattern))
    return read(data.decode(errors="replace"))


def contents(path: Path) -> bytes:
    data = path.read_bytes()
    return gzip.decompress(data) if path.suffix == ".gz" else data


def detokenise(text: str) -> str:
    """`I did n't , ( no ) .` as it was written."""
    text = re.sub(r"``|''|[`\"]| ' ", " ", text)
    return _SPACE_BEFORE.sub("", " ".join(text.split()))


def _html(text: str) -> Iterator[str]:
    page = LexborHTMLParser(text)
    for node in reversed(page.css(_NOT_PROSE)):
        node.decompose()
    for node in reversed(page.css(f"{_CODE},{_LABELS}")):
        node.replace_with(OPAQUE)
    for node in page.css("p, li:not(:has(p, li)), dd:not(:has(p, dd)), div.para"):
        yield node.text()


def _markdown(text: str) -> Iterator[str]:
    return prose_text(text, syntax_for_path("text.md"))


def _wrapped(text: str) -> Iterator[str]:
    return iter(_BLANK_LINE.split(_QUOTED_CODE.sub(OPAQUE, text)))


def _comments(text: str) -> Iterator[str]:
    for comment in _COMMENT.findall(text):
        if len(comment) > 60 and "Copyright" not in comment:
            yield from _wrapped(_COMMENT_EDGE.sub("", comment))


def _manual_page(text: str) -> Iterator[str]:
    text = _MAN_CODE.sub(lambda line: OPAQUE + (line[1] or "").strip(), text)
    return _wrapped(re.sub(r"(?m)^[.'].*$", "", text))


def _json_strings(*keys: str) -> Callable[[str], Iterator[str]]:
    """A reader of the strings that lie, at any depth, under one of the keys."""

    def strings(value: object, wanted: bool) -> Iterator[str]:
        if isinstance(value, str) and wanted:
            yield from value.splitlines()
        elif isinstance(value, list):
            for item in value:
                yield from strings(item, wanted)
        elif isinstance(value, dict):
            for key, item in value.items():
                yield from strings(item, wanted or key in keys)

    return lambda text: strings(json.loads(text), False)


def _chat(text: str) -> Iterator[str]:
    for message in _json_strings("text")(text):
        message = message.strip()
        yield message[:1].upper() + message[1:] + "." * message[-1:].isalpha()


def _framenet(text: str) -> Iterator[str]:
    return (detokenise(html.unescape(line)) for line in re.findall("<text>(.*?)</text>", text))


def _tagged(text: str) -> Iterator[str]:
    return map(detokenise, re.sub(r"_[^_\s]+(?!\S)", "", text).splitlines())


def _lower_cased(text: str) -> Iterator[str]:
    return (detokenise(line).capitalize() for line in text.splitlines())


def _wordnet(text: str) -> Iterator[str]:
    """Only the examples that are sentences; the rest are phrases such as `a red car`."""
    for example in re.findall(r'"((?:[A-Z]|s?he |the |they |we |his |her |this )[^"\n]+)"', text):
        yield example[0].upper() + example[1:] + "." * example[-1].isalpha()


def _glosses(text: str) -> Iterator[str]:
    return (gloss for line in text.splitlines() for gloss in line.partition("\t")[2].split(" | "))


def _gettext_messages(data: bytes) -> Iterator[bytes]:
    """The translations in a little-endian catalogue; of plural forms, the first."""
    count, _, table = struct.unpack_from("<3I", data, 8)
    for size, start in struct.iter_unpack("<2I", data[table : table + 8 * count]):
        yield data[start : start + size].partition(b"\0")[0]


def _chromium_messages(data: bytes) -> Iterator[bytes]:
    """The resources of a version 5 pack. Its index has one closing row."""
    [count] = struct.unpack_from("<H", data, 8)
    starts = (start for _, start in struct.iter_unpack("<HI", data[12 : 18 + 6 * count]))
    return (data[start:end] for start, end in pairwise(starts))


_CATALOGUES = {".mo": _gettext_messages, ".pak": _chromium_messages}
_READERS: list[tuple[str, Callable[[str], Iterator[str]]]] = [
    ("*/framenet_v17/*", _framenet),
    ("*/masc_tagged/*", _tagged),
    ("*/movie_reviews/*", _lower_cased),
    ("*/wordnet/data.*", _wordnet),
    ("*/chitchat_dataset/*", _chat),
    ("*/glosses.txt.gz", _glosses),
    ("*/man/man?/*", _manual_page),
    ("*.json", _json_strings("extract", "steps", "text", "description", "dynamic_line")),
    ("*.html", _html),
    ("*.page", _html),
    ("*.md", _markdown),
    ("*.[ch]", _comments),
    ("*.cc", _comments),
    ("*.[ch]pp", _comments),
    ("*.[jr]s", _comments),
    ("*", _wrapped),
]
