"""Which of the directives of docutils and Sphinx hold prose. MyST has the same ones."""

import re

# Those whose first line is prose too, and those with prose in the body alone. The body of any
# other is code for all we know.
ALL_PROSE = re.compile(
    """admonition|attention|caution|danger|error|hint|important|note|tip|warning|seealso|todo
     | topic|sidebar|margin|rubric|epigraph|highlights|pull-quote|compound|centered|(?:list-)?table
     | version-?(?:added|changed|removed)|deprecated(?:-removed)?|impl-detail
     | dropdown|(?:grid-item-)?card|tab(?:-item)?|exercise|prf:.*""",
    re.VERBOSE | re.IGNORECASE,
)
PROSE_BODY = re.compile(
    """figure|container|only|ifconfig|glossary|hlist|tabs|tab-set|grid(?:-item)?|describe|object
     | envvar|(?:cmd)?option|confval|setting|solution|div|(?:py|c|cpp|js|rst|http|std):.*
     | (?:auto)?(?:function|class|(?:class|static)?method|attribute|property|data|exception
                 | decorator|module)""",
    re.VERBOSE | re.IGNORECASE,
)
