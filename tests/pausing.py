from contextlib import contextmanager, suppress

import psutil


@contextmanager
def paused(pid):
    """Stops a process and its children for as long as the block lasts."""
    parent = psutil.Process(pid)
    parent.suspend()
    family = [parent, *parent.children(recursive=True)]
    try:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.suspend()
        yield
    finally:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.resume()
