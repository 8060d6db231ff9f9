"""pygls's protocol, changed so that every request is answered and no error quotes the writer."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcRequestCancelled,
)
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import MsgId

from forewrite_models.errors import ForewriteError
from forewrite_server.runtime.log import log_error

logger = logging.getLogger(__name__)

# pygls's own documents split lines at the wrong characters and are slow when large, its commands
# never see a progress token, and its exit status is lost.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.EXIT,
)


class Protocol(LanguageServerProtocol):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        for method in _REPLACED:
            del self.fm.builtin_features[method]
        self._wanted: set[MsgId] = set()

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def arrived(self, message: object) -> Callable[[], None]:
        """Called on the reading thread, so that a cancellation overtakes the queue."""
        match message:
            case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as cancelled}}:
                self._wanted.discard(cancelled)
            case {"method": _, "id": int() | str() as msg_id}:
                self._wanted.add(msg_id)
        return partial(self._receive, message)

    def _receive(self, message: object) -> None:
        match message:
            case {"method": str(method), "id": int() | str() as msg_id}:
                self._answer(msg_id, method, message)
            case {"method": str(method)}:
                self._take_notice(method, message)
            case {"method": _, "id": int() | str() as msg_id}:
                self._refuse(msg_id, JsonRpcInvalidRequest())
            case {"id": int() | str() as msg_id, **answer} if msg_id in self._request_futures:
                # To us a client's error and its null are the same: it has nothing to say.
                self._handle_response(msg_id, answer.get("result"))
            case {"result": _} | {"error": _}:
                pass
            case JsonRpcException():
                self._refuse(None, message)
            case {"id": int() | str() as msg_id}:
                self._refuse(msg_id, JsonRpcInvalidRequest())
            case _:
                self._refuse(None, JsonRpcInvalidRequest())

    def _answer(self, msg_id: MsgId, method: str, message: object) -> None:
        is_cancelled = msg_id not in self._wanted and method.startswith("textDocument/")
        self._wanted.discard(msg_id)
        try:
            if is_cancelled:
                raise JsonRpcRequestCancelled
            params = self._params(method, message, is_request=True)
        except JsonRpcException as error:
            self._refuse(msg_id, error)
        else:
            self._handle_request(msg_id, method, params)

    def _take_notice(self, method: str, message: object) -> None:
        try:
            params = self._params(method, message, is_request=False)
        except JsonRpcInvalidParams:
            logger.error("ignored %s, as its params are invalid", method)
        except JsonRpcException:
            pass
        else:
            if method in self.fm.builtin_features:
                self._handle_notification(method, params)
            else:
                self.fm.features[method](params)

    def _params(self, method: str, message: Any, is_request: bool) -> Any:
        """The message's typed params, if it may be handled at this point of the lifecycle."""
        if method == types.EXIT and not is_request:
            return None
        if self._shutdown:
            raise JsonRpcInvalidRequest("The server has been shut down")
        if self._workspace is None and method != types.INITIALIZE:
            raise JsonRpcException("Not initialized yet", types.ErrorCodes.ServerNotInitialized)
        if self._workspace is not None and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("Already initialized")
        self._get_handler(method)
        params_type: Any
        _, response_type, params_type, _ = types.METHOD_TO_TYPES[method]
        if is_request != (response_type is not None):
            raise JsonRpcMethodNotFound.of(method)
        if params_type is None:
            return None
        try:
            return self._converter.structure(message.get("params") or {}, params_type)
        except Exception as error:  # lsprotocol's hooks raise whatever they trip on
            raise JsonRpcInvalidParams from error

    def _refuse(self, msg_id: MsgId | None, error: JsonRpcException) -> None:
        reason = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "error": reason})

    def _send_handler_result(self, future: Future[Any], *, msg_id: MsgId) -> None:
        """Answers a request. A handler may return a Future, to answer later."""
        self._request_futures.pop(msg_id, None)
        if future.cancelled():
            self._refuse(msg_id, JsonRpcRequestCancelled())
        elif isinstance(error := future.exception(), JsonRpcException):
            self._refuse(msg_id, error)
        elif isinstance(error, ForewriteError):
            self._refuse(msg_id, JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed))
        elif error:
            log_error(error)
            self._refuse(msg_id, JsonRpcInternalError())
        elif isinstance(result := future.result(), Future):
            result.add_done_callback(partial(self._send_handler_result, msg_id=msg_id))
        else:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
