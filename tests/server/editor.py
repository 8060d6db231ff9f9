"""Plays the editor to a real server process. `¦` in a text is the cursor."""

import asyncio
import itertools
import json
import re
import sys

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 60


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (met := condition()):
            await asyncio.sleep(0.02)
    return met


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Editor:
    def __init__(self, process, encoding):
        self.process = process
        self.encoding = encoding
        self.section = None  # the answer to workspace/configuration
        self.refuses = False  # whether the server's requests get an error
        self.heard = []  # all that the server sent, apart from awaited answers
        self.texts = {}
        self._answers = {}
        self._ids = itertools.count(1)
        self._listener = asyncio.create_task(self._listen())
        self._log = asyncio.create_task(process.stderr.read())

    @classmethod
    async def launch(cls, *arguments, encoding="utf-16", cwd=None):
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-m", "forewrite_server", *map(str, arguments))
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd
        )
        return cls(process, encoding)

    async def initialize(self, options=None, folder=None, capabilities=None, process_id=None):
        params = {
            "processId": process_id,
            "rootUri": folder and folder.as_uri(),
            "capabilities": {
                "general": {"positionEncodings": [self.encoding]},
                **(capabilities or {}),
            },
            "initializationOptions": options,
        }
        self.capabilities = (await self.request("initialize", params))["capabilities"]
        self.notify("initialized", {})
        await self.settle()

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def send(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def ask(self, method, params=None):
        """The request's id, and a future for the whole response."""
        number = next(self._ids)
        self._answers[number] = asyncio.get_running_loop().create_future()
        self.send(id=number, method=method, params=params)
        return number, self._answers[number]

    async def request(self, method, params=None):
        response = await asyncio.wait_for(self.ask(method, params)[1], PATIENCE)
        if "error" in response:
            raise Refused(response["error"])
        return response["result"]

    async def execute(self, command, *arguments, **more):
        params = {"command": f"forewrite.{command}", "arguments": arguments, **more}
        return await self.request("workspace/executeCommand", params)

    async def settle(self):
        """Two round trips: the server has then also read our answers to what it asked."""
        await self.execute("server.status")
        return await self.execute("server.status")

    async def configure(self, **section):
        self.notify("workspace/didChangeConfiguration", {"settings": {"forewrite": section}})
        await self.settle()

    def said(self, method):
        return [message["params"] for message in self.heard if message.get("method") == method]

    @property
    def messages(self):
        return [params["message"] for params in self.said("window/showMessage")]

    async def wait(self):
        """The exit status, and the log."""
        status = await asyncio.wait_for(self.process.wait(), PATIENCE)
        await self._listener
        return status, (await self._log).decode()

    async def quit(self):
        self.process.stdin.close()
        return await self.wait()

    async def _listen(self):
        while header := await self.process.stdout.readline():
            while await self.process.stdout.readline() != b"\r\n":
                pass
            message = json.loads(await self.process.stdout.readexactly(int(header.split()[1])))
            if "method" not in message and message["id"] in self._answers:
                self._answers.pop(message["id"]).set_result(message)
                continue
            self.heard.append(message)
            if "method" in message and "id" in message and self.refuses:
                self.send(id=message["id"], error={"code": -32603, "message": "No"})
            elif "method" in message and "id" in message:
                is_configuration = message["method"] == "workspace/configuration"
                self.send(id=message["id"], result=[self.section] if is_configuration else None)
        for answer in self._answers.values():
            answer.set_exception(ConnectionError("the server ended"))

    def position(self, before):
        lines = re.split(r"\r\n|\r|\n", before)
        codec, size = CODECS[self.encoding]
        return {
            "line": len(lines) - 1,
            "character": len(lines[-1].encode(codec, "surrogatepass")) // size,
        }

    def open(self, text, uri="untitled:a", language="plaintext"):
        self.texts[uri] = text
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def edit(self, start, end, new, uri="untitled:a"):
        text = self.texts[uri]
        span = {"start": self.position(text[:start]), "end": self.position(text[:end])}
        self.texts[uri] = text[:start] + new + text[end:]
        self.notify(
            "textDocument/didChange",
            {
                "textDocument": {"uri": uri, "version": 2},
                "contentChanges": [{"range": span, "text": new}],
            },
        )

    def save(self, uri):
        self.notify("textDocument/didSave", {"textDocument": {"uri": uri}})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def place(self, index, uri="untitled:a"):
        return {"textDocument": {"uri": uri}, "position": self.position(self.texts[uri][:index])}

    def show(self, marked, uri="untitled:a", language="plaintext"):
        """Opens a text with a cursor mark, and returns the params of a request there."""
        self.open(marked.replace("¦", ""), uri, language)
        return self.place(marked.index("¦"), uri)

    async def items(self, marked, **where):
        result = await self.request("textDocument/completion", self.show(marked, **where))
        return result["items"]

    async def menu(self, marked, **where):
        return [item["textEdit"]["newText"] for item in await self.items(marked, **where)]

    async def accept(self, marked):
        """The text after taking the menu's first item."""
        edit = (await self.items(marked))[0]["textEdit"]
        return self._apply(marked, edit["range"], edit["newText"])

    async def ghost(self, marked):
        """The text after taking the ghost text, if there is any."""
        params = {**self.show(marked), "context": {"triggerKind": 2}}
        items = (await self.request("textDocument/inlineCompletion", params))["items"]
        return self._apply(marked, items[0]["range"], items[0]["insertText"]) if items else None

    def _apply(self, marked, span, new):
        before, after = marked.split("¦")
        assert span["end"] == self.position(before)
        starts = range(len(before), -1, -1)
        start = next(at for at in starts if self.position(before[:at]) == span["start"])
        return before[:start] + new + after

    async def comes_to_offer(self, marked, word, wanted=True):
        """Waits for work in the background to put a word into the menu, or to take it out."""
        async with asyncio.timeout(PATIENCE):
            while (word in await self.menu(marked)) != wanted:
                await asyncio.sleep(0.05)
