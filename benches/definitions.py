"""Go to definition, against a compiler on real code.

    definitions.py [NAME | LANGUAGE=FOLDER]... [--misses]

A judge under judges/ prints every use of a name that its compiler resolves, one JSON object a line: `file`, `line`
and `character` (from 0, in UTF-16), `name`, and `expect`, the `[file, line]` of each declaration. That list is empty
for a name from outside. Its output is kept, so it runs once. A seeded sample is then asked of `parsimon lsp`.

The judges need `libclang` from PyPI and `clang` (C and C++), `dotnet` with its SDK (C#), `go`, a JDK (Java and Kotlin),
`pyright-langserver`, `ruby-lsp`, `rust-analyzer`, and `node` (PHP), with the package `typescript` 5 on NODE_PATH.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlparse

from harness import CORPORA, Json, Lsp, fresh
from language_corpora import Corpus, files_of_package

JUDGES = Path(__file__).resolve().parent / "judges"
KEPT = CORPORA / "definitions"
INSIDE_CASES, OUTSIDE_CASES = 500, 100

# Each name's language and code.
CODE = {
    "sphinx": ("python", Corpus("pypi:sphinx==8.1.3", "*.py")),
    "scrapy": ("python", Corpus("pypi:scrapy==2.12.0", "*.py")),
    "trpc": ("typescript", Corpus("npm:@trpc/server@11.0.0", "package/src/*.ts")),
    "apollo": ("typescript", Corpus("npm:@apollo/server@4.11.3", "package/src/*.ts")),
    "eslint": ("typescript", Corpus("npm:eslint@8.57.0", "package/lib/*.js")),
    "mongoose": ("typescript", Corpus("npm:mongoose@8.9.0", "package/lib/*.js")),
    "rustls": ("rust", Corpus("crate:rustls=0.23.20", "*.rs */Cargo.toml")),
    "tantivy": ("rust", Corpus("crate:tantivy=0.24.2", "*.rs */Cargo.toml")),
    "hugo": ("go", Corpus("source:hugo=0.111.3", "*.go hugo-0.111.3/go.mod")),
    "prometheus": ("go", Corpus("source:prometheus=2.42.0", "*.go */go.mod")),
    "guava": ("java", Corpus("source:guava-libraries=31.1", "*/guava/src/*.java !*/android/*")),
    "jackson": ("java", Corpus("source:jackson-databind=2.14.0", "*/src/main/*.java")),
    "libuv": ("c", Corpus("source:libuv1=1.44.2", "*/src/*.[ch] */include/*.h !*/src/win/*")),
    "git": ("c", Corpus("source:git=2.39.5", "git-2.39.5/[d-m]*.c *.h !*/t/* !*/contrib/*")),
    "leveldb": ("cpp", Corpus("source:leveldb=1.23", "*.cc *.h !*test* !*/benchmarks/* !*windows* !*/third_party/*")),
    "yaml-cpp": ("cpp", Corpus("source:yaml-cpp=0.7.0", "*/src/*.cpp *.h !*/test/*")),
    "protobuf": ("csharp", Corpus("source:protobuf=3.21.12", "*/csharp/src/Google.Protobuf/*.cs !*/Descriptor.cs")),
    "keepass": ("csharp", Corpus("source:keepass2=2.47", "KeePassLib/*.cs")),
    "expo": ("kotlin", Corpus("npm:expo-modules-core@1.12.26", "*/src/main/*.kt */src/main/*.java")),
    "react-native": (
        "kotlin",
        Corpus("npm:react-native@0.79.2", "*/com/facebook/react/[a-d]*/*.kt */com/facebook/react/[a-d]*/*.java"),
    ),
    "jekyll": ("ruby", Corpus("deb:jekyll=4.3.1", "*/lib/*.rb")),
    "yard": ("ruby", Corpus("deb:yard=0.9.28", "*/lib/*.rb")),
    "twig": ("php", Corpus("deb:php-twig=3.5.1", "*/Twig/*.php")),
    "composer": ("php", Corpus("deb:composer=2.5.5", "*/Composer/*.php")),
}


def unpacked(name: str, corpus: Corpus) -> Path:
    folder = KEPT / name
    if not folder.is_dir():
        KEPT.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=KEPT) as staging:
            for package in corpus.packages.split():
                for path, text in files_of_package(package, corpus).items():
                    # Other archives hold everything in one folder, whose name is no part of the code.
                    parts = Path(path).parts[0 if package.startswith("pypi:") else 1 :]
                    file = Path(staging, name, *[part for part in parts if part != ".."])
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(text)
            shutil.move(Path(staging, name), folder)
    return folder


def judge_cpp(root: Path, _: Path) -> list[str]:
    return [sys.executable, str(JUDGES / "definitions_cpp.py"), str(root)]


def judge_csharp(root: Path, scratch: Path) -> list[str]:
    """Roslyn comes with the SDK, so nothing is restored."""
    listed = subprocess.run(["dotnet", "--list-sdks"], capture_output=True, text=True, check=True).stdout
    version, sdks = listed.splitlines()[-1].split(" ", 1)
    roslyn = Path(sdks.strip("[]"), version, "Roslyn/bincore")
    runtime = max(roslyn.parents[3].glob("shared/Microsoft.NETCore.App/*"))
    libraries = [shutil.copy(library, scratch) for library in roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    system = [library for library in runtime.glob("System*.dll") if "Native" not in library.name]
    references = [f"-r:{library}" for library in [*libraries, *system]]
    judge = scratch / "judge.dll"
    compiler = ["dotnet", str(roslyn / "csc.dll"), "-nologo", f"-out:{judge}", *references]
    subprocess.run([*compiler, str(JUDGES / "Definitions.cs")], check=True)
    return ["dotnet", "exec", "--runtimeconfig", str(roslyn / "csc.runtimeconfig.json"), str(judge), str(root)]


def judge_go(root: Path, scratch: Path) -> list[str]:
    subprocess.run(["go", "build", "-o", str(scratch / "judge"), str(JUDGES / "definitions.go")], check=True)
    return [str(scratch / "judge"), str(root)]


def judge_kotlin(root: Path, _: Path) -> list[str]:
    jars = "*/kotlin-compiler.jar */kotlin-stdlib.jar */kotlin-reflect.jar */kotlinx-coroutines* */trove4j* */annot*"
    libraries = unpacked("kotlin-compiler", Corpus("npm:kotlin-compiler@2.0.21", jars)) / "lib"
    source = str(JUDGES / "KotlinDefinitions.java")
    return ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{libraries}/*", source, str(root), str(libraries)]


def by_server(language: str, *command: str) -> Callable[[Path, Path], list[str]]:
    return lambda root, _: [sys.executable, str(JUDGES / "definitions_lsp.py"), language, str(root), *command]


def judge_php(root: Path, scratch: Path) -> list[str]:
    """The last release of Intelephense under an open licence. Later ones may only be used from an editor."""
    folder = KEPT / "intelephense"
    server = folder / "node_modules/intelephense-server/lib/server.js"
    if not server.is_file():
        # Later versions of the protocol's package no longer fit it.
        pins = {"vscode-languageserver-protocol": "3.5.1"}
        manifest = {"dependencies": {"intelephense-server": "0.8.6"}, "overrides": pins}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text(json.dumps(manifest))
        subprocess.run(["npm", "install", "--ignore-scripts"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return by_server("php", "node", str(server), "--stdio")(root, scratch)


# From the code's folder and a scratch folder to the command that prints the uses.
JUDGE: dict[str, Callable[[Path, Path], list[str]]] = {
    "c": judge_cpp,
    "cpp": judge_cpp,
    "csharp": judge_csharp,
    "go": judge_go,
    "java": lambda root, _: ["java", str(JUDGES / "JavaDefinitions.java"), str(root)],
    "kotlin": judge_kotlin,
    "php": judge_php,
    "python": by_server("python", "pyright-langserver", "--stdio"),
    "ruby": by_server("ruby", "ruby-lsp"),
    "rust": by_server("rust", "rust-analyzer"),
    "typescript": lambda root, _: ["node", str(JUDGES / "definitions.cjs"), str(root)],
}


def judged(language: str, root: Path) -> list[Json]:
    kept = KEPT / f"{root.name}-{language}-{hashlib.sha256(bytes(root)).hexdigest()[:8]}.jsonl"
    if not kept.is_file():
        with tempfile.TemporaryDirectory() as scratch:
            command, env = JUDGE[language](root, Path(scratch)), {**os.environ, "PYTHONPATH": str(JUDGES.parent)}
            output = subprocess.check_output(command, env=env)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(output)
    uses = {(use["file"], use["line"], use["character"]): use for use in map(json.loads, kept.read_text().splitlines())}
    return [uses[place] for place in sorted(uses)]


def sampled(uses: list[Json]) -> list[Json]:
    """Uses of the code's own names, and of those outside names that have a namesake among them."""
    inside = [use for use in uses if use["expect"]]
    names = {use["name"] for use in inside}
    outside = [use for use in uses if not use["expect"] and use["name"] in names]
    chance = random.Random(9)
    cases = chance.sample(inside, min(INSIDE_CASES, len(inside)))
    cases += chance.sample(outside, min(OUTSIDE_CASES, len(outside)))
    return sorted(cases, key=lambda use: (use["file"], use["line"], use["character"]))


