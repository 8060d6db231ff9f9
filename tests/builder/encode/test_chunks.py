import random

from forewrite_builder.encode.chunks import split_chunks, tokens_of_pieces
from forewrite_models.text.tokens import BOUNDARY, tokenise

PARTS = [
    *"aIAéÉßя中ʼ3²_-—@/:.,;!?…()[]'’\"“”‘„«»*`&#\t\u00a0\u0301\u00ad\ufffc\x00",
    *"www mailto Dr ETC word Word US aBcDeFg 12 3pm x1y2z3w4 http:// isn't".split(),  # noqa: SIM905
    *("l", "dell'", "al", "IPv6", ".js", "т"),
    *("-", "-", "word", "$", "%", "’s", "'t", "1999", "th", "a_b()", "2020-01-02"),
    "k" * 49,
    "." * 512,
    *"...   ",
]


def test_the_short_cuts_give_what_the_tokeniser_gives():
    chance = random.Random(0)
    lines = ["".join(chance.choices(PARTS, k=chance.randint(0, 7))) for _ in range(40_000)]
    pieces = split_chunks("".join(f"{line}\n" for line in lines).encode()).dictionary
    found = tokens_of_pieces(pieces).to_pylist()
    for piece, tokens in zip(pieces.to_pylist(), found, strict=True):
        assert tokens == tokenise(piece) + [BOUNDARY] * piece.endswith("\n"), piece
