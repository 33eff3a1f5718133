"""The texts that mean the same in every source, and that our writers must mind."""

import re

#: Missing in any column, unless in quotes.
MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"])
#: In lower case. These may be labels among labels, but among numbers or dates they are missing.
NO_VALUE = frozenset(
    [
        *map(str.lower, MISSING),
        *("nat", "#null!", "n.a.", ".", "..", "-", "--", "\u2013", "\u2014"),
        *("unknown", "missing", "not known", "not available", "not recorded", "not applicable"),
    ]
)
#: The column that holds row weights, named after ARFF's way of writing one.
WEIGHT_COLUMN = "{weight}"
#: Stands for each quote around a cell while it is read. A text file cannot hold it.
QUOTE_MARK = "\0"
NUMBER_LIKE = re.compile(r"-?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
