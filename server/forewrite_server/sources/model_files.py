"""The models in use, following their files as these are rebuilt, damaged or deleted."""

from collections.abc import Callable, Iterable
from pathlib import Path

from forewrite_models.errors import ModelError
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.ngrams.reader import Model
from forewrite_server.runtime.loop import Loop


class _ModelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.stamp: Stamp | None = stamp(path)
        self.model: Model | None = None
        self.problem: str | None = None
        try:
            self.model = Model(path)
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
        self._replace([current.get(path) or _ModelFile(path) for path in dict.fromkeys(paths)])

    def refresh(self) -> None:
        """Cheap enough to call before every request."""
        if any(file.stamp != stamp(file.path) for file in self._files):
            self.use(file.path for file in self._files)

    def give_up(self, error: ModelError) -> bool:
        """Stops using the model that failed a read, until its file changes."""
        for file in self._files:
            if file.model and error.path == file.model.path:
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
