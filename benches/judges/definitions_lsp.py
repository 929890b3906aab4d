"""What a language server says that names mean, in the format of definitions.py.

    PYTHONPATH=benches definitions_lsp.py python|rust|ruby|php FOLDER COMMAND...

A seeded sample of the words outside comments and strings is asked about. The locals of Ruby and PHP are left out, and so
is any answer that mixes the workspace with outside code, since that is a list of namesakes.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from harness import FramedRpc, Json

ASKED = 3000
ERROR = 1
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
# Each language's extension, and a pattern whose group is a name. The other alternatives are what is skipped.
LANGUAGES = {
    "python": ("py", rf"#.*|'{{3}}[\s\S]*?'{{3}}|\"{{3}}[\s\S]*?\"{{3}}|{QUOTED}|\b([A-Za-z_]\w*)"),
    "rust": (
        "rs",
        r"""//.*|/\*[\s\S]*?\*/|'\\?.'|"(?:\\[\s\S]|[^"\\])*"|['$]\w+|\b(?:fn|type|const) \w+|\b([A-Za-z_]\w*)""",
    ),
    "ruby": ("rb", rf"#.*|{QUOTED}|\b(?:def|class|module) [\w:.]+|(?<![:\w]):\w+|([A-Za-z_]\w*[?!]?)"),
    "php": ("php", rf"//.*|/\*[\s\S]*?\*/|{QUOTED}|(?<!::)\$\w+|\w+\\|([A-Za-z_]\w*)"),
}
# Words for which a server answers with something else than a declaration of that name.
KEYWORDS = {
    "python": {"__name__", "__file__", "__doc__"},
    "rust": {"self", "Self", "super", "crate", "await", "return", "break", "continue", "match", "if", "else", "for"}
    | {"while", "loop", "fn", "async", "mod", "_"},
}
# Nothing is built, so what only a build script or a procedural macro declares is not judged.
RUST_OPTIONS = {
    "checkOnSave": False,
    "cachePriming": {"enable": False},
    "procMacro": {"enable": False},
    "cargo": {"buildScripts": {"enable": False}, "features": "all"},
}


class Server(FramedRpc):
    def __init__(self, command: list[str], root: Path) -> None:
        super().__init__(subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE))

    def receive(self) -> Json:
        message = super().receive()
        if message.get("method") == "window/showMessage" and message["params"]["type"] == ERROR:
            sys.exit(message["params"]["message"])
        return message

    def ask(self, method: str, params: Json) -> Any:
        """A request that fails judges nothing."""
        try:
            return self.request(method, params)
        except RuntimeError:
            return None


def document(path: Path, language: str) -> Json:
    return {"textDocument": {"uri": path.as_uri(), "languageId": language, "version": 1, "text": path.read_text()}}


def start(server: Server, language: str, root: Path, files: list[Path], storage: str) -> None:
    """Returns once the server has read the whole workspace."""
    options = {"storagePath": storage, "clearCache": True, "formatter": "none", "linters": []}
    params = {
        "rootUri": root.as_uri(),
        "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
        "capabilities": {"window": {"workDoneProgress": True}, "experimental": {"serverStatusNotification": True}},
        "initializationOptions": RUST_OPTIONS if language == "rust" else options,
    }
    server.request("initialize", params)
    server.notify("initialized", {})
    if language == "php":
        # Intelephense leaves it to its client to list the files.
        for path in files:
            server.ask("discoverSymbols", document(path, language))
    while language == "rust" and not server.next_message().get("params", {}).get("quiescent"):
        pass
    while language == "ruby" and server.next_message().get("params", {}).get("value", {}).get("kind") != "end":
        pass


def names(path: Path, pattern: str) -> Iterator[Json]:
    text = path.read_text()
    line, counted = 0, 0
    for match in re.finditer(pattern, text):
        if match[1]:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            before = text[text.rfind("\n", 0, counted) + 1 : counted]
            if before.isascii():
                yield {"line": line, "character": len(before), "name": match[1], "path": path, "before": before}


def places(answer: Any) -> list[tuple[Path, int]]:
    found = []
    for place in [answer] if isinstance(answer, dict) else answer or []:
        extent = place.get("targetSelectionRange") or place["range"]
        found.append((Path(unquote(urlparse(place.get("targetUri") or place["uri"]).path)), extent["start"]["line"]))
    return found


def judge(server: Server, root: Path, use: Json) -> Json | None:
    path, position = use["path"], {"line": use["line"], "character": use["character"]}
    # A server may take the first character for the end of the token before it.
    inside_name = {**position, "character": use["character"] + (len(use["name"]) > 1)}
    params = {"textDocument": {"uri": path.as_uri()}, "position": inside_name}
    found = places(server.ask("textDocument/definition", params))
    inside = [(file, line) for file, line in found if file.is_relative_to(root)]
    if not found or 0 < len(inside) < len(found) or (path, use["line"]) in found:
        return None
    # At `new A`, the class and its constructor are equally good answers.
    if re.search(r"\bnew +[\w\\]*$", use["before"]) and inside:
        file, line = inside[0]
        if "__construct" in file.read_text().split("\n")[line]:
            return None
    # A derived method is declared nowhere, and `into` is answered with the `from` behind it.
    if path.suffix == ".rs" and any(
        line and use["name"] not in file.read_text().split("\n")[line] for file, line in inside
    ):
        return None
    expect = [[file.relative_to(root).as_posix(), line] for file, line in inside]
    return {"file": path.relative_to(root).as_posix(), **position, "name": use["name"], "expect": expect}


def main() -> None:
    language, root, command = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]
    extension, pattern = LANGUAGES[language]
    files = sorted(root.rglob(f"*.{extension}"))
    uses = [use for path in files for use in names(path, pattern)]
    uses = [use for use in uses if use["name"] not in KEYWORDS.get(language, ())]
    asked = sorted(random.Random(9).sample(uses, min(ASKED, len(uses))), key=lambda use: use["path"])
    server, opened = Server(command, root), None
    with tempfile.TemporaryDirectory() as storage:
        try:
            start(server, language, root, files, storage)
            for use in asked:
                if use["path"] != opened:
                    opened = use["path"]
                    server.notify("textDocument/didOpen", document(opened, language))
                if judged := judge(server, root, use):
                    print(json.dumps(judged))
        finally:
            server.process.kill()


if __name__ == "__main__":
    main()
