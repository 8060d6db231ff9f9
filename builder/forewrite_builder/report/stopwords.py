"""Chooses the words that the report leaves out to show what a corpus is about."""

from collections.abc import Sequence

import numpy as np

from forewrite_models.arrays import Bools, Ints
from forewrite_models.text.tokens import is_word

COMMONEST = 100
# English function words make up about half of any English text, and under a tenth of others.
_ENGLISH_SHARE = 0.2
_FUNCTION_WORDS = """
    a an the this that these those some any each every all both either neither no none such
    other another more most much many few less own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves one
    who whom whose which what when where why how whether there here then now
    am is are was were be been being have has had having do does did doing
    will would shall should can cannot could may might must ought won't can't shan't ain't let's
    about above across after against along among around at before behind below between by down
    during for from in into of off on onto out over per since through to toward towards under
    until up upon via with within without
    and or but nor so yet if because as than though although while unless once
    not only also just very too again ever even still
"""
_ENDINGS = ("", "'s", "'m", "'re", "'ve", "'d", "'ll", "n't")


def find_stopwords(words: Sequence[str], counts: Ints) -> tuple[Bools, bool]:
    """By word id, and whether the text is English. In another language, its commonest words."""
    english = {word + ending for word in _FUNCTION_WORDS.split() for ending in _ENDINGS}
    uses = counts * np.array([is_word(word) for word in words])
    is_stopword = np.array([word in english for word in words])
    if uses[is_stopword].sum() >= _ENGLISH_SHARE * uses.sum():
        return is_stopword, True
    is_stopword[:] = False
    most = min(COMMONEST, np.count_nonzero(uses) // 10)
    is_stopword[np.argsort(-uses, kind="stable")[:most]] = True
    return is_stopword, False
