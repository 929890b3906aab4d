"""The seven kinds of task: what the agent is told, how the corpus is prepared, and how the outcome is checked.

A script has no judgement, so a task also says what a perfect reader would make of what it is shown: which name to look
up next, or which lines are a namesake's. Every way gets the same help, and `Conversation` lets it use none of it early.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from contenders.isolation import Sandbox
from harness import corpus

from tasks.conversation import holds
from tasks.languages import COMMENT, LANGUAGES, Language, set_up_go

NO_BUILD = "Do not build or run tests."
# The verdicts of compilers, by the diff that they saw, since most ways make the same change.
COMPILED: dict[str, str] = {}


@dataclass(frozen=True)
class Clue:
    """Something to look up, and what the reader is after there: a fact, or the name of a later clue."""

    name: str
    reveals: str
    owner: str = ""
    # `function`, `value` for a constant, or `text` for a message.
    form: str = "function"

    @property
    def symbol(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")


@dataclass(frozen=True)
class Change:
    path: str
    old: str
    new: str

    def apply(self, root: Path) -> None:
        text = (root / self.path).read_text()
        assert text.count(self.old) == 1, self
        (root / self.path).write_text(text.replace(self.old, self.new))


@dataclass(frozen=True)
class Task(ABC):
    corpus: str
    name: str

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def label(self) -> str:
        return f"{self.kind} {self.corpus} {self.name}"

    @property
    def language(self) -> Language:
        return LANGUAGES[self.corpus]

    @property
    @abstractmethod
    def prompt(self) -> str: ...

    @property
    def facts(self) -> list[str]:
        """What the answer must hold."""
        return []

    @property
    def folder(self) -> str:
        """Where to look, if the question says so."""
        return ""

    def set_up(self, box: Sandbox) -> None:
        """Changes the corpus, which the caller then commits."""

    def check(self, box: Sandbox, answer: str) -> list[str]:
        """What is wrong."""
        return [f"the answer lacks `{fact}`" for fact in self.facts if not holds(answer, fact)]

    def compile_errors(self, box: Sandbox, paths: list[str]) -> list[str]:
        key = f"{self.label}\n{box.must('git', 'diff')}"
        if key not in COMPILED:
            COMPILED[key] = self.language.errors(box, paths)
        return [COMPILED[key][:1000]] if COMPILED[key] else []


@dataclass(frozen=True)
class Explain(Task):
    question: str
    trail: tuple[Clue, ...]

    @property
    def prompt(self) -> str:
        return f"{self.question} Quote the lines that decide it."

    @property
    def facts(self) -> list[str]:
        names = {clue.name for clue in self.trail}
        return [clue.reveals for clue in self.trail if clue.reveals not in names]


@dataclass(frozen=True)
class Callers(Task):
    direct: tuple[str, ...]
    indirect: tuple[str, ...] = ()

    @property
    def prompt(self) -> str:
        further = ", and which functions call those" if self.indirect else ""
        return f"Which functions call `{self.name}`{further}? Name them all, leaving out tests."

    @property
    def facts(self) -> list[str]:
        return [*self.direct, *self.indirect]


@dataclass(frozen=True)
class Signature(Task):
    parameter: str
    argument: str

    @property
    def prompt(self) -> str:
        change = f"Give `{self.name}` a last parameter `{self.parameter}`, and pass `{self.argument}` in every call."
        return f"{change} {NO_BUILD}"

    def lists(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """For each call or declaration: where its name starts, where its `)` is, and whether it declares."""
        for found in re.finditer(rf"\b{self.name}(<\w+>)?\(", text):
            line_start = text.rfind("\n", 0, found.start()) + 1
            end, depth = found.end(), 1
            while depth and end < len(text):
                depth, end = depth + {"(": 1, ")": -1}.get(text[end], 0), end + 1
            if depth == 0 and not COMMENT.match(text, line_start):
                header = re.search(r"\b(def|function|fn|func|int|String) $", text[line_start : found.start()])
                yield found.start(), end - 1, header is not None

    def extended(self, text: str) -> str:
        for _, end, declares in reversed(list(self.lists(text))):
            text = f"{text[:end]}, {self.parameter if declares else self.argument}{text[end:]}"
        return text

    def check(self, box: Sandbox, answer: str) -> list[str]:
        wrong, originals = [], self.language.sources(corpus(self.corpus), self.name)
        for path, original in originals.items():
            text = (box.root / path).read_text()
            # Layout, trailing commas and comments are free.
            code = [re.sub(r"\s|,\s*(?=\))", "", without_comments(it)) for it in (text, self.extended(original))]
            wrong += [f"{path} is not as asked"] if code[0] != code[1] else []
        return wrong or self.compile_errors(box, list(originals))


def without_comments(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not COMMENT.match(line))


@dataclass(frozen=True)
class Rename(Task):
    path: str
    new: str
    owner: str = ""
    # Matches `PATH:TEXT` of the lines that mean something else of this name.
    namesakes: str = "$^"

    @property
    def prompt(self) -> str:
        symbol = f"{self.owner}.{self.name}".lstrip(".")
        return f"Rename `{symbol}` of {self.path} to `{self.new}`, with all its uses and nothing else. {NO_BUILD}"

    def is_meant(self, path: str, line: str) -> bool:
        return path.endswith(self.language.suffixes) and not re.search(self.namesakes, f"{path}:{line}")

    def renamed(self, path: str, text: str) -> str:
        word = re.compile(rf"\b{self.name}\b")
        return "\n".join(word.sub(self.new, it) if self.is_meant(path, it) else it for it in text.split("\n"))

    def check(self, box: Sandbox, answer: str) -> list[str]:
        wrong, originals = [], self.language.sources(corpus(self.corpus), self.name)
        for path, original in originals.items():
            # Imports may have been sorted again.
            texts = ((box.root / path).read_text(), self.renamed(path, original))
            words = [sorted(re.findall(r"\w+", without_comments(text))) for text in texts]
            wrong += [f"{path} is not as asked"] if words[0] != words[1] else []
        return wrong or self.compile_errors(box, list(originals))


@dataclass(frozen=True)
class Fix(Task):
    command: str
    bug: Change
    # Leads to the line of the bug.
    trail: tuple[Clue, ...]
    # Tests to add, where the corpus has none.
    files: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def prompt(self) -> str:
        return f"`{self.command}` fails. Fix the code, not the tests, and run it again."

    @property
    def folder(self) -> str:
        return self.command.partition(" ./")[2]

    def set_up(self, box: Sandbox) -> None:
        self.bug.apply(box.root)
        for path, text in self.files.items():
            (box.root / path).parent.mkdir(exist_ok=True)
            (box.root / path).write_text(text)

    def check(self, box: Sandbox, answer: str) -> list[str]:
        changed = box.must("git", "diff", "--name-only", "work-start").split()
        if tests := [path for path in changed if path in self.files or "_test." in path]:
            return [f"{tests} changed"]
        done = box.run(["bash", "-c", self.command])
        return [f"the tests fail: {done.stdout[-500:]}"] if done.returncode else []


@dataclass(frozen=True)
class Review(Task):
    """A branch with a rename, a new parameter that one file's calls lack, and a change of behaviour."""

    rename: Rename
    signature: Signature
    missed_path: str
    missed_line: int
    bug: Change

    @property
    def prompt(self) -> str:
        return (
            "Review this branch against `main`. It is meant to be a refactoring. Give the file and line of any call "
            f"that it leaves broken, and quote any line that changes behaviour. {NO_BUILD}"
        )

    @property
    def facts(self) -> list[str]:
        return [Path(self.missed_path).name, str(self.missed_line), self.bug.new]

    def set_up(self, box: Sandbox) -> None:
        for path, text in self.language.sources(box.root, self.rename.name).items():
            (box.root / path).write_text(self.rename.renamed(path, text))
        for path, text in self.language.sources(box.root, self.signature.name).items():
            if path != self.missed_path:
                (box.root / path).write_text(self.signature.extended(text))
        self.bug.apply(box.root)


