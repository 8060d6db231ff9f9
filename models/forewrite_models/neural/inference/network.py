"""Runs the prepared graph on one thread, over a cache with a slot for each token read."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from forewrite_models.arrays import Bools, Floats
from forewrite_models.neural.manifest import EMBEDDINGS, GRAPH

_FLOATS = {"tensor(float)": np.float32, "tensor(float16)": np.float16}
_FATAL_ONLY = 4


class Network:
    def __init__(self, folder: Path) -> None:
        # Official builds can report usage to their maker; the switch is read on import.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        options.enable_mem_pattern = False  # no two passes have the same shapes
        options.enable_cpu_mem_arena = False  # it would keep the peak of loading
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self.tokens: int = self._session.get_outputs()[0].shape[-1]
        self._inputs = {value.name: value for value in self._session.get_inputs()}
        self._embeddings = folder / EMBEDDINGS
        pasts = [value for name, value in self._inputs.items() if name.startswith("past.")]
        # By layer's keys or values, batch (one), head, slot and dimension.
        self._cache = np.zeros((len(pasts), *pasts[0].shape), _FLOATS[pasts[0].type])
        self._binding = self._session.io_binding()
        for past, part in zip(pasts, self._cache, strict=True):
            # With one buffer for both, a pass appends in place and copies nothing.
            buffer = "cpu", 0, part.dtype, part.shape, part.ctypes.data
            self._binding.bind_input(past.name, *buffer)
            self._binding.bind_output(past.name.replace("past", "present"), *buffer)

    def run(self, tokens: Sequence[int], sees: Bools, wanted: Sequence[int]) -> Floats:
        """The probabilities of what follows each wanted token.

        `sees` has a row for each token and a column for each slot in use. The tokens take the last
        slots, and each sees itself and the text before it.
        """
        slots = sees.shape[1]
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "positions": sees.sum(axis=1, dtype=np.int64)[None] - 1,
            "mask": np.where(sees, 0, -np.inf).astype(self._cache.dtype)[None, None],
            "wanted": np.array(wanted, np.int64),
            "last_slot": np.array([slots - 1], np.int32),
            "slots": np.array([slots], np.int32),
        }
        if "embeddings" in self._inputs:
            inputs["embeddings"] = self._embed(tokens)
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        result = np.empty((1, len(wanted), self.tokens), np.float32)
        self._binding.bind_output(
            "probabilities", "cpu", 0, np.float32, result.shape, result.ctypes.data
        )
        self._session.run_with_iobinding(self._binding)
        probabilities: Floats = result[0]
        return probabilities

    def move(self, slots: Sequence[int], start: int) -> None:
        """Puts these slots side by side from `start` on."""
        self._cache[..., start : start + len(slots), :] = self._cache[..., slots, :]

    def _embed(self, tokens: Sequence[int]) -> NDArray[np.uint8]:
        """Read, not mapped, so that the table takes no memory and its file can be replaced."""
        rows = np.empty((1, len(tokens), self._inputs["embeddings"].shape[-1]), np.uint8)
        with self._embeddings.open("rb", buffering=0) as file:
            for token, row in zip(tokens, rows[0], strict=True):
                file.seek(token * len(row))
                file.readinto(row)
        return rows
