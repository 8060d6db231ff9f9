"""The models in use, following their files as these are rebuilt, damaged or deleted."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from forewrite_models.errors import ModelError
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.ngrams.reader import Model
from forewrite_models.shipped import DATA
from forewrite_server.runtime.loop import Loop

# Windows cannot replace a file that is open, so there a model is held only this long at a time.
_HELD_SECONDS = 0.5


class _ModelFile:
    def __init__(self, path: Path, loop: Loop) -> None:
        def release_soon(model: Model) -> None:
            loop.call_later(_HELD_SECONDS, model.release)

        self.path = path
        self.stamp: Stamp | None = stamp(path)
        self.model: Model | None = None
        self.problem: str | None = None
        lets_go = os.name == "nt" and path.parent != DATA
        try:
            self.model = Model(path, on_open=release_soon if lets_go else None)
        except ModelError as error:
            self.problem = str(error)
        except OSError as error:
            self.problem = f"{path}: {error.strerror}"


class ModelFiles:
    def __init__(self, loop: Loop, on_change: Callable[[], None]) -> None:
        self._loop = loop
        self._on_change = on_change
        self._files: list[_ModelFile] = []

    @property
    def models(self) -> list[Model]:
        return [file.model for file in self._files if file.model]

    @property
    def problems(self) -> list[str]:
        return [file.problem for file in self._files if file.problem]

    def use(self, paths: Iterable[Path]) -> None:
        current = {file.path: file for file in self._files if file.stamp == stamp(file.path)}
        wanted = dict.fromkeys(paths)
        self._replace([current.get(path) or _ModelFile(path, self._loop) for path in wanted])

    def refresh(self) -> None:
        """Cheap enough to call before every request."""
        if any(file.stamp != stamp(file.path) for file in self._files):
            self.use(file.path for file in self._files)

    def give_up(self, error: ModelError) -> bool:
        """Stops using the model that failed a read, until its file changes."""
        for file in self._files:
            if file.model and error.path == file.model.path:
                if file.stamp != stamp(file.path):
                    self.refresh()
                    return True
                failed, file.model, file.problem = file.model, None, str(error)
                self._on_change()
                failed.close()
                return True
        return False

    def _replace(self, files: list[_ModelFile]) -> None:
        if files != self._files:
            previous, self._files = self._files, files
            self._on_change()
            for file in previous:
                if file.model and file not in files:
                    file.model.close()