@dataclass(frozen=True)
class Orient(Task):
    # Its four largest folders of source.
    folders: tuple[str, ...]
    # Much imported files or folders, each with the best known thing that it defines.
    hubs: tuple[tuple[str, str], ...]

    @property
    def prompt(self) -> str:
        return (
            f"I am new to {self.corpus}. Name its largest folders, the six modules that the rest imports most, and "
            "the main things that those define."
        )

    @property
    def facts(self) -> list[str]:
        return [*self.folders, *(name for _, name in self.hubs)]


def prepare(box: Sandbox, task: Task) -> None:
    """Leaves the branch `work` checked out and clean, one commit after `main`."""
    ignored = [".codegraph", ".tokensave", ".serena", ".token-savior*", "__pycache__", "/build"]
    (box.root / ".git/info").mkdir(exist_ok=True)
    (box.root / ".git/info/exclude").write_text("\n".join(ignored))
    box.must("sh", "-c", "git checkout -qf -B work main && git clean -fdq && rm -rf build")
    if task.language.type == "go":
        set_up_go(box)
    task.set_up(box)
    commit = "git -c user.name=bench -c user.email=bench@example.invalid commit -q --allow-empty -m 'Tidy up'"
    box.must("sh", "-c", f"git add -A && {commit} && git tag -f work-start")
