import pytest
from lsprotocol import converters, types

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_next_word(editor):
    assert (await editor.menu("Come as soon ¦"))[0] == "as"


async def test_context_crosses_a_wrapped_line(editor):
    assert (await editor.menu("Come as soon\n¦"))[0] == "as"


async def test_only_the_typed_letters_are_replaced(editor):
    assert await editor.accept("the mead¦, then") == "the meadow, then"
    assert await editor.accept("I don'¦") == "I don't"


@pytest.mark.parametrize("earlier", ["a\u2028b\n", "a\fb\x85c\n", "a\r\nb\r\n", "a\rb\r"])
async def test_lines_end_only_where_the_protocol_says(editor, earlier):
    assert await editor.accept(f"{earlier}the harb¦") == f"{earlier}the harbour"


async def test_items_have_what_keeps_their_order_and_corrections(editor):
    result = await editor.request("textDocument/completion", editor.show("into teh¦"))
    menu = converters.get_converter().structure(result, types.CompletionList)
    assert menu.is_incomplete
    assert "the" in [item.label for item in menu.items]
    assert {item.filter_text for item in menu.items} == {"teh"}
    ranks = [item["sortText"] for item in await editor.items("¦")]
    assert len(ranks) > 2
    assert ranks == sorted(set(ranks))


async def test_ghost_text_extends_what_is_typed(editor):
    assert (await editor.ghost("We sailed into the harb¦")).startswith("We sailed into the harbour")


async def test_silence(editor):
    assert await editor.ghost("- ¦") is None
    assert await editor.menu("```\nthe harb¦\n```", language="markdown") == []


async def test_ghost_mode_declares_no_trigger_characters(editor):
    assert not editor.capabilities["completionProvider"].get("triggerCharacters")
    assert "inlineCompletionProvider" in editor.capabilities
    assert editor.capabilities["textDocumentSync"]["change"] == 2


@pytest.mark.parametrize("uri", ["file://", "vscode-scm:git/scm0/input?rootUri%3Dfile", "//["])
async def test_buffers_without_a_file(editor, uri):
    assert "harbour" in await editor.menu("the harb¦", uri=uri)
    editor.close(uri)


async def test_a_change_may_carry_the_whole_text(editor):
    editor.open("nothing")
    document = {"uri": "untitled:a", "version": 2}
    changes = [{"text": "the mead"}]
    editor.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    place = {"textDocument": document, "position": {"line": 0, "character": 8}}
    result = await editor.request("textDocument/completion", place)
    assert result["items"][0]["label"] == "meadow"


async def test_a_deleted_sentence_is_no_longer_suggested(editor):
    editor.open("Quillfeather writes. Quillfeather reads.\nAsk Quil")
    ask = editor.request
    assert (await ask("textDocument/completion", editor.place(99)))["items"][0]["label"] == (
        "Quillfeather"
    )
    editor.edit(0, 40, "")
    assert (await ask("textDocument/completion", editor.place(99)))["items"] == []
