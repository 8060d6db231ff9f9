"""LaTeX: commands, their arguments, maths and environments."""

import re
from typing import NamedTuple

from forewrite_models.prose.inline import (
    SPACE,
    OpenSpan,
    blank,
    fill_after_aside,
    name_start,
    suffix_end,
)
from forewrite_models.prose.line_mask import LineMask
from forewrite_models.prose.markup import latex_commands as commands
from forewrite_models.prose.markup.latex_commands import APART, FLOWING, GUESS, KEY
from forewrite_models.text.tokens import BREAK, OPAQUE

_MAX_DEPTH = 32
_MAX_DEFINITIONS = 40

_SPECIAL = re.compile(r"[\\{}\]$%~&]")
_MARKUP = re.compile(
    r"""(?P<comment>%.*)
      | (?P<maths>\$\$?|\\[(\[])
      | \\(?:verb\*?|lstinline(?:\[[^\[\]]*+\])?|mintinline\{\w*+\})(?P<verbatim>[^\w\s\[])
      | \\(?P<edge>begin|end)\s?\{(?P<environment>[A-Za-z@]{1,40})\*?\}
      | (?P<letter>\\["'`^~=.](?:\{\\?\w?\}|\\[ij])?|\\[cvuHkr](?:\{\w\}|\ \w)|\\[-_]
                 | \\(?:ss|ae|oe|aa|[oOlL])(?![A-Za-z])(?:\{\})?)
      | \\(?P<command>[A-Za-z@]++)\*?(?:<[\d,+-]++>)?
      | (?P<cell>&|\\\\\*?(?:\[[^\[\]]*+\])?)
      | (?P<space>~|\\(?=&)|\\.?)
      | (?P<typewriter>\{\\tt(?:family)?\b)
      | (?P<brace>[{}\]])""",
    re.VERBOSE,
)
# A percent sign before two hex digits belongs to a URL.
_IN_KEY = re.compile(r"\\.|[{}\]]|%(?![0-9A-F]{2}).*")
_ARGUMENT = re.compile(r"\[|\s*+\{")
_PARAMETERS = re.compile(r"[^{%]*+")
# Two plain words at the start, or three soon after it.
_LOOKS_LIKE_PROSE = re.compile(
    r"""\s*+(?:[AIa]\ )?[^\W\d_]{2}[\w'’-]*+[,:]?\ [^\W\d_]
      | (?:[^{}=%$]|\{[^{}]{0,40}+\}|\$[^$]{0,40}+\$){1,60}?
        (?<![\\\w])[^\W\d_]{2,20}+\ [^\W\d_]{1,20}+\ [^\W\d_]""",
    re.VERBOSE,
)
_TOO_SHORT_TO_TELL = re.compile(r"\s*+([^\W\d_]{0,20}+,?)\s*+(?:%|$)")
_TITLE = re.compile(r"\[[A-Z][a-z]{2}[^\[\]=]*+(?!=)")
_CHUNK = re.compile(r"\s*+<<.*>>=")  # of Sweave or knitr
_DEFINITION = re.compile(
    r"""\\(?:(?:re)?newcommand\*?|def)\s*+\{?(?P<command>\\[A-Za-z]{1,20}+)\}?\s*+
            \{\s*+\\(?P<edge>begin|end)\{(?P<environment>[A-Za-z]{1,20}+)\*?\}\s*+\}
      | \\(?:re)?newenvironment\{(?P<name>[A-Za-z]{1,20}+)\}(?:\[[^\[\]]*+\])*+\s*+
            \{\s*+\\(?:begin\{)?(?P<inner>[A-Za-z]++|\[)
      | \\(?:lstnewenvironment|DefineVerbatimEnvironment)\{(?P<listing>[A-Za-z]{1,20}+)\}""",
    re.VERBOSE,
)
_SHORTENED = re.compile(r"(?<=[^\W\d_]{2}\.)(?:\\\ |\\$|~)")
_MATHS_BODY = r"(?:\\(?:text|mbox)\w*+\{[^{}]*+\}|[^$\\%]++|\\.)*+"
_MATHS_REST = {
    "$": _MATHS_BODY + r"\$",
    "$$": r".*?\$\$",
    "\\(": r".*?\\\)",
    "\\[": r".*?\\\]",
}


class Group(NamedTuple):
    closer: str
    is_prose: bool
    fill: str  # for the closer, and for the contents too unless they are prose
    then: commands.Command | None = None  # the arguments still to come after this one
    undecided: str | None = None  # the start of an argument that the next line may show to be prose


class Private(NamedTuple):
    """A command or an environment that the document defines, and that holds no prose."""

    name: str  # a command's has its backslash
    fill: str
    environment: str = ""  # the one that a command begins or ends
    ends: bool = False


