"""The system's Firefox, headless, over its own Marionette protocol. Playwright needs a patched build."""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_PATIENCE_SECONDS = 60


class Firefox:
    def __init__(self, connection: socket.socket) -> None:
        self._stream = connection.makefile("rwb")
        self._receive()  # its greeting
        self.command("NewSession")

    def command(self, name: str, **parameters: Any) -> Any:
        """One of WebDriver's."""
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(error["message"])
        return result

    def value(self, expression: str) -> Any:
        return self.command("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def wait_for(self, expression: str) -> Any:
        return _awaited(lambda: self.value(expression), expression)

    def press(self, key: str) -> None:
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def click(self, x: float, y: float, button: int = 0) -> None:
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": button} for kind in ("pointerDown", "pointerUp")]
        self.command("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def _receive(self) -> Any:
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(profile: Path) -> Iterator[Firefox]:
    """`profile` is a new folder."""
    assert FIREFOX
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);\n', encoding="utf-8")
    command, port_file = (
        [FIREFOX, "--headless", "--marionette", "--profile", str(profile)],
        profile / "MarionetteActivePort",
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = _awaited(lambda: port_file.exists() and port_file.read_text(), "Firefox to start")
            with socket.create_connection(("127.0.0.1", int(port)), _PATIENCE_SECONDS) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def _awaited(look: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.05)
    return found
