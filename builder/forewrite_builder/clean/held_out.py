"""Keeps a model's held-out lines beside it, so that the model itself holds none of their text."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from forewrite_builder.read.blocks import TextBlock
from forewrite_builder.read.inputs import HELD_OUT_SUFFIX
from forewrite_models.errors import ForewriteError


def held_out_path(model: Path) -> Path:
    return model.with_name(model.name.removesuffix(".db") + HELD_OUT_SUFFIX)


def write_held_out(path: Path, sources: Mapping[str, Sequence[TextBlock]]) -> dict[str, str]:
    """Writes one member for each source. Returns their digests, for the model to record."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, blocks in sources.items():
            with archive.open(f"{name}.txt", "w", force_zip64=True) as member:
                member.writelines(block.lines() for block in blocks)
    return {name: _digest(block.lines() for block in blocks) for name, blocks in sources.items()}


def read_held_out(model: Path, build: Mapping[str, Any]) -> dict[str, list[str]]:
    """Each source's held-out lines as they were written. `build` is from the model's info."""
    digests, path = build.get("held_out"), held_out_path(model)
    if not isinstance(digests, dict) or not digests:
        raise ForewriteError(f"{model} was built without --holdout; name a text")
    try:
        with zipfile.ZipFile(path) as archive:
            texts = {name: archive.read(f"{name}.txt") for name in digests}
    except FileNotFoundError:
        raise ForewriteError(f"{path}, with the held-out lines of {model}, is missing") from None
    except (KeyError, zipfile.BadZipFile, zlib.error):
        texts = {}
    if digests != {name: _digest([text]) for name, text in texts.items()}:
        raise ForewriteError(f"{path} does not hold the held-out lines of {model}")
    return {name: text.decode().split("\n")[:-1] for name, text in texts.items()}


def _digest(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()[:16]