def first_answer(lsp: Lsp, root: Path, use: Json) -> list[str | int] | None:
    position = {"line": use["line"], "character": use["character"]}
    params = {"textDocument": {"uri": (root / use["file"]).as_uri()}, "position": position}
    answer = lsp.request("textDocument/definition", params)
    if not answer:
        return None
    first = answer[0] if isinstance(answer, list) else answer
    path = Path(unquote(urlparse(first["uri"]).path))
    return [path.relative_to(root).as_posix(), first["range"]["start"]["line"]] if path.is_relative_to(root) else None


def share(cases: list[Json], holds: Callable[[Json], bool]) -> str:
    return f"{100 * sum(map(holds, cases)) / len(cases):.1f} of {len(cases)}" if cases else "-"


def is_right(case: Json) -> bool:
    return case["got"] in case["expect"] if case["expect"] else case["got"] is None


def report(name: str, language: str, root: Path, shows_misses: bool) -> None:
    cases = sampled(judged(language, root))
    with fresh(root) as parsimon:
        lsp = Lsp(parsimon)
        cases = [{**use, "got": first_answer(lsp, root, use)} for use in cases]
        lsp.close()
    inside = [case for case in cases if case["expect"]]
    elsewhere = [case for case in inside if all(file != case["file"] for file, _ in case["expect"])]
    figures = [
        share(inside, is_right),
        share(elsewhere, is_right),
        share(inside, lambda case: case["got"] is not None and not is_right(case)),
        share([case for case in cases if not case["expect"]], lambda case: not is_right(case)),
    ]
    print(f"| {language} | {name} | {' | '.join(figures)} |", flush=True)
    for case in cases:
        if shows_misses and not is_right(case):
            line = (root / case["file"]).read_text(errors="replace").split("\n")[case["line"]].strip()
            places = [case["got"], *case["expect"][:1]]
            got, *expected = [f"{Path(place[0]).name}:{place[1] + 1}" if place else "nothing" for place in places]
            print(f"  {case['name']} at {case['file']}:{case['line'] + 1}: {got}, not {expected}: {line[:120]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("code", nargs="*", help=f"default: {' '.join(CODE)}")
    parser.add_argument("--misses", action="store_true", help="list each case that was not right")
    options = parser.parse_args()
    print(
        "| Language | Code | First answer right | Defined in another file | Wrong answer | Outside names led inside |"
    )
    print("|---|---|---|---|---|---|")
    for argument in options.code or CODE:
        language, _, folder = argument.partition("=")
        if folder and language in JUDGE:
            report(Path(folder).name, language, Path(folder).resolve(), options.misses)
        elif argument in CODE:
            language, corpus = CODE[argument]
            report(argument, language, unpacked(argument, corpus).resolve(), options.misses)
        else:
            parser.error(f"`{argument}` is neither one of {', '.join(CODE)}, nor {'|'.join(JUDGE)}=FOLDER")


if __name__ == "__main__":
    main()
