"""A tiny Llama with random weights, in the form that real ones are published in."""

import json

import numpy as np

WORDS = [" the", " harbour", "bour", " Har", " hard", " as", " soon", "'t", " London", " x"]
CONFIG = {
    "model_type": "llama",
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 1000,
    "tie_word_embeddings": False,
    "bos_token_id": 0,
}


def write_tiny(folder):
    from safetensors.numpy import save_file

    tokenizer = _tokenizer()
    tokens = len(tokenizer["model"]["vocab"])
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps({**CONFIG, "vocab_size": tokens}))
    shapes = {"model.embed_tokens": (tokens, 64), "lm_head": (tokens, 64), "model.norm": (64,)}
    for layer in range(2):
        parts = {
            **dict.fromkeys(["input_layernorm", "post_attention_layernorm"], (64,)),
            **dict.fromkeys(["self_attn.q_proj", "self_attn.o_proj"], (64, 64)),
            **dict.fromkeys(["self_attn.k_proj", "self_attn.v_proj"], (32, 64)),
            **dict.fromkeys(["mlp.gate_proj", "mlp.up_proj"], (96, 64)),
            "mlp.down_proj": (64, 96),
        }
        shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in parts.items()}
    chance = np.random.default_rng(0)
    weights = {
        f"{name}.weight": chance.normal(len(shape) == 1, 0.13, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    return folder


def _tokenizer():
    """Byte-level BPE, in which each byte is written as a printable character."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    tokens = ["<s>", *map(chr, [*printable, *range(256, 512 - len(printable))])]
    merges = []
    for word in WORDS:
        word = word.replace(" ", "Ġ")
        for end in range(2, len(word) + 1):
            if word[:end] not in tokens:
                tokens.append(word[:end])
                merges.append([word[: end - 1], word[end - 1]])
    level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    vocabulary = {token: number for number, token in enumerate(tokens)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {**level, "use_regex": True},
        "decoder": {**level, "use_regex": True},
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merges},
    }
