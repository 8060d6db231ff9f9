import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from forewrite_models.neural.inference.network import Network
from forewrite_models.neural.inference.token_tree import TokenTree
from forewrite_models.neural.messages import Question
from tests.neural.reference import Reference, divergence


@pytest.fixture
def new_search(tiny):
    from forewrite_models.neural.inference.search import Search

    return lambda: Search(tiny)


def final(search, context, typed="", lead=""):
    *_, answer = search.answers(Question(context, lead, typed))
    assert answer.is_final
    return answer


def test_every_node_agrees_with_a_plain_forward_pass(tiny, tiny_source):
    """Through branches, grafts, deletions and reading that was abandoned half way."""
    chance, reference, tree = random.Random(1), Reference(tiny_source), TokenTree(Network(tiny))
    context = [0]
    for _ in range(40):
        abandoned = tree.read([*context[: chance.randint(1, 60)], *range(1, 70)], room=0)
        for _ in range(chance.choice([0, 0, 0, 2])):
            next(abandoned)
        list(tree.read(context, room=12))
        known = [(tree.root, context)]
        for _ in range(3):
            shoots = {(chance.randrange(len(known)), chance.randrange(6)) for _ in range(4)}
            if new := [(known[i][0], t) for i, t in shoots if t not in known[i][0].children]:
                tree.grow(new)
            known += [(known[i][0].children[t], [*known[i][1], t]) for i, t in shoots]
        for node, tokens in known:
            assert divergence(reference.following(tokens)[-1], node.following) < 6e-3
        context = chance.choice(known)[1] + chance.choice([[], [], [], [9], [*range(30)]])
        context = context[: chance.choice([999, 999, 999, chance.randint(1, len(context))])]


def test_a_word_sums_its_spellings_in_tokens_and_its_end(new_search, tiny_source):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(tiny_source / "tokenizer.json")).compile()
    reference = Reference(tiny_source)
    texts = [tokenizer.decode([token]) for token in range(tokenizer.get_vocab_size())]
    context = [0, *tokenizer.encode("as soon").ids]

    def chance_of(tokens, rest):
        following = reference.following(tokens)[-1]
        if not rest:
            ends = [not (t[0].isalnum() or t[0] in "_'\ufffd") for t in texts]
            return following[ends].sum()
        return sum(
            following[token] * chance_of([*tokens, token], rest[len(text) :])
            for token, text in enumerate(texts)
            if rest.startswith(text)
        )

    answer = final(new_search(), "as soon ", "the")
    assert answer.words["the"] * answer.mass == pytest.approx(chance_of(context, " the"), rel=0.1)


def test_a_model_prepared_by_the_first_release_gives_the_same_words(new_search, tmp_path):
    from forewrite_models.neural.inference.search import Search

    shutil.unpack_archive(Path(__file__).with_name("format1.zip"), tmp_path)
    old, new = (final(search, "as soon ", "the") for search in (Search(tmp_path), new_search()))
    assert old.words["the"] * old.mass == pytest.approx(new.words["the"] * new.mass, rel=0.1)


def test_the_case_that_is_typed_is_preferred(new_search):
    search = new_search()
    for typed in "Har", "har":
        answer = final(search, "into the ", typed)
        shares = answer.stems | answer.words
        assert max(shares, key=shares.get).startswith(typed)
        assert sum(answer.words.values()) + sum(answer.stems.values()) <= 1.001


def test_one_text_leaves_no_trace_in_the_answers_for_another(new_search):
    used = new_search()
    final(used, "the secret is harbour moist London " * 5, "h", lead="the hard ")
    after, fresh = (final(search, "the ", "h") for search in (used, new_search()))
    assert after.words == pytest.approx(fresh.words, rel=1e-3)
    assert after.stems == pytest.approx(fresh.stems, rel=1e-3)


def test_a_word_that_was_weighed_is_not_read_again(new_search):
    search = new_search()
    assert None in list(search.answers(Question("as soon as ", "", "the")))
    assert None not in list(search.answers(Question("as soon as the ", "", "")))


@pytest.mark.parametrize(
    "context",
    ["", "\n\n", "🌊" * 800 + " ", "a\udc80 \0 ", "<s> (", "x " * 1600],
    ids=lambda text: ascii(text[:3]),
)
def test_odd_and_overlong_contexts(new_search, context):
    search = new_search()
    for typed, lead in ("", ""), ("h", ""), ("İ" * 48, ""), ("", "word " * 40):
        assert np.isfinite(final(search, context, typed, lead).mass)
