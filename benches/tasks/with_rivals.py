"""The scripts with each rival: its own tool wherever it has one for the job, and native tools for the rest.

Where a rival can read code in two ways, each has a script, and the cheaper one counts for each task.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

from contenders.base import Call, call
from contenders.roster import RIVALS

from tasks.kinds import Callers, Clue, Fix, Rename
from tasks.native import Native


class Rival(Native, ABC):
    native_kinds = ("signature", "review", "orient")

    def can_look_up(self, clue: Clue) -> bool:
        return clue.form == "function"

    @abstractmethod
    def callers_of(self, names: list[str]) -> list[Call]: ...

    def callers(self, task: Callers) -> None:
        self.talk.turn(*self.callers_of([task.name]))
        if task.indirect and all(map(self.talk.knows, task.direct)) and self.lacks_facts():
            self.talk.turn(*self.callers_of(list(task.direct)))
        if self.lacks_facts():
            super().callers(task)

    def renaming(self, task: Rename) -> Call | None:
        return None

    def rename(self, task: Rename) -> None:
        """What its tool refuses or leaves is done natively. It is spared the search that would tell it so."""
        if asked := self.renaming(task):
            self.talk.turn(asked)
        if not asked or task.check(self.talk.box, ""):
            super().rename(task)


class TokenSavior(Rival):
    name = server = "token-savior"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        names = [it.symbol for it in clues]
        calls = [call("get_function_source", name=it, level=0, force_full=True) for it in names]
        # The source comes without its file, which an edit needs.
        return calls + [RIVALS[self.name].find(it) for it in names if isinstance(self.task, Fix)]

    def callers_of(self, names: list[str]) -> list[Call]:
        return [call("search_codebase", pattern=rf"\b({'|'.join(names)})\(")]


class CodeGraph(Rival):
    name = server = "codegraph"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        return [call("codegraph_node", symbol=it.symbol, includeCode=True) for it in clues]

    def callers_of(self, names: list[str]) -> list[Call]:
        return [call("codegraph_callers", symbol=it) for it in names]


class CodeGraphExplore(CodeGraph):
    """With the one tool that it lists by default, which brings a function's neighbours too."""

    settings: ClassVar[dict[str, str]] = {"CODEGRAPH_MCP_TOOLS": "explore"}
    only_kinds = ("explain", "fix")

    def look_up(self, clues: list[Clue]) -> list[Call]:
        return [call("codegraph_explore", query=" ".join(it.symbol for it in clues), maxFiles=len(clues))]


class Tokensave(Rival):
    name = server = "tokensave"

    def can_look_up(self, clue: Clue) -> bool:
        return clue.form != "text"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        return [call("tokensave_body", symbol=it.symbol) for it in clues]

    def callers_of(self, names: list[str]) -> list[Call]:
        assert isinstance(self.task, Callers)
        depth = 2 if self.task.indirect and names == [self.task.name] else 1
        return [call("tokensave_callers", symbol=it, max_depth=depth) for it in names]

    def renaming(self, task: Rename) -> Call:
        """It is spared the call that lists this tool, and the longer list."""
        symbol = "::".join(filter(None, (task.path, task.owner, task.name)))
        return call("tokensave_rename", symbol=symbol, new_name=task.new, dry_run=False, allow_heuristic=True)


class TokensaveContext(Tokensave):
    """With the tool that it tells agents to start with."""

    only_kinds = ("explain", "fix")

    def look_up(self, clues: list[Clue]) -> list[Call]:
        if self.talk.turns and any(step.asked.tool == "tokensave_context" for step in self.talk.turns[-1]):
            return super().look_up(clues)
        # It takes words, and finds nothing for `Type.name`.
        words = " ".join(it.symbol.replace(".", " ") for it in clues)
        return [call("tokensave_context", task=words, include_code=True)]


class Serena(Rival):
    name = server = "serena"

    def can_look_up(self, clue: Clue) -> bool:
        return clue.form != "text"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        paths = [f"{it.owner}/{it.name}".lstrip("/") for it in clues]
        return [call("find_symbol", name_path_pattern=it, include_body=True) for it in paths]

    def callers_of(self, names: list[str]) -> list[Call]:
        """It needs each one's file first, which makes the native call the better one."""
        return [self.grep_callers(names)]

    def renaming(self, task: Rename) -> Call:
        return call("rename_symbol", name_path=task.name, relative_path=task.path, new_name=task.new)
