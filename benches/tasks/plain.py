"""A second baseline, for context only: native tools used plainly, which is `rg -n` and then a read of each hit."""

from contenders.base import Call, call

from tasks.conversation import bash
from tasks.kinds import Callers, Change, Clue, Rename, Review, Signature
from tasks.native import MOST_TURNS, Native, numbered_lines

LINES_BEFORE_HIT, LINES_PER_READ = 20, 100

Hits = dict[str, dict[int, str]]


class Plain(Native):
    name = "plain-native"

    def search(self, pattern: str) -> Hits:
        return numbered_lines(self.talk.turn(bash(f"{self.rg} -t{self.language.type} '{pattern}'"))[0])

    def read_around(self, hits: Hits) -> None:
        """A hundred lines at each hit that an earlier range does not cover."""
        calls: list[Call] = []
        for path, lines in hits.items():
            covered = 0
            for line in lines:
                if line > covered:
                    offset = max(line - LINES_BEFORE_HIT, 1)
                    calls.append(call("Read", file_path=path, offset=offset, limit=LINES_PER_READ))
                    covered = offset + LINES_PER_READ - 1
        self.talk.turn(*calls)

    def follow(self, trail: tuple[Clue, ...]) -> None:
        while (clues := self.open_clues(trail)) and len(self.talk.turns) < MOST_TURNS:
            texts = self.talk.turn(*(self.grep(it, with_context=False) for it in clues))
            if self.open_clues(trail):
                self.read_around(numbered_lines("\n".join(texts)))

    def callers(self, task: Callers) -> None:
        for names in ([task.name], task.direct) if task.indirect else ([task.name],):
            self.read_around(self.search(rf"\b({'|'.join(names)})\("))
            # A long function starts above the lines that were read.
            if not all(map(self.talk.has_shown, task.direct if names == [task.name] else task.indirect)):
                self.talk.turn(self.grep_callers(list(names)))

    def signature(self, task: Signature) -> None:
        hits = self.find_lists(task)
        self.read_around(hits)
        self.talk.turn(*self.edits(self.extensions(task, hits)))

    def extensions(self, task: Signature, files: Hits) -> list[Change]:
        """One for each call or declaration."""
        changes = []
        for path, lines in files.items():
            text = "\n".join(lines.values())
            for start, end, declares in task.lists(text):
                old = text[start : end + 1]
                changes.append(Change(path, old, f"{old[:-1]}, {task.parameter if declares else task.argument})"))
        return changes

    def rename(self, task: Rename) -> None:
        hits = self.search(rf"\b{task.name}\b")
        self.read_around(hits)
        lines = [(path, line.strip()) for path, found in hits.items() for line in found.values()]
        changes = [Change(path, line, task.renamed(path, line)) for path, line in lines]
        self.talk.turn(*self.edits([it for it in changes if it.old != it.new]))

    def review(self, task: Review) -> None:
        self.talk.turn(bash("git diff main...HEAD"))
        self.grep_changed(task)
