"""Settings, with a mistake in them reported by the variable's name."""

from pathlib import Path

from pydantic import ValidationError
from pydantic_settings import SettingsError

from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings


def load_settings(*files: Path) -> Settings:
    """From the environment, then from `files`, of which the last wins, or else from .env."""
    try:
        return Settings(_env_file=files) if files else Settings()
    except ValidationError as error:
        causes = "; ".join(f"{_variable(e['loc'])}: {e['msg']}" for e in error.errors())
    except SettingsError as error:
        field = str(error).split('"')[1]
        causes = f"{_variable((field,))} is not valid JSON ({error.__cause__})"
    except UnicodeDecodeError:
        raise Misconfigured(".env is not UTF-8 text. Save it as UTF-8.") from None
    raise Misconfigured(f"{causes}. Correct it in the environment or in .env.")


def _variable(location: tuple[int | str, ...]) -> str:
    name, *within = map(str, location) if location else ("Settings",)
    if name in Settings.model_fields:
        name = f"TETHER_{name.upper()}"
    return ".".join([name, *within])
