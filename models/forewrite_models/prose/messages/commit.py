"""Git commit messages: a subject, a body that is read as Markdown, and trailers."""

import re

from forewrite_models.prose.inline import blank
from forewrite_models.prose.markup import markdown, markdown_inline
from forewrite_models.text.tokens import BREAK

_SUBJECT = "subject"
_DIFF = "diff"

_DIFF_START = re.compile(r"\S{1,3} -{8,} >8 -{8,}|JJ: ignore-rest|diff --git ")
# Git's own choices for `core.commentChar`, and Jujutsu's marker.
_COMMENT = re.compile(r"#|(?:[;@!$%^&|:]|//)(?:\s|$)|JJ:")
# A key with a hyphen makes a trailer, unless a sentence follows it, as in `Follow-up: we still`.
_TRAILER = re.compile(
    r"""(?i:[a-z-]+-(?:by|to|id|on|with)|cc|link|fixes|closes|resolves|refs?|bug):(?:\s|$)
      | [A-Z][A-Za-z]*+(?:-[A-Za-z]++)++:(?<!BREAKING-CHANGE:)(?:\s|$)(?![\w'’]++,?\ [a-z])
      | \(cherry\ picked\ from\ """,
    re.VERBOSE,
)
_CHANGED = re.compile(r"\S{1,2}\t(?:[^:]++: ++)?(.+)|JJ: ++[A-Z] (.+)")
_DIFF_LINE = re.compile(r"(?:\+\+\+ b/|[-+](?!--)|@@ .* @@)(.*)")
_NAME = re.compile(r"(?<![^\W_])[^\W\d_]{4,}+(?![^\W_])")
_SCOPE = re.compile(r"[a-z]++(\([^)]*+(?:\)!?(?=:)|$))")


class Commit:
    start = _SUBJECT
    _body = markdown.Markdown()

    def scan(self, line: str, state: str | markdown.State, /) -> tuple[str, str | markdown.State]:
        if state == _DIFF or _DIFF_START.match(line):
            return blank(line), _DIFF
        if _COMMENT.match(line):
            return blank(line), state
        if isinstance(state, str):
            return (_subject(line), markdown.State()) if line.strip() else (line, state)
        if not state.raw_end and _TRAILER.match(line):
            return blank(line), markdown.State()
        return self._body.scan(line, state)

    def mentions(self, line: str, state: str | markdown.State, /) -> str:
        """The words in the names of the changed files, and in the changed lines."""
        match = (_DIFF_LINE if state == _DIFF else _CHANGED).match(line)
        names = _NAME.findall(match[match.lastindex or 0]) if match else []
        return "".join(f" , {name}" for name in dict.fromkeys(names))


def _subject(line: str) -> str:
    if scope := _SCOPE.match(line):
        line = line[: scope.start(1)] + blank(scope[1]) + line[scope.end() :]
    return markdown_inline.MARKDOWN.mask(line)[0] + BREAK
