"""Prints what libclang makes of each name in the C or C++ below a folder. definitions.py describes the output."""

import importlib
import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

# It has no type hints.
cindex: Any = importlib.import_module("clang.cindex")
Kind = cindex.CursorKind
USES = {
    Kind.DECL_REF_EXPR,
    Kind.MEMBER_REF_EXPR,
    Kind.MEMBER_REF,
    Kind.TYPE_REF,
    Kind.TEMPLATE_REF,
    Kind.MACRO_INSTANTIATION,
}
ROOT = Path(sys.argv[1])

Place = tuple[str, int]


@cache
def inside(path: str) -> str | None:
    resolved = Path(path).resolve()
    return resolved.relative_to(ROOT).as_posix() if resolved.is_relative_to(ROOT) else None


@cache
def lines_of(file: str) -> list[bytes]:
    return (ROOT / file).read_bytes().split(b"\n")


def place_of(cursor: Any) -> Place | None:
    location = cursor.location
    file = inside(location.file.name) if location.file else None
    return (file, location.line - 1) if file else None


class Uses:
    def __init__(self) -> None:
        # By clang's identifier of a symbol, which is the same in every translation unit.
        self.declared: dict[str, set[Place]] = defaultdict(set)
        self.found: dict[tuple[str, int, int], tuple[str, str, Place | None]] = {}

    def visit(self, cursor: Any, parent: Any = None) -> None:
        place = place_of(cursor)
        try:
            kind = cursor.kind
        except ValueError:  # The bindings lack some of the library's kinds.
            kind = Kind.UNEXPOSED_EXPR
        if place and kind.is_declaration():
            self.declared[cursor.get_usr()].add(place)
            # `new T(…)` may lead to a constructor as well as to the class.
            if kind == Kind.CONSTRUCTOR:
                self.declared["new " + cursor.semantic_parent.get_usr()].add(place)
        elif place and kind in USES and cursor.referenced is not None:
            self.add(
                cursor,
                place,
                parent == Kind.CXX_NEW_EXPR or parent == Kind.CALL_EXPR or parent == Kind.CXX_FUNCTIONAL_CAST_EXPR,
            )
        for child in cursor.get_children():
            self.visit(child, kind)

    def add(self, cursor: Any, place: Place, may_construct: bool) -> None:
        target, column = cursor.referenced, cursor.location.column - 1
        name, line = target.spelling, lines_of(place[0])[place[1]]
        # What a macro expands to has the position of the macro.
        is_written = name.isidentifier() and re.match(rf"{name}\b".encode(), line[column:])
        if target.kind != Kind.OVERLOADED_DECL_REF and is_written:
            character = len(line[:column].decode(errors="replace").encode("utf-16-le")) // 2
            template = cindex.conf.lib.clang_getSpecializedCursorTemplate(target)
            symbol = (target if template is None else template).get_usr()
            self.found[(*place, character)] = (name, f"new {symbol}" if may_construct else symbol, place_of(target))


def main() -> None:
    builtin = subprocess.run(["clang", "-print-resource-dir"], capture_output=True, text=True, check=True).stdout
    flags = [
        "-D_GNU_SOURCE",
        f"-isystem{builtin.strip()}/include",
        *(f"-I{ROOT / it}" for it in ("", "include", "src")),
    ]
    # LevelDB's headers declare no mutex without it.
    flags.append("-DLEVELDB_PLATFORM_POSIX")
    uses, index = Uses(), cindex.Index.create()
    seen: set[tuple[Place, int, str]] = set()
    for source in sorted(path for path in ROOT.rglob("*") if path.suffix in (".c", ".cc", ".cpp", ".cxx")):
        standard = "-std=gnu11" if source.suffix == ".c" else "-std=c++17"
        unit = index.parse(
            str(source), [standard, *flags], options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        )
        for cursor in unit.cursor.get_children():
            place = place_of(cursor)
            if place and (key := (place, cursor.location.column, cursor.spelling)) not in seen:
                seen.add(key)
                uses.visit(cursor)
    for (file, line, character), (name, symbol, target) in uses.found.items():
        others = uses.declared[symbol] | uses.declared[symbol.removeprefix("new ")] if symbol else set()
        expect = sorted({target, *others}) if target else []
        # What a macro declares is placed where that macro is called, which says little.
        if expect and not any(name.encode() in lines_of(other)[at] for other, at in expect):
            continue
        print(json.dumps({"file": file, "line": line, "character": character, "name": name, "expect": expect}))


main()
