"""What an operator can set, and the limits that are fixed."""

from dataclasses import dataclass

MAX_BODY_BYTES = 2 * 2**20
MAX_ANNOTATED_CHARACTERS = 200_000
MAX_WAITING_TEXTS = 16
MAX_WAITING_QUERIES, MAX_WAITING_SLOW_QUERIES = 512, 16
QUICK_CPU_SECONDS = 0.5  # a query that needs more is started again in the slow lane
WORKER_MEMORY_BYTES = 2 * 2**30


@dataclass(frozen=True)
class Settings:
    excerpts_only: bool = False
    timeout: float = 30.0
    max_answer_bytes: int = 64 * 2**20
    token: str | None = None
    cors_origins: tuple[str, ...] = ("*",)
