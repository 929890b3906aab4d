"""The scripts with parsimon. Where an answer lacks a fact, the native script follows, and both are paid for."""

import re
from collections import Counter

from contenders.base import Call, call

from tasks.kinds import Callers, Change, Clue, Orient, Rename, Review, Signature
from tasks.native import LINES_AROUND_TEXT, Native

# Of 0, 1 and 2, this gives these scripts their lowest cost.
HELPER_DEPTH = 2


class Parsimon(Native):
    """As expert as the native scripts: it asks for brief answers."""

    name = "parsimon"
    server = "parsimon"
    is_brief = True

    def ask(self, tool: str, **arguments: object) -> Call:
        return call(tool, **arguments, **({"brief": True} if self.is_brief else {}))

    def can_look_up(self, clue: Clue) -> bool:
        return True

    def look_up(self, clues: list[Clue]) -> list[Call]:
        symbols = [self.symbol(it) for it in clues if it.form != "text"]
        searches = [
            self.ask("search", query=it.name, context=LINES_AROUND_TEXT, lang=self.language.suffixes[0][1:])
            for it in clues
            if it.form == "text"
        ]
        return searches + ([self.read(symbols)] if symbols else [])

    def symbol(self, clue: Clue) -> str:
        """A method is named with its package where the question gives that, as the native search is narrowed to it."""
        package = self.task.folder.rpartition("/")[2] if clue.owner else ""
        return f"{package}.{clue.symbol}".lstrip(".")

    def grep(self, clue: Clue, with_context: bool = True) -> Call:
        """A read that was refused as ambiguous is repeated with the candidates that it listed."""
        candidates = re.findall(rf"(?m)^  (\S+#\S*\b{re.escape(clue.name)}\S*)  ", self.talk.turns[-1][-1].text)
        return self.read(candidates) if candidates else super().grep(clue, with_context)

    def read(self, symbols: list[str]) -> Call:
        return self.ask("read", targets=symbols, **({"depth": HELPER_DEPTH} if self.is_brief else {}))

    def callers(self, task: Callers) -> None:
        self.talk.turn(self.ask("graph", symbol=task.name, **({"depth": 2} if task.indirect else {})))
        if self.lacks_facts():
            super().callers(task)

    def signature(self, task: Signature) -> None:
        self.talk.turn(self.ask("edit", symbol=task.name, parameter=task.parameter, argument=task.argument))

    def edits(self, changes: list[Change]) -> list[Call]:
        edits = [
            {"path": it.path, "old": it.old, "new": it.new, **({"all": True} if times > 1 else {})}
            for it, times in Counter(changes).items()
        ]
        return [self.ask("edit", edits=edits)]

    def rename(self, task: Rename) -> None:
        symbol = f"{task.path}#{f'{task.owner}.{task.name}'.lstrip('.')}"
        [text] = self.talk.turn(self.ask("edit", edits=[{"symbol": symbol, "rename": task.new}]))
        listed = re.findall(r"(?m)^  (\S+):\d+ (.*)", text.partition("to check:")[2].partition("\nleft ")[0])
        changes = [Change(path, line, task.renamed(path, line)) for path, line in listed]
        if changes := [it for it in changes if it.old != it.new]:
            self.talk.turn(*self.edits(changes))

    def run(self, command: str) -> Call:
        return call("exec", command=command)

    def review(self, task: Review) -> None:
        hunks = [] if self.is_brief else [call("git", view="diff", base="main")]
        self.talk.turn(self.ask("git", view="review", base="main"), *hunks)
        if self.lacks_facts():
            super().review(task)

    def orient(self, task: Orient) -> None:
        self.talk.turn(self.ask("map"))
        if not all(map(self.talk.has_shown, task.folders)) or not all(
            self.talk.knows(it.replace("*", "")) for it, name in task.hubs if not self.talk.has_shown(name)
        ):
            super().orient(task)
        else:
            self.outline_hubs(task)

    def outline(self, paths: list[str]) -> Call:
        is_glob = any("*" in it for it in paths)
        return super().outline(paths) if is_glob else self.ask("read", targets=paths, mode="outline")


class Defaults(Parsimon):
    """For context only: as an agent that never passes `brief` would use it."""

    name = "plain-parsimon"
    is_brief = False
