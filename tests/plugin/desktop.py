"""A virtual screen, on which real clicks and keys go to what java/Probe.java sees."""

import base64
import os
import re
import subprocess
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from PIL import ImageGrab

from tests.plugin.hosts import until


class Widget(NamedTuple):
    kind: str
    text: str
    x: int
    y: int
    width: int
    height: int


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def display():
    """The name of a new X display, with a window manager."""
    quiet = {"stderr": subprocess.DEVNULL}
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1000x24", "-nolisten", "tcp"]
    with ExitStack() as stack:
        screen = stack.enter_context(
            running([*server, "-noreset"], stdout=subprocess.PIPE, **quiet)
        )
        name = f":{int(screen.stdout.readline())}"
        environment = os.environ | {"DISPLAY": name}
        stack.enter_context(running(["openbox"], env=environment, **quiet))
        ask = ["xprop", "-display", name, "-root", "_NET_SUPPORTING_WM_CHECK"]
        until(lambda: "window id" in subprocess.run(ask, capture_output=True, text=True).stdout)
        yield name


class Desktop:
    def __init__(self, name, probe_file, pictures):
        self._name, self._file, self._pictures = name, probe_file, pictures

    def widgets(self, kind=""):
        lines = self._file.read_text().splitlines() if self._file.exists() else []
        found = (
            Widget(name, base64.b64decode(text).decode(), *map(int, box))
            for name, text, *box in (line.split(",") for line in lines)
        )
        return [widget for widget in found if kind in widget.kind]

    def shown(self, pattern, kind=""):
        return [w for w in self.widgets(kind) if re.search(pattern, w.text, re.DOTALL)]

    def find(self, pattern, kind=""):
        """Waits for it. Of several, the one in the newest window."""
        return until(lambda: self.shown(pattern, kind))[-1]

    def settled(self, pattern, kind=""):
        """Waits until it is in the same place in two looks, since new windows move."""
        seen = [None]

        def still():
            self.next_look()
            seen.append(self.find(pattern, kind))
            return seen[-1] == seen[-2]

        until(still)
        return seen[-1]

    def next_look(self):
        before = self._file.stat().st_mtime_ns if self._file.exists() else None
        until(lambda: self._file.exists() and self._file.stat().st_mtime_ns != before)

    def click(self, pattern, kind="", button=1):
        widget = self.settled(pattern, kind)
        x, y = widget.x + min(widget.width // 2, 60), widget.y + widget.height // 2
        self.xdotool("mousemove", x, y, "click", button)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        subprocess.run(command, env=os.environ | {"DISPLAY": self._name}, check=True)

    def photograph(self, name, pattern, kind):
        """Saves a picture of a window's inside."""
        _, _, x, y, width, height = self.settled(pattern, kind)
        picture = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self._name)
        picture.save(self._pictures / f"explorer-{name}.png", optimize=True)
