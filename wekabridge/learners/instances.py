"""Headers and tables in the form that Weka takes. A table crosses into Java once."""

import threading
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from wekabridge.data.table import Header, Table
from wekabridge.jvm.instances import Column, empty_instances, shared_rows

_tables: WeakKeyDictionary[Table, Any] = WeakKeyDictionary()
_tables_lock = threading.Lock()


@lru_cache(maxsize=32)
def java_header(header: Header) -> Any:
    """A date is a number to every learner."""
    columns = (*header.attributes, header.target)
    return empty_instances(
        Column(c.name, c.values if c.nominal else None, c.weight) for c in columns
    )


def java_table(table: Table) -> Any:
    with _tables_lock:
        if table not in _tables:
            _tables[table] = shared_rows(java_header(table.header), table.X, table.y)
        return _tables[table]
