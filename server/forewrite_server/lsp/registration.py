"""What the server registers with the editor as it runs: menu triggers, and files to watch."""

import string

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

_COMPLETION = types.TEXT_DOCUMENT_COMPLETION
# Letters too, as Neovim opens its menu for trigger characters only.
_MENU_TRIGGERS = list(" '’-" + string.ascii_letters)

EVERY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**"), scheme="file")]
)


class CompletionRegistration:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._registered_mode: str | None = None

    def static_options(self, mode: str) -> types.CompletionOptions | None:
        """None if it will be registered later: a client told twice shows every item twice."""
        if self._is_dynamic:
            return None
        return types.CompletionOptions(trigger_characters=_triggers(mode))

    def update(self, mode: str) -> None:
        if not self._is_dynamic or mode == self._registered_mode:
            return
        if self._registered_mode:
            previous = types.Unregistration(id=_COMPLETION, method=_COMPLETION)
            self._server.client_unregister_capability(types.UnregistrationParams([previous]))
        options = types.CompletionRegistrationOptions(trigger_characters=_triggers(mode))
        _register(self._server, _COMPLETION, options)
        self._registered_mode = mode

    @property
    def _is_dynamic(self) -> bool:
        return _may_register(self._server, "text_document.completion")


def watch_files(server: LanguageServer) -> bool:
    """Whether the editor will. It is asked about everything, as a moved folder is one event."""
    if not _may_register(server, "workspace.did_change_watched_files"):
        return False
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    _register(server, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
    return True


def watch_settings(server: LanguageServer) -> None:
    if _may_register(server, "workspace.did_change_configuration"):
        _register(server, types.WORKSPACE_DID_CHANGE_CONFIGURATION, None)


def client_can(server: LanguageServer, capability: str) -> bool:
    return bool(get_capability(server.client_capabilities, capability))


def _may_register(server: LanguageServer, feature: str) -> bool:
    return client_can(server, f"{feature}.dynamic_registration")


def _register(server: LanguageServer, method: str, options: object) -> None:
    registration = types.Registration(id=method, method=method, register_options=options)
    server.client_register_capability(types.RegistrationParams([registration]))


def _triggers(mode: str) -> list[str]:
    return _MENU_TRIGGERS if mode == "menu" else []
