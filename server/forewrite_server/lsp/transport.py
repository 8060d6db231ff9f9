"""Bytes to JSON messages and back: LSP's framing on the process's standard streams."""

import json
import os
import re
from collections.abc import Iterator
from typing import BinaryIO

from pygls.exceptions import JsonRpcInvalidRequest, JsonRpcParseError

MAX_MESSAGE_BYTES = 128 << 20
_CHUNK = 1 << 16
# Not anchored, so that a header is found again after a body that was longer than it claimed.
_CONTENT_LENGTH = re.compile(rb"content-length: *(\d{1,15})\s*$", re.IGNORECASE)


def take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Private copies of stdin and stdout, out of reach of stray prints and of child processes."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return incoming, outgoing


def read_messages(stream: BinaryIO) -> Iterator[object]:
    """Each message's JSON, or the JsonRpcException that it deserves, until the stream ends."""
    length = None
    while header := stream.readline(_CHUNK):
        if match := _CONTENT_LENGTH.search(header):
            length = int(match[1])
        elif length is not None and header.isspace():
            if length > MAX_MESSAGE_BYTES:
                yield JsonRpcInvalidRequest(f"A message is over {MAX_MESSAGE_BYTES >> 20} MB")
                while length and (skipped := stream.read(min(length, _CHUNK))):
                    length -= len(skipped)
            else:
                yield _parse(stream.read(length))
            length = None


def _parse(body: bytes) -> object:
    # Neovim passes on bytes that are not UTF-8. A `?` for each keeps the columns right.
    text = body.decode(errors="surrogateescape").encode(errors="replace").decode()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return JsonRpcParseError()


def framed(body: str) -> bytes:
    data = body.encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(data), data)
