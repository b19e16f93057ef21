import pytest

from tether.knowledge.readers import confined


@pytest.fixture(autouse=True)
def in_this_process(request, monkeypatch):
    """A process for each file would take minutes. Tests that ask for `apart` get one."""
    if "apart" not in request.fixturenames:
        monkeypatch.setattr(confined, "read", confined.read_here)


@pytest.fixture
def apart():
    pass
