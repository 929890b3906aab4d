"""Seeded questions and their right answers, found without any contender: by Python's own parser, and a lexer for Rust."""

import ast
import contextlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

KINDS = ("find", "read", "outline", "callers")
MOST_CALLS, OUTLINED_LINES = 20, range(150, 1500)
RUST_NOISE = re.compile(r"""//[^\n]*|/\*.*?\*/|r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)


@dataclass
class Function:
    name: str
    path: str
    # The first line of its decorators or docs, the line of its name, and its last line.
    top: int
    line: int
    end: int
    is_nested: bool = False


@dataclass
class Site:
    path: str
    line: int
    caller: str | None


@dataclass
class Code:
    lines: dict[str, list[str]] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    calls: dict[str, list[Site]] = field(default_factory=lambda: defaultdict(list))


def python_facts(path: str, text: str) -> tuple[list[Function], list[tuple[str, int]]]:
    functions, calls = [], []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            top = min([node.lineno, *(it.lineno for it in node.decorator_list)])
            functions.append(Function(node.name, path, top, node.lineno, node.end_lineno or 0))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            calls.append(
                (node.func.id if isinstance(node.func, ast.Name) else node.func.attr, node.func.end_lineno or 0)
            )
    return functions, calls


def rust_facts(path: str, text: str) -> tuple[list[Function], list[tuple[str, int]]]:
    lines, code = text.split("\n"), RUST_NOISE.sub(lambda noise: re.sub(r"[^\n]", " ", noise[0]), text)

    def line_of(offset: int) -> int:
        return code.count("\n", 0, offset) + 1

    functions = []
    for header in re.finditer(r"\bfn (\w+)(?:\[[^\]]*\]|[^{;])*([{;])", code):
        end, depth = header.end(), int(header[2] == "{")
        while depth:
            depth, end = depth + {"{": 1, "}": -1}.get(code[end], 0), end + 1
        top = line = line_of(header.start())
        while top > 1 and (above := lines[top - 2].strip()).startswith(("///", "#[", ")]")):
            top -= 1
            # An attribute may take several lines.
            while above == ")]" and top > 1 and not lines[top - 1].lstrip().startswith("#["):
                top -= 1
        functions.append(Function(header[1], path, top, line, line_of(end - 1)))
    return functions, [(it[1], line_of(it.start())) for it in re.finditer(r"(?<!fn )\b(\w+)(?:\(|::<)", code)]


def read_code(root: Path) -> Code:
    code = Code()
    for file in sorted([*root.rglob("*.py"), *root.rglob("*.rs")]):
        path, text = str(file.relative_to(root)), file.read_text()
        functions, calls = (python_facts if file.suffix == ".py" else rust_facts)(path, text)
        functions.sort(key=lambda it: it.line)
        for function in functions:
            function.is_nested = any(it.line < function.line <= it.end for it in functions)
        code.lines[path] = text.split("\n")
        code.functions += functions
        for name, line in calls:
            around = [it.name for it in functions if it.line <= line <= it.end and not it.is_nested]
            code.calls[name].append(Site(path, line, around[-1] if around else None))
    return code


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from strings_in([*value.keys(), *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    else:
        yield str(value)


def unescaped(answer: str) -> str:
    """Code inside JSON counts as shown."""
    with contextlib.suppress(ValueError):
        return "\n".join(strings_in(json.loads(answer)))
    return answer


@dataclass
class Question:
    kind: str
    function: Function
    code: Code

    def facts(self, answer: str) -> list[bool]:
        """Whether the answer holds each of the facts that make it right. Lines may count from 0 or from 1."""
        it, text = self.function, unescaped(answer)
        words = set(re.findall(r"\w+", text))

        def has_line(first: int, last: int) -> bool:
            return any(str(line) in words for line in range(first - 1, last + 1))

        if self.kind == "find":
            return [it.path in text and has_line(it.top, it.line)]
        if self.kind == "read":
            return [line.strip() in text for line in self.code.lines[it.path][it.line - 1 : it.end] if line.strip()]
        if self.kind == "outline":
            return [own.name in words for own in self.code.functions if own.path == it.path and not own.is_nested]
        return [
            at.path in text and (at.caller in words or has_line(at.line, at.line)) for at in self.code.calls[it.name]
        ]


def questions(root: Path, count: int, seed: int) -> dict[str, list[Question]]:
    """`count` of each kind. No function is asked about twice, and no file is outlined twice."""
    code = read_code(root)
    defined = Counter(it.name for it in code.functions)
    # A short or plain name may also be a library's, whose calls this judge could not tell apart.
    pool = [it for it in code.functions if defined[it.name] == 1 and not it.is_nested]
    pool = [it for it in pool if "_" in it.name.strip("_") and len(it.name) >= 10]
    random.Random(seed).shuffle(pool)
    called = [it for it in pool if 1 <= len(code.calls[it.name]) <= MOST_CALLS][:count]
    rest = [it for it in pool if it not in called]
    files = {it.path: it for it in rest if len(code.lines[it.path]) in OUTLINED_LINES}
    chosen = [rest[:count], rest[count : 2 * count], list(files.values())[:count], called]
    if min(map(len, chosen)) < count:
        raise ValueError(f"{root.name} has only {min(map(len, chosen))} questions of one kind")
    return {kind: [Question(kind, it, code) for it in some] for kind, some in zip(KINDS, chosen, strict=True)}
