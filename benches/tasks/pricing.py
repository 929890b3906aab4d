"""What a conversation costs under prompt caching, in tokens of plain input."""

from collections import Counter
from dataclasses import dataclass

from caching_model import bill

READ_PRICE = 0.1
# The system prompt and tools in the first request of Claude Code 2.1.358, in o200k tokens.
HOST_TOKENS = 11_100
ANSWER_TOKENS = 100


@dataclass
class Outcome:
    task: str
    way: str
    problems: list[str]
    listing_tokens: int
    prompt_tokens: int
    # For each turn, the tokens of its calls and of their results.
    turns: list[tuple[int, int]]
    calls: int
    # Those that went to the way's own server.
    server_calls: int
    milliseconds: float

    @property
    def result_tokens(self) -> int:
        return sum(results for _, results in self.turns)

    @property
    def rank(self) -> tuple[bool, float]:
        """The best is the cheapest that passes its check."""
        return bool(self.problems), self.cost()

    def cost(self, is_first: bool = False) -> float:
        """Each request reads from the cache all that the one before it sent, and writes the rest.

        The host's prompt and the tool lists are in the cache already, unless this is a session's first task.
        """
        fixed, usage = HOST_TOKENS + self.listing_tokens, Counter[str]()
        cached, new = (0, fixed + self.prompt_tokens) if is_first else (fixed, self.prompt_tokens)
        for calls, results in [*self.turns, (ANSWER_TOKENS, 0)]:
            usage.update(cache_read=cached, cache_write=new, output=calls)
            cached, new = cached + new, calls + results
        return bill(usage, READ_PRICE)
