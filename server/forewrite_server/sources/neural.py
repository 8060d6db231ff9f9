"""Keeps the optional neural model to its settings, and tells the writer once if it fails."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from forewrite_models.errors import ForewriteError
from forewrite_models.file_stamp import stamp
from forewrite_models.prediction.predictor import Predictor
from forewrite_server.lsp.status import Status
from forewrite_server.runtime.loop import Loop
from forewrite_server.settings import NeuralSettings

if TYPE_CHECKING:
    from forewrite_models.neural.adviser import NeuralAdviser

SLOW_AFTER_MISSES = 50
_LOADING_CHECK_SECONDS = 0.1


class Neural:
    """While it is off, nothing of it is imported."""

    def __init__(self, loop: Loop, predictor: Predictor, status: Status) -> None:
        self._loop = loop
        self._predictor = predictor
        self._status = status
        self._settings = NeuralSettings()
        self._manifest: Path | None = None
        self._tried: object = None
        self._adviser: NeuralAdviser | None = None
        self._was_slow = False

    def configure(self, settings: NeuralSettings, base: Path) -> None:
        self._settings, self._manifest = settings, None
        if settings.enabled:
            from forewrite_models.neural.manifest import MANIFEST, default_folder

            chosen = settings.path and base / os.path.expanduser(settings.path)  # noqa: PTH111
            self._manifest = (chosen or default_folder()).absolute() / MANIFEST
        self.refresh()
        if self._adviser:
            self._adviser.wait_seconds = settings.wait_ms / 1000

    def refresh(self) -> None:
        """After a failure, it tries again only with another folder or a new installation."""
        wanted = self._manifest and (self._manifest, stamp(self._manifest))
        if wanted != self._tried:
            self._tried = wanted
            self._stop()
            self._status.set_problems("neural", [])
            if self._manifest:
                self._start(self._manifest.parent)
        if self._adviser:
            self._adviser.check()
        self._mind_speed()

    def close(self) -> None:
        """Sends nothing, as the editor may have gone."""
        if self._adviser:
            self._adviser.close()

    def _stop(self) -> None:
        if self._adviser:
            self._adviser.close()
            self._adviser = None
            self._predictor.set_adviser(None)
            self._status.set_neural(None)

    def _start(self, folder: Path) -> None:
        from forewrite_models.neural.adviser import NeuralAdviser

        try:
            self._adviser = NeuralAdviser(folder, self._settings.wait_ms / 1000, self._give_up)
        except ForewriteError as error:
            self._give_up(error)
            return
        self._was_slow = False
        self._predictor.set_adviser(self._adviser)
        self._watch_loading(self._adviser, folder)

    def _watch_loading(self, adviser: "NeuralAdviser", folder: Path) -> None:
        adviser.check()
        if adviser.is_open and adviser.link.name is not None:
            self._status.set_neural({"name": adviser.link.name, "path": str(folder)})
        elif adviser.is_open:
            self._loop.call_later(
                _LOADING_CHECK_SECONDS, lambda: self._watch_loading(adviser, folder)
            )

    def _mind_speed(self) -> None:
        if self._adviser and not self._was_slow and self._adviser.link.misses >= SLOW_AFTER_MISSES:
            self._was_slow = True
            self._status.show(
                f"The neural model is too slow to answer within {self._settings.wait_ms} ms. "
                "Raise neural.waitMs, or turn it off. Suggestions carry on meanwhile."
            )

    def _give_up(self, error: ForewriteError) -> None:
        self._stop()
        self._status.set_problems("neural", [f"{error} Suggestions carry on without it."])
