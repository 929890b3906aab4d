"""The scripts with each rival: its own tool wherever it has one for the job, and native tools for the rest."""

from abc import ABC, abstractmethod

from contenders.base import Call, call
from contenders.roster import RIVALS

from tasks.kinds import Callers, Clue, Fix, Rename
from tasks.native import Native


class Rival(Native, ABC):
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
        names = [f"{it.owner}.{it.name}".lstrip(".") for it in clues]
        calls = [call("get_function_source", name=it, level=0, force_full=True) for it in names]
        # The source comes without its file, which an edit needs.
        return calls + [RIVALS[self.name].find(it) for it in names if isinstance(self.task, Fix)]

    def callers_of(self, names: list[str]) -> list[Call]:
        return [call("search_codebase", pattern=rf"\b({'|'.join(names)})\(")]


class CodeGraph(Rival):
    name = server = "codegraph"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        return [call("codegraph_node", symbol=f"{it.owner}.{it.name}".lstrip("."), includeCode=True) for it in clues]

    def callers_of(self, names: list[str]) -> list[Call]:
        return [call("codegraph_callers", symbol=it) for it in names]


class Tokensave(Rival):
    name = server = "tokensave"

    def look_up(self, clues: list[Clue]) -> list[Call]:
        return [call("tokensave_body", symbol=f"{it.owner}.{it.name}".lstrip(".")) for it in clues]

    def callers_of(self, names: list[str]) -> list[Call]:
        assert isinstance(self.task, Callers)
        depth = 2 if self.task.indirect and names == [self.task.name] else 1
        return [call("tokensave_callers", symbol=it, max_depth=depth) for it in names]

    def renaming(self, task: Rename) -> Call:
        """It is spared the call that lists this tool, and the longer list."""
        symbol = "::".join(filter(None, (task.path, task.owner, task.name)))
        return call("tokensave_rename", symbol=symbol, new_name=task.new, dry_run=False, allow_heuristic=True)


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
