"""A progress bar in the editor, under its token, or one of our own if it agrees to show it."""

from concurrent.futures import Future
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from forewrite_server.lsp.registration import client_can


class ProgressBar:
    def __init__(
        self, server: LanguageServer, title: str, token: types.ProgressToken | None
    ) -> None:
        self._bar = server.work_done_progress
        self._title = title
        self._token: types.ProgressToken | None = None
        self._percentage = 0
        self._is_over = False
        if token is not None:
            self._begin(token)
        elif client_can(server, "window.work_done_progress"):
            own = uuid4().hex

            def begin_if_agreed(answer: Future[None]) -> None:
                if not (answer.cancelled() or answer.exception()):
                    self._begin(own)

            asking = server.window_work_done_progress_create(
                types.WorkDoneProgressCreateParams(own)
            )
            asking.add_done_callback(begin_if_agreed)

    def report(self, done: int, total: int) -> None:
        percentage = 100 * done // total
        if self._token is not None and percentage > self._percentage:
            self._percentage = percentage
            self._bar.report(self._token, types.WorkDoneProgressReport(percentage=percentage))

    def end(self) -> None:
        self._is_over = True
        if self._token is not None:
            self._bar.end(self._token, types.WorkDoneProgressEnd())

    def _begin(self, token: types.ProgressToken) -> None:
        if not self._is_over:
            self._token = token
            self._bar.begin(token, types.WorkDoneProgressBegin(title=self._title, percentage=0))