class State(NamedTuple):
    groups: tuple[Group, ...] = ()
    awaited: commands.Command | None = None
    span: OpenSpan = None
    in_preamble: bool = False
    private: tuple[Private, ...] = ()


class Latex:
    start = State()

    def scan(self, line: str, state: State, /) -> tuple[str, State]:
        if not line or line.isspace():
            # A paragraph's end bounds the harm of an unclosed brace or dollar.
            in_environment = state.span and state.span[1] not in _MATHS_REST.values()
            span = state.span if in_environment else None
            return line, State((), None, span, state.in_preamble, state.private)
        if not state.span and _CHUNK.match(line):
            return blank(line), state._replace(span=(SPACE, r"\s*+@(?:\s.*|$)"))
        if state[:-1] == self.start[:-1] and not _SPECIAL.search(line):
            return line, state
        return _Line(line, state).scan()


class _Line(LineMask):
    def __init__(self, text: str, state: State) -> None:
        super().__init__(text, state.span)
        self.groups = list(state.groups)
        _, self.awaited, _, self.in_preamble, self.private = state
        if self.groups and (group := self.groups[-1]).undecided is not None:
            is_prose = bool(_LOOKS_LIKE_PROSE.match(f"{group.undecided} {text.lstrip()}"))
            self.groups[-1] = Group("}", is_prose, SPACE if is_prose else group.fill, group.then)

    def scan(self) -> tuple[str, State]:
        while self.done < len(self.text):
            if self.span:
                self._finish_span(*self.span)
            elif self.awaited:
                self._open_argument(self.awaited)
            elif self.groups and not self.groups[-1].is_prose:
                self._skip_key(self.groups[-1])
            else:
                self._read_prose()
        awaited = self.awaited if self.awaited and self.awaited.arguments != GUESS else None
        state = State(tuple(self.groups), awaited, self.span, self.in_preamble, self.private)
        return "".join(self.pieces), state

    def _keep(self, end: int) -> None:
        text = self.text[self.done : end]
        self.pieces.append(blank(text) if self.in_preamble and not self.groups else text)
        self.done = end

    def _cover(self, end: int, fill: str) -> None:
        super()._cover(end, SPACE if self.in_preamble and fill == OPAQUE else fill)

    def _open_argument(self, command: commands.Command) -> None:
        self.awaited = None
        opener = _ARGUMENT.match(self.text, self.done)
        fill, kinds = command
        if not opener or (kinds == GUESS and len(opener.group()) > 1):
            return
        if opener.group() == "[":
            self._open(Group("]", False, fill, command), opener.end(), fill)
            return
        kind = kinds[0]
        if kind == GUESS:
            is_prose = not self.in_preamble and _LOOKS_LIKE_PROSE.match(self.text, opener.end())
            kind = FLOWING if is_prose else KEY
            if not self.in_preamble and (
                short := _TOO_SHORT_TO_TELL.match(self.text, opener.end())
            ):
                self._open(Group("}", False, fill, command, short[1]), opener.end(), fill)
                return
        else:
            kinds = kinds[1:]
        then = commands.Command(fill, kinds) if kinds else None
        if kind == KEY or (kind == FLOWING and self.in_preamble and not self.groups):
            self._open(Group("}", False, fill, then), opener.end(), fill)
        elif kind == APART:
            after = fill_after_aside("".join(self.pieces[-2:])) if fill == SPACE else BREAK
            self._open(Group("}", True, after, then), opener.end(), BREAK)
        else:
            self._open(Group("}", True, SPACE, then), opener.end(), SPACE)

    def _open(self, group: Group, end: int, fill: str) -> None:
        if len(self.groups) < _MAX_DEPTH:
            self.groups.append(group)
        self._cover(end, fill)

    def _close(self, end: int) -> None:
        group = self.groups.pop()
        self.awaited = group.then
        self._cover(
            end
            if group.is_prose and group.fill != SPACE
            else suffix_end(self.text, end, group.fill),
            group.fill,
        )

    def _skip_key(self, group: Group) -> None:
        match = _IN_KEY.search(self.text, self.done)
        if not match:
            self._cover(len(self.text), group.fill)
        elif match.group() == group.closer:
            self._close(match.end())
        elif match.group() == "{":
            self._open(Group("}", False, group.fill), match.end(), group.fill)
        else:
            self._cover(match.end(), group.fill)

    def _read_prose(self) -> None:
        special = _SPECIAL.search(self.text, self.done)
        match = special and _MARKUP.match(self.text, special.start())
        if not match:
            self._keep(len(self.text))
            return
        kind, end = match.lastgroup, match.end()
        if kind == "letter":
            self._keep(name_start(self.text, self.done, match.start()))
            self._cover(suffix_end(self.text, end, OPAQUE), OPAQUE)
            return
        # The stop in `suppl.\ material` ends no sentence.
        self._keep(max(self.done, match.start() - bool(_SHORTENED.match(self.text, match.start()))))
        if kind == "command":
            self._command(match[kind], end)
        elif kind == "environment":
            self._environment(match["edge"], match[kind], end)
        elif kind == "maths":
            self._cover(end, OPAQUE)
            self.span = OPAQUE, _MATHS_REST[match[kind]]
        elif kind == "verbatim":
            closer = self.text.find(match[kind].replace("{", "}"), end)
            self._cover(closer + 1 or len(self.text), OPAQUE)
        elif kind == "typewriter":
            self._open(Group("}", False, OPAQUE), end, OPAQUE)
        elif kind == "brace":
            self._brace(match[kind], end)
        elif self.text.startswith("\\&", match.start()):
            self._cover(end, SPACE)
            self._keep(end + 1)
        else:
            self._cover(end, BREAK if kind == "cell" else SPACE)

    def _command(self, name: str, end: int) -> None:
        if definition := _DEFINITION.match(self.text, self.done):
            self._define(definition)
        elif span := self._shorthand_span(name):
            self._cover(end, span[0])
            self.span = span
            return
        command = commands.COMMANDS.get(name) or self._guess_command(end)
        if name in commands.DEFINITIONS and (parameters := _PARAMETERS.match(self.text, end)):
            end = parameters.end()
        elif name == "documentclass":
            self.in_preamble = True
        elif name == "iffalse":
            self.span = SPACE, r".*?\\(?:fi|else)\b"
        elif name == "item" and self.text.startswith("[", end):
            self._open(Group("]", True, BREAK), end + 1, BREAK)
            return
        self._cover(end, command.fill)
        self.awaited = command if command.arguments else None

    def _define(self, match: re.Match[str]) -> None:
        inner = match["environment"] or match["inner"] or "verbatim"
        fill = self._silent_fill("math" if inner == "[" else inner)
        if fill and len(self.private) < _MAX_DEFINITIONS:
            name = match["command"] or match["name"] or match["listing"]
            self.private += (Private(name, fill, inner, match["edge"] == "end"),)

    def _silent_fill(self, environment: str) -> str | None:
        own = (each.fill for each in self.private if each.name == environment)
        return next(own, None) or commands.silent_fill(environment)

    def _shorthand_span(self, name: str) -> OpenSpan:
        for each in self.private:
            if each.name == f"\\{name}" and not each.ends:
                return each.fill, self._environment_rest(each.environment)
        # A usual name may mean something else here, so it is trusted only on a line of its own.
        if name in commands.MATHS_SHORTHANDS and self.text.strip() == f"\\{name}":
            return OPAQUE, rf".*?\\(?:{commands.MATHS_SHORTHANDS[name]}\b|end\{{eq\w++\*?\}})"
        return None

    def _environment_rest(self, name: str) -> str:
        closers = (each.name for each in self.private if each.ends and each.environment == name)
        shorthands = "".join(rf"|\{closer}\b" for closer in closers)
        return rf".*?(?:\\end\s?\{{{name}\*?\}}{shorthands})"

    def _guess_command(self, end: int) -> commands.Command:
        wraps_prose = self.text.startswith("{", end) and _LOOKS_LIKE_PROSE.match(self.text, end + 1)
        return commands.Command(SPACE if wraps_prose else OPAQUE, GUESS)

    def _environment(self, edge: str, name: str, end: int) -> None:
        fill = self._silent_fill(name)
        self._cover(end, OPAQUE if fill == OPAQUE else BREAK)
        if edge == "end":
            return
        if name == "document":
            self.in_preamble = False
        elif fill:
            self.span = fill, self._environment_rest(name)
        elif _TITLE.match(self.text, end) or (
            self.text.startswith("[", end) and commands.THEOREMS.fullmatch(name)
        ):
            self._open(Group("]", True, BREAK), end + 1, BREAK)
        else:
            self.awaited = commands.Command(BREAK, commands.ENVIRONMENT_ARGUMENTS.get(name, GUESS))

    def _brace(self, brace: str, end: int) -> None:
        if brace == "{":
            is_prose = bool(self.groups) or not self.in_preamble
            self._open(Group("}", is_prose, SPACE), end, SPACE)
        elif self.groups and self.groups[-1].closer == brace:
            self._close(end)
        else:
            self._cover(end, SPACE)
