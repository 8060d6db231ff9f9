"""Llama's forward pass, slowly and in full precision, straight from the published files."""

import json

import numpy as np


class Reference:
    def __init__(self, folder):
        import ml_dtypes  # noqa: F401
        from safetensors.numpy import load_file

        self.config = json.loads((folder / "config.json").read_text())
        stored = load_file(folder / "model.safetensors")
        self.weights = {k.removesuffix(".weight"): v.astype(np.float32) for k, v in stored.items()}

    def following(self, tokens):
        """For each token, the probabilities of the next."""
        table = self.weights["model.embed_tokens"]
        x = table[tokens]
        for layer in range(self.config["num_hidden_layers"]):
            name = f"model.layers.{layer}"
            x = x + self._attend(self._normal(x, f"{name}.input_layernorm"), f"{name}.self_attn")
            y = self._normal(x, f"{name}.post_attention_layernorm")
            gate, up = (y @ self.weights[f"{name}.mlp.{part}_proj"].T for part in ("gate", "up"))
            silu = gate * (1 + np.tanh(gate / 2)) / 2
            x = x + (silu * up) @ self.weights[f"{name}.mlp.down_proj"].T
        return _softmax(self._normal(x, "model.norm") @ self.weights.get("lm_head", table).T)

    def _normal(self, x, name):
        squares = (x * x).mean(axis=1, keepdims=True) + self.config["rms_norm_eps"]
        return x / np.sqrt(squares) * self.weights[name]

    def _attend(self, x, name):
        heads = self.config["num_attention_heads"]
        size = x.shape[1] // heads
        q, k, v = (
            (x @ self.weights[f"{name}.{part}_proj"].T).reshape(len(x), -1, size).swapaxes(0, 1)
            for part in "qkv"
        )
        k, v = (np.repeat(part, heads // len(part), axis=0) for part in (k, v))
        scores = self._rotate(q) @ self._rotate(k).swapaxes(1, 2) / size**0.5
        attention = _softmax(np.where(np.tri(len(x)), scores, -np.inf))
        joined = (attention @ v).swapaxes(0, 1).reshape(len(x), -1).astype(np.float32)
        return joined @ self.weights[f"{name}.o_proj"].T

    def _rotate(self, x):
        half = x.shape[2] // 2
        speeds = float(self.config["rope_theta"]) ** (-np.arange(half) / half)
        turned = (x[..., :half] + 1j * x[..., half:]) * np.exp(
            1j * np.outer(np.arange(x.shape[1]), speeds)
        )
        return np.concatenate([turned.real, turned.imag], axis=2)


def _softmax(x):
    odds = np.exp(x - x.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def divergence(expected, found):
    """Kullback-Leibler, in nats, for each row."""
    return (expected * np.log((expected + 1e-12) / (found + 1e-12))).sum(axis=-1)
