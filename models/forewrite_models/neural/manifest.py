"""The folder of a prepared model: where it is, and whether it is whole."""

import json
import zlib
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from forewrite_models.errors import ForewriteError

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
FORMAT = 1
MANIFEST = "forewrite-neural.json"
GRAPH, WEIGHTS, TOKENIZER = FILES = "model.onnx", "model.weights", "tokenizer.json"
# The most tokens that the network can attend to, those of candidate words included.
CAPACITY = 1024

_REINSTALL = "Run `forewrite neural install`"


@dataclass(frozen=True)
class Manifest:
    format: int
    name: str
    start_token: int
    checksums: dict[str, int]


def default_folder() -> Path:
    return platformdirs.user_data_path("forewrite", appauthor=False) / "neural"


def require_packages(*names: str) -> None:
    if missing := [name for name in names if not find_spec(name)]:
        raise ForewriteError(
            f"The neural model needs {', '.join(missing)}. "
            "Install Forewrite with its `neural` extra."
        )


def write_manifest(folder: Path, name: str, start_token: int) -> None:
    checksums = {file: _checksum(folder / file) for file in FILES}
    manifest = Manifest(FORMAT, name, start_token, checksums)
    (folder / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = Manifest(**json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        raise ForewriteError(f"There is no neural model in {folder}. {_REINSTALL}.") from None
    except (OSError, ValueError, TypeError) as error:
        raise damaged(folder, MANIFEST) from error
    if manifest.format != FORMAT:
        raise ForewriteError(f"The neural model in {folder} is for another release. {_REINSTALL}.")
    return manifest


def verify(folder: Path) -> Manifest:
    """Reads every byte, as damaged weights would load and then give nonsense."""
    manifest = read_manifest(folder)
    for file in FILES:
        try:
            if _checksum(folder / file) != manifest.checksums[file]:
                raise damaged(folder, file)
        except (OSError, KeyError, TypeError) as error:
            raise damaged(folder, file) from error
    return manifest


def damaged(folder: Path, file: str) -> ForewriteError:
    return ForewriteError(f"The neural model in {folder} is damaged ({file}). {_REINSTALL}.")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
