"""A scripted agent's conversation: its host's own tools, and the rule that a call may use only what has been shown."""

import re
import time
from dataclasses import dataclass, field

from contenders.base import Call, Connection, call
from contenders.isolation import Sandbox
from contenders.judge import unescaped

# Where Claude Code cuts the output of a command, keeping both ends.
MOST_OUTPUT_CHARACTERS = 30_000
MOST_READ_LINES = 2000
# How far from a line number that it has seen a ranged read may start.
READ_REACH = 60

# The words that an agent brings with it.
COMMANDS = "auto engine heading group separator files sort uniq head grep sed perl git diff HEAD"
KEYWORDS = """async def class export function const struct trait enum mod pub func type final return new throw else
    public import from use crate define include typedef java net http git_"""
SCHEMA_VALUES = "review outline"
COMMON_KNOWLEDGE = frozenset(f"{COMMANDS} {KEYWORDS} {SCHEMA_VALUES}".split())
# What an agent writes itself, as opposed to what it points at.
WRITTEN, QUOTED = {"new", "new_string"}, {"old", "old_string"}


class Unseen(Exception):
    """A script used something that no earlier step had returned."""


@dataclass
class Step:
    asked: Call
    text: str
    milliseconds: float


def bash(command: str) -> Call:
    return call("Bash", command=command)


def squeezed(text: str) -> str:
    """Without white space and leading line numbers, so that the same code compares equal however it was printed."""
    return re.sub(r"(?m)^ *\d+[-:\t ]|\s", "", text)


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


@dataclass
class Conversation:
    box: Sandbox
    server: Connection | None
    prompt: str
    turns: list[list[Step]] = field(default_factory=list)

    @property
    def shown(self) -> str:
        return "\n".join(unescaped(step.text) for turn in self.turns for step in turn)

    def knows(self, word: str) -> bool:
        return words_of(word) <= words_of(f"{self.prompt}\n{self.shown}")

    def has_shown(self, code: str) -> bool:
        return holds(self.shown, code)

    def turn(self, *calls: Call) -> list[str]:
        """One round trip to the model, with as many calls as need no result of each other."""
        for asked in calls:
            self.require_seen(asked.arguments)
        steps = []
        for asked in calls:
            started = time.perf_counter()
            text = self.run(asked)
            steps.append(Step(asked, text, (time.perf_counter() - started) * 1000))
        self.turns += [steps] if steps else []
        return [step.text for step in steps]

    def require_seen(self, value: object, key: str = "") -> None:
        if isinstance(value, dict):
            for name, item in value.items():
                self.require_seen(item, name)
        elif isinstance(value, list):
            for item in value:
                self.require_seen(item, key)
        elif key == "offset" and isinstance(value, int):
            if not any(abs(int(seen) - value) <= READ_REACH for seen in re.findall(r"\b\d{1,6}\b", self.shown)):
                raise Unseen(f"no line near {value} was shown")
        elif key in QUOTED:
            if squeezed(str(value)) not in squeezed(self.shown):
                raise Unseen(f"`{value}` was not shown")
        elif key not in WRITTEN and isinstance(value, str):
            # Without the escapes and classes of regular expressions, and without short flags.
            plain = re.sub(r"\\x\w\w|\\\w|\[[^\]]*\]|(?<= )-\w+", " ", value)
            names = {word for word in words_of(plain) if len(word) > 2 and not word[0].isdigit()}
            if unseen := sorted(word for word in names - COMMON_KNOWLEDGE if not self.knows(word)):
                raise Unseen(f"{unseen} in `{value}` had not been shown")

    def run(self, asked: Call) -> str:
        host_tools = {"Bash": self.shell, "Read": self.read, "Edit": self.edit}
        if asked.tool in host_tools:
            text: str = host_tools[asked.tool](**asked.arguments)  # type: ignore[operator]
            return text
        assert self.server, f"no server has {asked.tool}"
        return self.server.ask(asked)

    def shell(self, command: str) -> str:
        done = self.box.run(["bash", "-c", command])
        text, half = done.stdout.strip(), MOST_OUTPUT_CHARACTERS // 2
        if len(text) > MOST_OUTPUT_CHARACTERS:
            text = f"{text[:half]}\n... [{len(text) - 2 * half} characters truncated] ...\n{text[-half:]}"
        return f"Exit code {done.returncode}\n{text}" if done.returncode else text

    def read(self, file_path: str, offset: int = 1, limit: int = MOST_READ_LINES) -> str:
        lines = (self.box.root / file_path).read_text().splitlines()[offset - 1 :][:limit]
        return "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, offset))

    def edit(self, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> str:
        """Unlike the real one, it does not insist that the file has been read."""
        file = self.box.root / file_path
        count = file.read_text().count(old_string)
        if count == 0 or (count > 1 and not replace_all):
            return f"Found {count} matches of the string to replace."
        file.write_text(file.read_text().replace(old_string, new_string))
        return f"The file {file_path} has been updated successfully."


def holds(text: str, fact: str) -> bool:
    """A name or number must stand as a word. Code may be laid out in any way."""
    return fact in words_of(text) if re.fullmatch(r"\w+", fact) else "".join(fact.split()) in "".join(text.split())
