"""Serena, over the pyright that it pins and over the `rust-analyzer` on the PATH, without its dashboard and memories."""

import json
import shutil
import subprocess

from contenders.base import Call, Command, Connection, Contender, Package, call
from contenders.isolation import Sandbox, rust_toolchain

PACKAGE = Package("PyPI", "serena-agent", "2.1.0", "bin/serena")
PYRIGHT = Package("npm", "pyright", "1.1.403", "node_modules/.bin/pyright-langserver")
LANGUAGES = {"django": "python", "tokio": "rust"}
TOOLS = ["find_symbol", "get_symbols_overview", "find_referencing_symbols", "rename_symbol"]


def rust_analyzer() -> str | None:
    """rustup leaves a stand-in of this name that only fails."""
    for folder in (rust_toolchain() / "bin", None):
        found = shutil.which("rust-analyzer", path=folder)
        if found and subprocess.run([found, "--version"], capture_output=True, check=False).returncode == 0:
            return found
    return None


class Serena(Contender):
    name = "serena"
    packages = (PACKAGE, PYRIGHT)

    def cannot_run(self, corpus: str) -> str | None:
        if corpus not in LANGUAGES:
            return "it would have to download a language server"
        if LANGUAGES[corpus] == "rust" and not rust_analyzer():
            return "it needs rust-analyzer: `rustup component add rust-analyzer`"
        return super().cannot_run(corpus)

    def configure(self, sandbox: Sandbox) -> None:
        language = LANGUAGES[sandbox.corpus]
        server = str(PYRIGHT.program) if language == "python" else rust_analyzer()
        sandbox.env["PATH"] = f"{rust_toolchain() / 'bin'}:{sandbox.env['PATH']}"
        settings = {
            "agent_interface": "tools",
            "fixed_tools": TOOLS,
            "web_dashboard": False,
            "log_level": 30,
            "base_modes": ["no-memories", "no-onboarding"],
            "ls_specific_settings": {language: {"ls_path": server}},
            "projects": [],
        }
        (sandbox.home / ".serena").mkdir()
        # JSON is YAML.
        (sandbox.home / ".serena/serena_config.yml").write_text(json.dumps(settings))
        sandbox.must(PACKAGE.program, "project", "create", "--language", language)

    def index_command(self, sandbox: Sandbox) -> Command:
        return [PACKAGE.program, "project", "index"]

    def catch_up(self, sandbox: Sandbox, connection: Connection) -> Connection:
        connection.close()
        connection = self.connect(sandbox)
        # The first question waits for the language server, and for the symbols of changed files.
        connection.ask(self.find("no_such_function"))
        return connection

    def server_command(self, sandbox: Sandbox) -> Command:
        return [PACKAGE.program, "start-mcp-server", "--project", sandbox.root, "--context", "agent"]

    def find(self, function: str) -> Call:
        return call("find_symbol", name_path_pattern=function)

    def read(self, function: str, path: str) -> Call:
        return call("find_symbol", name_path_pattern=function, relative_path=path, include_body=True)

    def outline(self, path: str) -> Call:
        return call("get_symbols_overview", relative_path=path, depth=1)

    def callers(self, function: str, path: str) -> Call:
        return call("find_referencing_symbols", name_path=function, relative_path=path)
