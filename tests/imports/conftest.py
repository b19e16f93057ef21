from tests.tools.conftest import invoke

__all__ = ["invoke"]
