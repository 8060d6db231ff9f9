"""Reads mail: each message's subject and text, for the mail scanner to drop what they quote."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

from forewrite_models.reading import input_file
from forewrite_models.reading.formats import MBOX_SEPARATOR
from forewrite_models.reading.html_files import html_text
from forewrite_models.reading.input_file import Excerpt, InputFile, ReadOptions, Unreadable

_MARKUP = "message.eml"
# A draft may have no headers at all, and begin with `Anna: thanks`.
_HEADERS = re.compile(rb"(?im)^(?:from|to|subject|date|received|content-type|mime-version):")
# Mail may gain spaces at the ends of lines (RFC 2045), which `email` does not expect.
_PADDING = re.compile(rb"(=|printable|base64|\n)[ \t]+(?=\n)")
_SEPARATOR = re.compile(rb"(?m)^" + MBOX_SEPARATOR)
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")
_LONGEST_SEPARATOR = 1000


def read_message(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    yield _excerpt(file.whole(), options.encoding, file.label)


def read_mbox(file: InputFile, options: ReadOptions) -> Iterator[Excerpt]:
    messages = (message for message in _split(file) if message.strip(b"\xef\xbb\xbf \r\n"))
    for number, message in enumerate(messages, start=1):
        label = f"{file.label}, message {number}"
        try:
            yield _excerpt(_ESCAPED_FROM.sub(rb"\1", message), options.encoding, label)
        except Unreadable as error:
            file.passed_over.append(error)


def _split(file: InputFile) -> Iterator[bytes]:
    """`mailbox.mbox` would need a plain file on disk, and reads it twice."""
    pending = bytearray()
    for number, chunk in enumerate(file.chunks()):
        searched = max(0, len(pending) - _LONGEST_SEPARATOR)
        pending += chunk if number else chunk.removeprefix(b"\xef\xbb\xbf")
        start = 0
        for end, following in [match.span() for match in _SEPARATOR.finditer(pending, searched)]:
            yield bytes(pending[start:end])
            start = following
        del pending[:start]
        if len(pending) > input_file.MAX_PACKAGE_BYTES:
            limit = input_file.MAX_PACKAGE_BYTES >> 20
            raise file.unreadable(f"a message is over the limit of {limit} MiB")
    yield bytes(pending)


def _excerpt(data: bytes, encoding: str, label: str) -> Excerpt:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _PADDING.sub(rb"\1", data)
    try:
        if not _HEADERS.search(data.partition(b"\n\n")[0]):
            text = data.decode(encoding)
        else:
            message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
            subject = " ".join(str(message["subject"] or "").split())
            text = "\n\n".join([f"Subject: {subject}", *_texts(message, encoding)])
    except UnicodeDecodeError as error:
        raise Unreadable(label, f"its text is not {error.encoding}; see --encoding") from error
    except (LookupError, ValueError, AttributeError, RecursionError) as error:
        # An unknown charset, or one of the ways in which `email` fails on a broken header.
        raise Unreadable(label, f"it is damaged mail ({error})") from error
    if len(text) > input_file.MAX_MARKED_UP_LENGTH:
        limit = input_file.MAX_MARKED_UP_LENGTH
        raise Unreadable(label, f"its text is longer than the limit of {limit:,} characters")
    return Excerpt(text.replace("\r\n", "\n"), _MARKUP)


def _texts(part: MIMEPart, encoding: str) -> list[str]:
    """Of alternatives, the first that has text: they go from the plainest (RFC 2046)."""
    kind = part.get_content_type()
    if part.is_attachment():
        return []
    if kind == "multipart/alternative":
        return next(filter(None, (_texts(each, encoding) for each in part.iter_parts())), [])
    if kind.startswith("multipart/"):
        return [text for each in part.iter_parts() for text in _texts(each, encoding)]
    payload = part.get_payload(decode=True)
    if kind not in ("text/plain", "text/html") or not isinstance(payload, bytes):
        return []
    text = payload.decode(part.get_content_charset(encoding))
    if kind == "text/html":
        text = html_text(text, is_mail=True)
    elif str(part.get_param("delsp")).lower() == "yes":  # a line may break in a word (RFC 3676)
        text = re.sub(r"(?<!^--) \r?\n", "", text, flags=re.MULTILINE)
    return [text] if text.strip() else []
