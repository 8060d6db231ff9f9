"""Mail: the subject and the writer's own lines, without headers, quotations or signature."""

import re
from typing import Literal

from forewrite_models.prose.inline import blank, cover
from forewrite_models.text.tokens import BREAK

State = Literal["start", "headers", "subject", "body", "signature"]

# A draft may have no headers at all, and begin with `Anna: thanks`.
_FIRST_HEADER = re.compile(
    r"""(?:from|to|cc|bcc|subject|date|received|sender|references|newsgroups|organization
         | mime-version|return-path|user-agent|authentication-results|[\w-]+-(?:to|id|signature)
         | (?:x|content|list|resent|arc|received|thread)-[\w-]++):""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADER = re.compile(r"[!-9;-~]++:|\s++\S")
_SUBJECT = re.compile(r"(?i)subject:(?:\s*+(?:(?:re|fwd?|aw):|\[[^\]]*+\]))*+")
_NEXT_PART = re.compile(r"From \S++ ++\w{3} \w{3} [ \d]\d |Content-(?:Type|Transfer-Encoding): ")
_END = re.compile(r"-- $|diff --git |-{3,} ?(?i:original|forwarded) (?i:message)")
_NOT_OWN = re.compile(r"\s*+>|On \D*+\d.* wrote:$|--\S++$")
_RECIPIENTS = re.compile(r"(?i:to|cc|from):|\s++(?=.*@)")
_ADDRESS = re.compile(r"<[^>]*+>?|(?<!\S)[^\s@]*+@\S*+")
_QUOTED = re.compile(r"\s*+>[\s>]*+|On \D*+\d(?=.* wrote:$)")
_ITEM = re.compile(r"\s*+(?:[-*•]|\d\d?[.)])\s")


class Mail:
    start: State = "start"

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        if _NEXT_PART.match(line):
            return blank(line), "headers"
        if state == "signature":
            return blank(line), state
        if state != "body" and (_FIRST_HEADER if state == "start" else _HEADER).match(line):
            if subject := _SUBJECT.match(line):
                return cover(subject.end(), BREAK) + line[subject.end() :], "subject"
            if state == "subject" and line[0].isspace():
                return line, state
            return blank(line), "headers"
        if _END.match(line):
            return blank(line), "signature"
        if _NOT_OWN.match(line):
            return blank(line), "body"
        if item := _ITEM.match(line):
            return cover(item.end(), BREAK) + line[item.end() :], "body"
        return line, "body"

    def mentions(self, line: str, state: State, /) -> str:
        """Who it is to, and what it quotes."""
        if state in ("start", "headers", "subject") and (header := _RECIPIENTS.match(line)):
            # After a comma, a capital is known to belong to a name.
            return f"{BREAK} , {_ADDRESS.sub(',', line[header.end() :])}"
        if quote := _QUOTED.match(line):
            return _ADDRESS.sub(",", line[quote.end() :]) or BREAK
        return (line.strip() or BREAK) if state == "signature" else ""
