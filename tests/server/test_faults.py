import asyncio
import json

import pytest

from tests.server.editor import Refused

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMPLETION = "textDocument/completion"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{not json", -32700),
        (b"", -32700),
        (b"[" * 100_000, -32700),
        (b"\xff\xfe", -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"jsonrpc": "2.0", "id": "x", "method": 3}', -32600),
        (b'{"jsonrpc": "2.0", "id": "x"}', -32600),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_malformed_messages_are_answered(editor, body, code):
    editor.heard.clear()
    editor.send_bytes(body)
    assert "harbour" in await editor.menu("the harb¦")
    answers = [message for message in editor.heard if "method" not in message]
    assert [message["error"]["code"] for message in answers] == [code]


async def test_it_finds_the_next_message_after_a_wrong_length(editor):
    editor.process.stdin.write(b'content-length:2\r\nOther: x\r\n\r\n{"too": "long"}')
    assert "harbour" in await editor.menu("the harb¦")


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        (COMPLETION, None, -32602),
        (COMPLETION, [1], -32602),
        (COMPLETION, {"textDocument": {"uri": "a:"}}, -32602),
        (COMPLETION, {"textDocument": {"uri": "a:"}, "position": {"line": -1}}, -32602),
        ("workspace/executeCommand", {"command": "other"}, -32602),
        ("workspace/executeCommand", {"command": "forewrite.words.block"}, -32602),
        ("textDocument/hover", {}, -32601),
        ("textDocument/didOpen", {}, -32601),
        ("$/other", None, -32601),
        ("initialize", {"capabilities": {}}, -32600),
    ],
)
async def test_bad_requests_are_answered(editor, method, params, code):
    with pytest.raises(Refused) as refusal:
        await editor.request(method, params)
    assert refusal.value.code == code


async def test_a_file_that_is_not_open_is_not_read(editor, tmp_path):
    (file := tmp_path / "a.txt").write_text("the harb")
    editor.texts[file.as_uri()] = "the harb"
    editor.edit(0, 0, "", file.as_uri())
    editor.close(file.as_uri())
    assert (await editor.request(COMPLETION, editor.place(8, file.as_uri())))["items"] == []


@pytest.mark.parametrize("line", [0, 5])
async def test_a_position_past_the_end_is_the_end(editor, line):
    place = {**editor.show("the harb¦"), "position": {"line": line, "character": 2**31 - 1}}
    [item, *_] = (await editor.request(COMPLETION, place))["items"]
    assert item["textEdit"]["range"]["end"] == {"line": 0, "character": 8}


async def test_lone_surrogates(editor):
    assert await editor.accept("\ud83c a\udf0ab the harb¦") == "\ud83c a\udf0ab the harbour"
    assert isinstance(await editor.menu("the harb\ud83c¦"), list)


async def test_bytes_that_are_not_utf8(editor):
    item = {"uri": "untitled:a", "languageId": "text", "version": 1, "text": "caf# the harb"}
    message = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
    editor.send_bytes(json.dumps(message).encode().replace(b"#", b"\xe9"))
    editor.texts["untitled:a"] = item["text"]
    assert (await editor.request(COMPLETION, editor.place(13)))["items"][0]["label"] == "harbour"


async def test_every_request_of_a_burst_is_answered_once(editor):
    place, answers = editor.show("the h¦"), []
    editor.heard.clear()
    for count in range(1000):
        number, answer = editor.ask(COMPLETION, place)
        answers.append(answer)
        if count % 2:
            editor.notify("$/cancelRequest", {"id": number})
    responses = await asyncio.wait_for(asyncio.gather(*answers), 60)
    await editor.settle()
    assert all(response["result"]["items"] for response in responses[::2])
    assert {r["error"]["code"] for r in responses[1::2] if "result" not in r} == {-32800}
    assert editor.heard == []
