"""Fetches a published model and prepares it. This is Forewrite's only use of the network."""

import shutil
from collections.abc import Callable
from pathlib import Path

from forewrite_models.atomic_file import drafts_for
from forewrite_models.errors import ForewriteError
from forewrite_models.neural.inference.pieces import Pieces
from forewrite_models.neural.manifest import (
    DEFAULT_MODEL,
    DEFAULT_REVISION,
    FILES,
    FORMAT,
    MANIFEST,
    TOKENIZER,
    write_manifest,
)
from forewrite_models.neural.setup.checkpoint import CONFIG, Architecture, Checkpoint
from forewrite_models.neural.setup.graph import write_graph


def download(name: str) -> Path:
    """The model's folder in the Hugging Face cache. No code or pickle is fetched."""
    from huggingface_hub import hf_hub_download, snapshot_download

    revision = DEFAULT_REVISION if name == DEFAULT_MODEL else None
    try:
        # The configuration comes first, so that a model that cannot be used is refused quickly.
        Architecture(Path(hf_hub_download(name, CONFIG, revision=revision)))
        wanted = [TOKENIZER, "model*.safetensors"]
        return Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    except ForewriteError:
        raise
    except Exception as error:  # the hub's own, its HTTP client's and the system's
        reason = next(filter(None, str(error).splitlines()), type(error).__name__)
        raise ForewriteError(f"cannot download {name}: {reason}") from error


def check_target(target: Path) -> None:
    if any(target.glob("[!.]*")) and not (target / MANIFEST).exists():
        raise ForewriteError(f"{target} holds other files; name a new folder")


def prepare(
    source: Path, target: Path, name: str, on_progress: Callable[[int, int], object]
) -> None:
    """A model already in the target stays until the new one is whole."""
    check_target(target)
    checkpoint = Checkpoint(source)
    shape = checkpoint.architecture
    if Pieces(source / TOKENIZER).token_count > shape.tokens:
        raise ForewriteError("the tokeniser has more tokens than the model")
    # A server starts afresh when the manifest changes, so that goes last.
    with drafts_for(target, [*FILES[FORMAT], MANIFEST]) as draft:
        shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
        write_graph(checkpoint, draft, lambda layer: on_progress(layer, shape.layers))
        write_manifest(draft, name, shape.start_token)
