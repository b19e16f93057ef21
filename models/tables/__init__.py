"""The tables, a module per subject.

Importing one imports them all: a table that is defined after the database has opened would miss
`configure_mappers`, and none of its rows could be read.
"""

import importlib
import pkgutil

for _subject in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_subject.name}")
