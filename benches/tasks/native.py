"""The scripts with a host's own tools, used as well as an expert would. Every other way falls back on these.

They batch all independent calls into one turn, have `rg` print the definition in the call that finds it, get callers'
names from the same call as the calls, change many places with `sed` or `perl`, and stop reading the moment the fact has
been shown.
"""

import re
from collections import Counter, defaultdict
from typing import ClassVar

from contenders.base import Call, call

from tasks.conversation import Conversation, bash
from tasks.kinds import Callers, Change, Clue, Explain, Fix, Orient, Rename, Review, Signature, Task

# Of 20, 30, 45, 60 and 80 lines after a definition, 60 gives these scripts their lowest cost.
LINES_AFTER, LINES_AROUND_TEXT, LINES_READ_ON = 60, 8, 60
MOST_TURNS = 12
RG = "rg --heading -n"


def numbered_lines(output: str) -> dict[str, dict[int, str]]:
    """By file, of what `rg --heading -n` printed."""
    files: dict[str, dict[int, str]] = defaultdict(dict)
    path = ""
    for line in output.split("\n"):
        if found := re.match(r"(\d+)[-:](.*)", line):
            files[path][int(found[1])] = found[2]
        elif line not in ("", "--"):
            path = line
    return files


class Native:
    name: ClassVar[str] = "native"
    # The contender whose tools it also has.
    server: ClassVar[str] = ""
    # What that needs in its environment for this script.
    settings: ClassVar[dict[str, str]] = {}
    # Empty for a script that does every kind of task.
    only_kinds: ClassVar[tuple[str, ...]] = ()
    # Those in which it never calls the server, whose index may then stay behind.
    native_kinds: ClassVar[tuple[str, ...]] = ()

    def __init__(self, task: Task, talk: Conversation) -> None:
        self.task, self.talk, self.language = task, talk, task.language
        # PCRE2 is slower, and only one pattern needs it.
        self.rg = f"{RG} --engine auto" if "(?!" in self.language.function else RG

    def carry_out(self) -> None:
        getattr(self, self.task.kind)(self.task)

    def lacks_facts(self) -> bool:
        return not all(map(self.talk.has_shown, self.task.facts))

    def explain(self, task: Explain) -> None:
        self.follow(task.trail)

    def open_clues(self, trail: tuple[Clue, ...]) -> list[Clue]:
        """Those that can be looked up now and still matter. One name is looked up once."""

        def matters(clue: Clue) -> bool:
            later = [it for it in trail if it.name == clue.reveals]
            return not self.talk.has_shown(clue.reveals) and (not later or any(map(matters, later)))

        return list({it.name: it for it in trail if matters(it) and self.talk.knows(f"{it.owner} {it.name}")}.values())

    def follow(self, trail: tuple[Clue, ...]) -> None:
        looked_up: set[str] = set()
        read_up_to: dict[str, tuple[str, int]] = {}
        while (clues := self.open_clues(trail)) and len(self.talk.turns) < MOST_TURNS:
            indexed = [it for it in clues if it.name not in looked_up and self.can_look_up(it)]
            looked_up |= {it.name for it in indexed}
            rest = [it for it in clues if it not in indexed]
            calls = [self.read_on(*read_up_to[it.name]) if it.name in read_up_to else self.grep(it) for it in rest]
            texts = self.talk.turn(*calls, *(self.look_up(indexed) if indexed else []))
            for clue, text in zip(rest, texts, strict=False):
                if clue.name in read_up_to:
                    path, line = read_up_to[clue.name]
                    read_up_to[clue.name] = (path, line + LINES_READ_ON)
                elif files := numbered_lines(text):
                    path = max(files, key=lambda it: len(files[it]))
                    read_up_to[clue.name] = (path, max(files[path]))

    def can_look_up(self, clue: Clue) -> bool:
        return False

    def look_up(self, clues: list[Clue]) -> list[Call]:
        """For a way that has a tool to read definitions with."""
        raise NotImplementedError

    def grep(self, clue: Clue, with_context: bool = True) -> Call:
        around, after = (f" -C{LINES_AROUND_TEXT}", f" -A{LINES_AFTER}") if with_context else ("", "")
        if clue.form == "text":
            return bash(f"{RG} -F{around} -t{self.language.type} '{clue.name}'")
        if clue.form == "value":
            return bash(f"{RG} -t{self.language.type} '{self.language.value.replace('NAME', clue.name)}'")
        pattern, files = self.language.function.replace("NAME", clue.name), f"-t{self.language.type}"
        if clue.owner and self.language.type == "go":
            pattern = rf"^func \(\w+ \*?{clue.owner}\) {clue.name}\("
        elif clue.owner:
            files = f"-g '{clue.owner}.*'"
        return bash(f"{self.rg}{after} {files} '{pattern}' {self.task.folder}".rstrip())

    def read_on(self, path: str, last_line: int) -> Call:
        return call("Read", file_path=path, offset=last_line + 1, limit=LINES_READ_ON)

    def callers(self, task: Callers) -> None:
        if not all(map(self.talk.has_shown, task.direct)):
            self.talk.turn(self.grep_callers([task.name]))
        if task.indirect:
            self.talk.turn(self.grep_callers(list(task.direct)))

    def grep_callers(self, names: list[str]) -> Call:
        """Each call, under the header of the function before it."""
        calls, header = rf"\b({'|'.join(names)})\(", self.language.function.replace("NAME", r"\w+")
        files = f"$(rg -l -t{self.language.type} '{calls}')"
        return bash(f"{self.rg} -H '{header}|{calls}' {files} | grep -B1 --no-group-separator -E '{calls}|^[a-z]'")

    def signature(self, task: Signature) -> None:
        """One substitution adds the argument everywhere, and another makes it the parameter in the declaration."""
        files = self.find_lists(task)
        text = "\n".join(line for lines in files.values() for line in lines.values())
        lists = list(task.lists(text))
        is_nested = any(text.count("(", start, end) > 1 for start, end, _ in lists)
        inside = r"((?:[^()]|\((?1)\))*)" if is_nested else "[^)]*"
        generics = "(?:<.>)?" if f"{task.name}<" in text else ""
        keyword = next(text[:start].split()[-1] for start, _, declares in lists if declares)
        calls = rf"s/\b{task.name}{generics}\({inside}\K/, {task.argument}/g"
        declaration = rf"s/{keyword} {task.name}[^)]*\K{task.argument}/{task.parameter}/"
        self.talk.turn(bash(f"perl -0pi -e '{calls};{declaration}' $(rg -lw -t{self.language.type} {task.name})"))

    def find_lists(self, task: Signature) -> dict[str, dict[int, str]]:
        """Each call and declaration up to its parenthesis, however many lines that takes."""
        [text] = self.talk.turn(bash(rf"{RG} -U -t{self.language.type} '\b{task.name}(<\w+>)?\([^)]*\)'"))
        return numbered_lines(text)

    def edits(self, changes: list[Change]) -> list[Call]:
        return [
            call(
                "Edit",
                file_path=it.path,
                old_string=it.old,
                new_string=it.new,
                **({"replace_all": True} if times > 1 else {}),
            )
            for it, times in Counter(changes).items()
        ]

    def rename(self, task: Rename) -> None:
        [text] = self.talk.turn(bash(f"{RG} -w {task.name}"))
        substitute, whole, commands = rf"s/\b{task.name}\b/{task.new}/g", [], []
        for path, lines in numbered_lines(text).items():
            meant = [number for number, line in lines.items() if task.is_meant(path, line)]
            if len(meant) == len(lines):
                whole.append(path)
            elif meant:
                commands.append(f"sed -i '{';'.join(f'{number}{substitute}' for number in meant)}' {path}")
        commands += [f"sed -i '{substitute}' {' '.join(whole)}"] if whole else []
        self.talk.turn(bash(" && ".join(commands)))

    def fix(self, task: Fix) -> None:
        self.talk.turn(self.run(task.command))
        self.follow(task.trail)
        repair = Change(task.bug.path, task.bug.new, task.bug.old)
        self.talk.turn(*self.edits([repair]), self.run(task.command))

    def run(self, command: str) -> Call:
        return bash(command)

    def review(self, task: Review) -> None:
        self.talk.turn(bash("git diff -U1 main...HEAD"))
        self.grep_changed(task)

    def grep_changed(self, task: Review) -> None:
        """The calls of what changed its signature, and what is left of an old name."""
        self.talk.turn(bash(rf"{RG} '\b{task.signature.name}\(|\b{task.rename.name}\b'"))

    def orient(self, task: Orient) -> None:
        top = "sort | uniq -c | sort -rn | head"
        self.talk.turn(
            bash(f"rg --files -t{self.language.type} | rg -o '^([^/]+/){{1,{self.folder_depth}}}' | {top} -15"),
            bash(f"rg -oIN -r '$1' '{self.language.imports}' | {top} -8"),
        )
        self.outline_hubs(task)

    @property
    def folder_depth(self) -> int:
        """Where each language's layout keeps its parts."""
        return {"java": 5, "ts": 3, "c": 3}.get(self.language.type, 2)

    def outline_hubs(self, task: Orient) -> None:
        if paths := [path for path, name in task.hubs if not self.talk.has_shown(name)]:
            self.talk.turn(self.outline(paths))

    def outline(self, paths: list[str]) -> Call:
        return bash(f"rg --heading -o '{self.language.exports}' {' '.join(paths)}")
