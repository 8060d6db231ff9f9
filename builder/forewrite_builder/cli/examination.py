"""Talks to a language server as an editor would, for `forewrite doctor`."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from forewrite_models.neural import remedies
from forewrite_models.neural.manifest import RUNTIME_PACKAGES

TIMEOUT_SECONDS = 30
SAMPLE = "as soon "

Report = Callable[[str, str], None]


class _DoctorClient(LanguageClient):
    def __init__(self) -> None:
        super().__init__("forewrite doctor", "1")
        self.last_words: asyncio.Future[str] = asyncio.Future()

    async def server_exit(self, server: asyncio.subprocess.Process) -> None:
        lines = (await server.stderr.read() if server.stderr else b"").splitlines()
        self.last_words.set_result(b"".join(lines[-1:]).decode(errors="replace"))

    async def close(self) -> None:
        if self._server and self._server.returncode is None:
            self._server.kill()
        await self.stop()  # type: ignore[no-untyped-call]


async def examine(command: Sequence[str], options: Any, report: Report) -> list[str]:
    """Reports each step as it succeeds, and returns the problems."""
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    client = _DoctorClient()
    await client.start_io(*command)
    talk = asyncio.create_task(_converse(client, options, report))
    # pygls would wait for ever on a request that is sent after the process has ended.
    client.last_words.add_done_callback(lambda _: talk.cancel())
    try:
        return await asyncio.wait_for(talk, TIMEOUT_SECONDS)
    except TimeoutError:
        return [f"the server gave no answer in {TIMEOUT_SECONDS} s"]
    except JsonRpcException as error:
        return [f"the server refused a request: {error}"]
    except (RuntimeError, OSError, asyncio.CancelledError):
        await client.close()
        return [f"the server stopped: {await client.last_words or 'it gave no reason'}"]
    finally:
        await client.close()


async def _converse(client: LanguageClient, options: Any, report: Report) -> list[str]:
    start = time.perf_counter()
    hello = types.InitializeParams(
        types.ClientCapabilities(), process_id=os.getpid(), initialization_options=options
    )
    if info := (await client.initialize_async(hello)).server_info:
        report("server", f"{info.name} {info.version}, up in {time.perf_counter() - start:.1f} s")
    client.initialized(types.InitializedParams())

    await _wait_for_neural(client, options, report)
    item = types.TextDocumentItem("untitled:doctor", "plaintext", 1, SAMPLE)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    place = (types.TextDocumentIdentifier(item.uri), types.Position(0, len(SAMPLE)))
    start = time.perf_counter()
    menu = await client.text_document_completion_async(types.CompletionParams(*place))
    milliseconds = 1000 * (time.perf_counter() - start)
    labels = [item.label for item in getattr(menu, "items", [])]
    report("menu", f"“{SAMPLE}” → {', '.join(labels[:5]) or 'nothing'} ({milliseconds:.0f} ms)")
    context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic)
    inline = types.InlineCompletionParams(context, *place)
    ghosts = getattr(await client.text_document_inline_completion_async(inline), "items", [])
    report("ghost text", f"“{SAMPLE}” → {ghosts[0].insert_text if ghosts else 'nothing'}")

    status = await _status(client)
    for model in status["models"]:
        report("model", f"{model['name']}: {model['path']}")
    await client.shutdown_async(None)
    client.exit(None)
    return list(status["problems"]) or ([] if labels else ["the server suggested nothing"])


async def _status(client: LanguageClient) -> Any:
    ask = types.ExecuteCommandParams("forewrite.server.status")
    return await client.workspace_execute_command_async(ask)


async def _wait_for_neural(client: LanguageClient, options: Any, report: Report) -> None:
    """It loads in the background."""
    match options:
        case {"neural": {"enabled": False}}:
            report("neural", "off")
        case {"neural": {"enabled": True} | {"path": str()}}:
            start = time.perf_counter()
            while not (status := await _status(client))["problems"]:
                if any(model.get("kind") == "neural" for model in status["models"]):
                    report("neural", f"on, loaded in {time.perf_counter() - start:.1f} s")
                    return
                await asyncio.sleep(0.1)
        case _:
            has_runtime = all(map(find_spec, RUNTIME_PACKAGES))
            advice = remedies.to_get_model() if has_runtime else remedies.to_get_runtime()
            report("neural", f"off; it makes suggestions much better. {advice}")
