"""The child that Weka starts: `python -m wekabridge.plugin.worker`."""

import os
import signal
from pathlib import Path

from wekabridge.plugin.pipe import Pipe


def main() -> None:
    pipe = Pipe()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _forget_old_java()
    # Only now, so that nothing a library prints while it loads can reach the pipe.
    from wekabridge.plugin.service import Service

    service = Service()
    pipe.open()
    while True:
        pipe.send(service.answer(pipe.receive()))


def _forget_old_java() -> None:
    """Weka runs on Java 8 and we do not. If JAVA_HOME is that old, the bundled Java serves."""
    if not Path(os.environ.get("JAVA_HOME", ""), "lib", "modules").is_file():
        os.environ.pop("JAVA_HOME", None)


if __name__ == "__main__":
    main()
