"""A Llama-style model as it is published: `config.json`, safetensors and `tokenizer.json`."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open

from forewrite_models.arrays import Floats
from forewrite_models.errors import ForewriteError

CONFIG = "config.json"
MAX_PARAMETERS = 2_000_000_000

# What the graph computes. A setting that is left out of a configuration has this value too.
_ASSUMED = {
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "rope_scaling": None,
    "rope_interleaved": False,
    "rope_type": "default",
    "quantization_config": None,
}


class Architecture:
    def __init__(self, path: Path) -> None:
        try:
            self._read(json.loads(path.read_bytes()))
        except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError) as error:
            raise ForewriteError(f"{path} is not a model's configuration ({error!r})") from error

    def _read(self, config: dict[str, Any]) -> None:
        if config["model_type"] != "llama":
            raise ForewriteError(
                f"only Llama-style models can be prepared, and this is {config['model_type']!r}"
            )
        config |= config.get("rope_parameters") or {}
        for name, value in _ASSUMED.items():
            if config.get(name, value) != value:
                raise ForewriteError(f"a model with this {name} cannot be prepared")
        self.layers = int(config["num_hidden_layers"])
        self.width = int(config["hidden_size"])
        self.inner_width = int(config["intermediate_size"])
        self.tokens = int(config["vocab_size"])
        self.heads = int(config["num_attention_heads"])
        self.key_heads = int(config.get("num_key_value_heads") or self.heads)
        self.head_width = int(config.get("head_dim") or self.width // self.heads)
        self.epsilon = float(config.get("rms_norm_eps", 1e-6))
        self.rope_theta = float(config.get("rope_theta", 10_000))
        self.ties_embeddings = bool(config.get("tie_word_embeddings"))
        self.start_token = int(config["bos_token_id"])
        attention = 2 * (self.heads + self.key_heads) * self.head_width
        per_layer = self.width * (attention + 3 * self.inner_width)
        if self.layers * per_layer + self.tokens * self.width > MAX_PARAMETERS:
            raise ForewriteError(f"the model has over {MAX_PARAMETERS:,} parameters")


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.architecture = Architecture(folder / CONFIG)
        self._folder = folder
        self._files: dict[str, Any] = {}
        for path in sorted(folder.glob("*.safetensors")):
            try:
                file: Any = safe_open(path, "numpy")
            except SafetensorError as error:
                raise ForewriteError(f"{path} is damaged ({error})") from error
            self._files |= dict.fromkeys(file.keys(), file)

    def weight(self, name: str, *shape: int) -> Floats:
        key = f"{name}.weight"
        if key not in self._files:
            raise ForewriteError(f"no .safetensors file in {self._folder} has {key}")
        weight: Floats = self._files[key].get_tensor(key).astype(np.float32)
        if weight.shape != shape or not np.isfinite(weight).all():
            raise ForewriteError(f"{key} in {self._folder} is damaged or does not fit {CONFIG}")
        return weight
