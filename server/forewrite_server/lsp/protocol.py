"""pygls's protocol, changed so that every request is answered and no error quotes the writer.

pygls handles the lifecycle and the answers to our own requests. The messages that come at each key
go straight to their handlers, at a fraction of the cost.
"""

import json
import logging
from collections.abc import Callable
from concurrent.futures import Future
from enum import Enum, EnumType
from functools import partial
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcRequestCancelled,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol
from pygls.protocol.json_rpc import MsgId

from forewrite_models.errors import ForewriteError
from forewrite_server.lsp.transport import framed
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
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        for method in _REPLACED:
            del self.fm.builtin_features[method]
        for kind in vars(types).values():
            if isinstance(kind, EnumType):
                converter.register_structure_hook(kind, _member_or_value)
        self.converter = converter
        self._encode = json.JSONEncoder(
            default=converter.unstructure, check_circular=False, separators=(",", ":")
        ).encode
        self.was_shut_down = False
        self._was_initialized = False
        self._asked: set[MsgId] = set()
        self._wanted: set[MsgId] = set()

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
            case {"id": int() | str() as msg_id, "error": _}:
                refusal = types.ResponseError(types.LSPErrorCodes.RequestFailed, "Refused")
                answer: Any = types.ResponseErrorMessage(id=msg_id, error=refusal)
                self.handle_message(answer)
            case {"id": int() | str() as msg_id, "result": result}:
                self.handle_message(JsonRPCResponseMessage(msg_id, self.VERSION, result))
            case {"result": _} | {"error": _}:
                pass
            case JsonRpcException():
                self._refuse(None, message)
            case {"id": int() | str() as msg_id} if msg_id not in self._asked:
                self._refuse(msg_id, JsonRpcInvalidRequest())
            case {"id": int() | str() as msg_id}:  # Lua drops a null result
                self.handle_message(JsonRPCResponseMessage(msg_id, self.VERSION, None))
            case _:
                self._refuse(None, JsonRpcInvalidRequest())

    def send_request(
        self,
        method: str,
        params: Any | None = None,
        callback: Callable[[Any], None] | None = None,
        msg_id: MsgId | None = None,
    ) -> Future[Any]:
        self._asked.add(msg_id := msg_id or f"forewrite-{len(self._asked)}")
        return super().send_request(method, params, callback, msg_id)

    def _answer(self, msg_id: MsgId, method: str, message: object) -> None:
        is_cancelled = msg_id not in self._wanted and method.startswith("textDocument/")
        self._wanted.discard(msg_id)
        try:
            if is_cancelled:
                raise JsonRpcRequestCancelled
            params = self._params(method, message, is_request=True)
            if method in self.fm.builtin_features:
                self._was_initialized = True
                self._hand_to_pygls(method, params, id=msg_id)
                self.was_shut_down = method == types.SHUTDOWN
                return
            result = self.fm.features[method](params)
        except Exception as error:
            self._fail(msg_id, error)
            return
        if isinstance(result, Future):  # a handler may answer later
            result.add_done_callback(lambda done: self._send(msg_id, "result", done.result()))
        else:
            self._send(msg_id, "result", result)

    def _take_notice(self, method: str, message: object) -> None:
        try:
            params = self._params(method, message, is_request=False)
        except JsonRpcInvalidParams:
            logger.error("ignored %s, as its params are invalid", method)
        except JsonRpcException:
            pass
        else:
            if method in self.fm.builtin_features:
                self._hand_to_pygls(method, params)
            else:
                self.fm.features[method](params)

    def _hand_to_pygls(self, method: str, params: object, **more: MsgId) -> None:
        message_type: Any = types.METHOD_TO_TYPES[method][0]
        self.handle_message(message_type(params=params, **more))

    def _params(self, method: str, message: Any, is_request: bool) -> Any:
        """The message's typed params, if it may be handled at this point of the lifecycle."""
        if method == types.EXIT and not is_request:
            return None
        if self.was_shut_down:
            raise JsonRpcInvalidRequest("The server has been shut down")
        if not self._was_initialized and method != types.INITIALIZE:
            raise JsonRpcException("Not initialized yet", types.ErrorCodes.ServerNotInitialized)
        if self._was_initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("Already initialized")
        if method not in self.fm.features and method not in self.fm.builtin_features:
            raise JsonRpcMethodNotFound.of(method)
        params_type: Any
        _, response_type, params_type, _ = types.METHOD_TO_TYPES[method]
        if is_request != (response_type is not None):
            raise JsonRpcMethodNotFound.of(method)
        if params_type is None:
            return None
        try:
            return self.converter.structure(message.get("params") or {}, params_type)
        except Exception as error:  # lsprotocol's hooks raise whatever they trip on
            raise JsonRpcInvalidParams from error

    def _fail(self, msg_id: MsgId, error: Exception) -> None:
        if isinstance(error, JsonRpcException):
            self._refuse(msg_id, error)
        elif isinstance(error, ForewriteError):
            self._refuse(msg_id, JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed))
        else:
            log_error(error)
            self._refuse(msg_id, JsonRpcInternalError())

    def _refuse(self, msg_id: MsgId | None, error: JsonRpcException) -> None:
        self._send(msg_id, "error", {"code": error.code, "message": error.message})

    def _send(self, msg_id: MsgId | None, kind: str, value: object) -> None:
        response = {"jsonrpc": self.VERSION, "id": msg_id, kind: value}
        if self.writer:
            self.writer.write(framed(self._encode(response)))


def _member_or_value(value: Any, kind: type[Enum]) -> Any:
    """LSP forbids failing on a value that a later version has added."""
    try:
        return kind(value)
    except ValueError:
        return value
