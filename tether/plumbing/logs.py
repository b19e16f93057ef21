"""JSON logs that carry the turn id, and never a secret or anything that was said."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from uuid import UUID

turn_id: ContextVar[UUID | None] = ContextVar("turn_id", default=None)

# Below a warning, and in pypdf's warnings too, these quote URLs, bodies or documents.
TALKATIVE = (
    "httpx2",
    "httpcore2",
    "openai",
    "mcp",
    "markdown_it",
    "python_multipart",
    "alembic",
    "celpy",
)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
        }
        if turn := turn_id.get():
            entry["turn_id"] = str(turn)
        if record.exc_info and (error := record.exc_info[1]):
            # Its type and place only: an exception's text often quotes the data it choked on.
            entry["error"] = type(error).__name__
            entry["trace"] = [
                f"{frame.f_code.co_filename}:{line}"
                for frame, line in traceback.walk_tb(error.__traceback__)
            ]
        return json.dumps(entry, ensure_ascii=False)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
