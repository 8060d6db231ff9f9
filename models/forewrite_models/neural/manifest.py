"""The folder of a prepared model: where it is, and whether it is whole."""

import json
import zlib
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from forewrite_models.errors import ForewriteError
from forewrite_models.neural import remedies
from forewrite_models.shipped import DATA

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
DEFAULT_REVISION = "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
RUNTIME_PACKAGES = "onnxruntime", "tokenizers"
# Only the VS Code package's server has this folder.
PACKAGED = DATA / "neural"
FORMAT = 2
MANIFEST = "forewrite-neural.json"
GRAPH, WEIGHTS, TOKENIZER = "model.onnx", "model.weights", "tokenizer.json"
EMBEDDINGS = "model.embeddings"
# In the first format, the embeddings are among the weights.
FILES = {1: (GRAPH, WEIGHTS, TOKENIZER), 2: (GRAPH, WEIGHTS, TOKENIZER, EMBEDDINGS)}
# The most tokens that the network can attend to, those of candidate words included.
CAPACITY = 1024


@dataclass(frozen=True)
class Manifest:
    format: int
    name: str
    start_token: int
    checksums: dict[str, int]


def default_folder() -> Path:
    if PACKAGED.exists():
        return PACKAGED
    return platformdirs.user_data_path("forewrite", appauthor=False) / "neural"


def is_usable(folder: Path) -> bool:
    """Whether there is a model, and the runtime for it."""
    return (folder / MANIFEST).exists() and all(map(find_spec, RUNTIME_PACKAGES))


def require_packages(*names: str) -> None:
    if missing := [name for name in names if not find_spec(name)]:
        needs = ", ".join(missing)
        raise ForewriteError(f"The neural model needs {needs}. {remedies.to_get_runtime()}")


def write_manifest(folder: Path, name: str, start_token: int) -> None:
    checksums = {file: _checksum(folder / file) for file in FILES[FORMAT]}
    manifest = Manifest(FORMAT, name, start_token, checksums)
    (folder / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = Manifest(**json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        raise _to_reinstall(folder, f"There is no neural model in {folder}") from None
    except (OSError, ValueError, TypeError) as error:
        raise damaged(folder, MANIFEST) from error
    if manifest.format not in range(1, FORMAT + 1):
        raise _to_reinstall(folder, f"The neural model in {folder} is for a later release")
    return manifest


def verify(folder: Path) -> Manifest:
    """Reads every byte, as damaged weights would load and then give nonsense."""
    manifest = read_manifest(folder)
    for file in FILES[manifest.format]:
        try:
            if _checksum(folder / file) != manifest.checksums[file]:
                raise damaged(folder, file)
        except (OSError, KeyError, TypeError) as error:
            raise damaged(folder, file) from error
    return manifest


def damaged(folder: Path, file: str) -> ForewriteError:
    return _to_reinstall(folder, f"The neural model in {folder} is damaged ({file})")


def _to_reinstall(folder: Path, problem: str) -> ForewriteError:
    chosen = None if folder == default_folder() else folder
    return ForewriteError(f"{problem}. {remedies.to_get_model(chosen)}")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
