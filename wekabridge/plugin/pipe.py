"""The worker's end of the pipes. A message is a count of parts, then each length and its bytes."""

import os
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

#: The same as in Worker.java. The digit goes up whenever a message changes.
GREETING = b"wekabridge-pipe 2"


class Pipe:
    """Takes over standard input and output, so that no learner can read or print into them."""

    def __init__(self) -> None:
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._requests: SimpleQueue[list[bytes]] = SimpleQueue()

    def open(self) -> None:
        self._out.write(GREETING)
        self._out.flush()
        threading.Thread(target=self._listen, daemon=True).start()

    def receive(self) -> list[bytes]:
        return self._requests.get()

    def send(self, parts: list[bytes]) -> None:
        self._out.write(len(parts).to_bytes(4))
        for part in parts:
            self._out.write(len(part).to_bytes(4))
            self._out.write(part)
        self._out.flush()

    def _listen(self) -> None:
        """Reads on through a long build, since the end of input is the news that Weka has gone."""
        try:
            while True:
                self._requests.put(read_message(self._in))
        finally:
            os._exit(0)


def read_message(stream: BinaryIO) -> list[bytes]:
    def read(size: int) -> bytes:
        content = stream.read(size)
        if len(content) < size:
            raise EOFError
        return content

    return [read(int.from_bytes(read(4))) for _ in range(int.from_bytes(read(4)))]
