"""tokensave, in its smallest build, on all cores, and without its reports of savings."""

from contenders.base import Call, Command, Connection, Contender, Package, call
from contenders.isolation import Sandbox

PACKAGE = Package("crates.io", "tokensave", "7.16.0", "bin/tokensave", ("--no-default-features",))


class Tokensave(Contender):
    name = "tokensave"
    packages = (PACKAGE,)
    needs_index = True

    def configure(self, sandbox: Sandbox) -> None:
        sandbox.env |= {
            "TOKENSAVE_REPORT_SAVINGS": "0",
            # Or every answer on a new branch starts with a warning.
            "TOKENSAVE_AUTO_TRACK": "1",
            "TOKENSAVE_UPDATE_CHECK": "0",
            "TOKENSAVE_SKIP_AGENT_MAINTENANCE": "1",
        }

    def index_command(self, sandbox: Sandbox) -> Command:
        return [PACKAGE.program, "init", "--no-git-hook", "--cpu-usage", "performance"]

    def catch_up(self, sandbox: Sandbox, connection: Connection) -> Connection:
        connection.close()
        sandbox.must(PACKAGE.program, "sync")
        return self.connect(sandbox)

    def server_command(self, sandbox: Sandbox) -> Command:
        return [PACKAGE.program, "serve"]

    def find(self, function: str) -> Call:
        return call("tokensave_search", query=function, limit=1)

    def read(self, function: str, path: str) -> Call:
        return call("tokensave_body", symbol=function)

    def outline(self, path: str) -> Call:
        return call("tokensave_entities", file=path, kinds=["function", "method"])

    def callers(self, function: str, path: str) -> Call:
        return call("tokensave_callers", symbol=function)
