"""The Adam optimiser, with weight decay, for arrays that are changed in place."""

from collections.abc import Sequence

import numpy as np

from forewrite_models.arrays import Floats


class Adam:
    def __init__(self, parameters: Sequence[Floats], decay: float) -> None:
        self._state = [(p, np.zeros_like(p), np.zeros_like(p)) for p in parameters]
        self._decay = decay

    def step(self, gradients: Sequence[Floats], rate: float) -> None:
        for (values, momentum, variance), gradient in zip(self._state, gradients, strict=True):
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient**2 - variance)
            values -= rate * (momentum / (np.sqrt(variance) + 1e-7) + self._decay * values)


def schedule(step: int, steps: int) -> float:
    """The share of the full learning rate: a short warm-up, then down to nothing."""
    return min(step / 100, 1 - step / steps)
