"""The language server: its lifecycle, and what each message does to the session."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import psutil
from lsprotocol import types
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from forewrite_server import word_commands
from forewrite_server.lsp import items, registration
from forewrite_server.lsp.protocol import Protocol
from forewrite_server.lsp.status import Status
from forewrite_server.lsp.transport import read_messages
from forewrite_server.lsp.uris import path_of
from forewrite_server.runtime.log import log_error
from forewrite_server.session import Session
from forewrite_server.settings import SECTION, read_settings

STATUS_COMMAND = "forewrite.server.status"
EDITOR_CHECK_SECONDS = 2


class ForewriteServer(LanguageServer):
    protocol: Protocol

    def __init__(self, default_models: Sequence[str]) -> None:
        super().__init__("forewrite", version("forewrite"), protocol_cls=Protocol)
        self._status = Status(self)
        self._session = Session(self._status, default_models)
        self._loop = self._session.loop
        self._completion = registration.CompletionRegistration(self)
        self._initial_options: object = None
        self._section: object = None
        self._fetching: Future[Any] | None = None
        self._is_watching = False
        self._may_replace = False  # whether the editor can show ghost text that replaces a word
        self._register_features()

    def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> int:
        """Runs until the editor leaves, and returns the exit status."""
        self.protocol.set_writer(StdoutWriter(outgoing))
        threading.Thread(target=self._read, args=(incoming,), daemon=True).start()
        try:
            self._loop.run()
        except KeyboardInterrupt:
            return 130
        finally:
            self._session.close()
        return 0 if self.protocol.was_shut_down else 1

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show the error's message, which may quote the writer's text."""
        log_error(error)

    def _register_features(self) -> None:
        handlers: dict[str, Callable[[Any], object]] = {
            types.INITIALIZE: self._initialize,
            types.INITIALIZED: self._initialized,
            types.EXIT: lambda _: self._loop.stop(),
            types.TEXT_DOCUMENT_DID_OPEN: self._did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._did_change,
            types.TEXT_DOCUMENT_DID_SAVE: self._did_save,
            types.TEXT_DOCUMENT_DID_CLOSE: lambda p: self._session.closed(p.text_document.uri),
            types.TEXT_DOCUMENT_COMPLETION: self._complete,
            types.TEXT_DOCUMENT_INLINE_COMPLETION: self._complete_inline,
            types.TEXT_DOCUMENT_CODE_ACTION: partial(
                word_commands.code_actions, self, self._session
            ),
            types.WORKSPACE_EXECUTE_COMMAND: self._execute,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._did_change_configuration,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lambda _: self._reconfigure(),
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda p: self._files_changed(
                change.uri for change in p.changes
            ),
            types.WORKSPACE_DID_DELETE_FILES: lambda p: self._files_changed(
                file.uri for file in p.files
            ),
            types.WORKSPACE_DID_RENAME_FILES: lambda p: self._files_changed(
                uri for file in p.files for uri in (file.old_uri, file.new_uri)
            ),
        }
        # Not by pygls's decorators, which set attributes that a bound method cannot take.
        manager = self.protocol.fm
        manager.features.update(handlers)
        manager.commands.update(dict.fromkeys([STATUS_COMMAND, *word_commands.COMMANDS]))
        manager.feature_options.update(
            {
                types.TEXT_DOCUMENT_INLINE_COMPLETION: types.InlineCompletionOptions(),
                types.WORKSPACE_DID_DELETE_FILES: registration.EVERY_FILE,
                types.WORKSPACE_DID_RENAME_FILES: registration.EVERY_FILE,
            }
        )

    def _read(self, incoming: BinaryIO) -> None:
        try:
            for message in read_messages(incoming):
                self._loop.post(self.protocol.arrived(message))
        finally:
            self._loop.post(self._loop.stop)

    def _initialize(self, params: types.InitializeParams) -> None:
        encoding = types.PositionEncodingKind(self.workspace.position_encoding)
        self._session.buffers.encoding = encoding.value
        self._initial_options = params.initialization_options
        match params.capabilities.experimental:
            case {"forewrite": {"replacements": True}}:
                self._may_replace = True
        if self.workspace.root_uri and not self.workspace.folders:
            self.workspace.add_folder(types.WorkspaceFolder(self.workspace.root_uri, "root"))
        self._configure()
        options = self._completion.static_options(self._session.settings.mode)
        self.protocol.fm.feature_options[types.TEXT_DOCUMENT_COMPLETION] = options
        # From inside a container the editor's process cannot be seen at all.
        if params.process_id and psutil.pid_exists(params.process_id):
            self._leave_with_editor(params.process_id)

    def _leave_with_editor(self, process_id: int) -> None:
        if psutil.pid_exists(process_id):
            self._loop.call_later(EDITOR_CHECK_SECONDS, lambda: self._leave_with_editor(process_id))
        else:
            self._loop.stop()

    def _initialized(self, _: types.InitializedParams) -> None:
        self._status.start()
        self._completion.update(self._session.settings.mode)
        registration.watch_settings(self)
        self._fetch_section(None)

    def _did_change_configuration(self, params: types.DidChangeConfigurationParams) -> None:
        settings = params.settings
        self._fetch_section(settings.get(SECTION) if isinstance(settings, dict) else None)

    def _fetch_section(self, pushed: object) -> None:
        def take(section: object) -> None:
            self._section = next((s for s in (section, pushed) if s is not None), self._section)
            self._reconfigure()

        def take_answer(answer: Future[Any]) -> None:
            sections = None if answer.exception() else answer.result()
            take(sections[0] if isinstance(sections, list) and sections else None)

        if registration.client_can(self, "workspace.configuration"):
            wanted = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            self._fetching = self.workspace_configuration(wanted)
            self._loop.when_done(self._fetching, take_answer)
        else:
            take(None)

    def _configure(self) -> None:
        settings, problems = read_settings(self._initial_options, self._section)
        self._status.set_problems("settings", problems)
        self._session.configure(settings, self._folders())

    def _reconfigure(self) -> None:
        self._configure()
        self._completion.update(self._session.settings.mode)
        self._session.index_workspace()
        if self._session.indexer.has_folders and not self._is_watching:
            self._is_watching = True
            self._session.indexer.is_told_of_changes = registration.watch_files(self)

    def _folders(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        return list(filter(None, map(path_of, uris)))

    def _files_changed(self, uris: Iterable[str]) -> None:
        for path in filter(None, map(path_of, uris)):
            self._session.file_changed(path)

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._session.opened(item.uri, item.language_id, item.text)

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            self._session.edit(params.text_document.uri, change)

    def _did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        # The settings on their way may be the ones that pause learning.
        if self._fetching:
            self._loop.when_done(self._fetching, lambda _: self._session.saved(uri))
        else:
            self._session.saved(uri)

    def _complete(self, params: types.CompletionParams) -> items.Json:
        session = self._session
        cursor = session.buffers.cursor(params.text_document.uri, params.position)
        return items.completion_list(cursor, session.predict(session.predictor.suggest, cursor))

    def _complete_inline(self, params: types.InlineCompletionParams) -> items.Json:
        session = self._session
        cursor = session.buffers.cursor(params.text_document.uri, params.position)
        ask = partial(session.predictor.ghost, may_replace=self._may_replace)
        return items.inline_completion_list(cursor, session.predict(ask, cursor))

    def _execute(self, params: types.ExecuteCommandParams) -> object:
        session = self._session
        if params.command == STATUS_COMMAND:
            session.refresh()
            return self._status.as_json()
        return word_commands.execute(self, session, params)
