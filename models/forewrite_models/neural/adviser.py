"""The predictor's neural adviser: asks the worker, waits a little, and mixes in what comes."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from forewrite_models.errors import ForewriteError
from forewrite_models.neural.context import Contexts, is_latin
from forewrite_models.neural.link import Link
from forewrite_models.neural.messages import Question
from forewrite_models.neural.mixing import mix
from forewrite_models.prediction.prediction import Advice, Prediction
from forewrite_models.prediction.ranking.evidence import Candidate


class NeuralAdviser:
    def __init__(
        self,
        folder: Path,
        wait_seconds: float = math.inf,
        on_failure: Callable[[ForewriteError], object] | None = None,
    ) -> None:
        """Loads in the background. A later failure is raised, unless there is a callback for it."""
        self.wait_seconds = wait_seconds
        self.link = Link(folder)
        self.is_open = True
        self._on_failure = on_failure
        self._contexts = Contexts()
        self._deadline = 0.0

    def advise(self, prediction: Prediction, typed: str, ranked: list[Candidate]) -> Advice | None:
        # The later words of a phrase share the wait of its first.
        if not prediction.lead:
            self._deadline = time.monotonic() + self.wait_seconds
        elif self._deadline <= time.monotonic():
            return None
        if not (question := self._question(prediction, typed)):
            return None
        try:
            answer = self.link.ask(question, self._deadline)
        except ForewriteError as error:
            self._fail(error)
            return None
        return answer and mix(prediction.evidence, question, ranked, answer)

    def foresee(self, prediction: Prediction, typed: str) -> bool:
        """Starts on what `advise` will be asked, without waiting. False if the worker is busy."""
        question = self._question(prediction, typed)
        try:
            return not question or self.link.put(question)
        except ForewriteError as error:
            self._fail(error)
            return True

    def check(self) -> None:
        """Notices, without waiting, that the model has loaded or failed."""
        try:
            if self.is_open:
                self.link.wait_until_free(0)
        except ForewriteError as error:
            self._fail(error)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.link.close()

    def _question(self, prediction: Prediction, typed: str) -> Question | None:
        context = self._contexts.before(prediction.nearby.slot)
        if self.is_open and is_latin(typed or context):
            return Question(context, prediction.lead, typed)
        return None

    def _fail(self, error: ForewriteError) -> None:
        self.close()
        if not self._on_failure:
            raise error
        self._on_failure(error)
