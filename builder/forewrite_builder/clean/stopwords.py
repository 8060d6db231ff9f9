"""English function words: for `--stopwords english`, and for the report."""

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

ENGLISH_STOPWORDS = frozenset(
    word + ending for word in _FUNCTION_WORDS.split() for ending in _ENDINGS
)
