"""Time wekabridge beside its peers: `python -m scripts.benchmark [PART...]`, on a quiet machine.

docs/speed.md and docs/sparse.md quote it. It runs on Linux, with the `test` extra installed.
"""

import argparse
import warnings

from scripts.timing import cold, files, plugin, warm, wide
from wekabridge.support.errors import Notice

PARTS = {
    "committee": warm.committee,
    "schemes": warm.schemes,
    "plugin": plugin.folds,
    "one-row": plugin.single_rows,
    "scikit-learn": warm.scikit_trees,
    "auto-router": warm.auto_router,
    "reasons": warm.reasons,
    "reading": files.reading,
    "samplers": files.samplers,
    "start": cold.start_up,
    "interfaces": cold.interfaces,
    "million": cold.million,
    "commands": cold.commands,
    "sparse": wide.targets,
    "growth": wide.growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    warnings.simplefilter("ignore", Notice)
    for part in parser.parse_args().parts or PARTS:
        print(f"\n## {part}\n")
        for position, row in enumerate(PARTS[part]()):
            print("|", " | ".join(row), "|", flush=True)
            if position == 0:
                print("|---" + "|--:" * (len(row) - 1) + "|")
