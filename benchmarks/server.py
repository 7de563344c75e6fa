"""A real `garyeo serve`, with its workers, on a scratch data folder. The tests use it too."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

Found = TypeVar("Found")


def wait_for(probe: Callable[[], Found | None], what: str, seconds: float = 60) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.1)
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, folder: Path, environment: Mapping[str, str] = {}) -> None:
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self._log = folder / "server.log"
        scratch = {"GARYEO_DATA": str(folder / "data"), "DATABASE_URL": "", "REDIS_URL": ""}
        self._environment = {**os.environ, **scratch, **environment}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def log(self) -> str:
        return self._log.read_text(encoding="utf-8")

    @property
    def first_account_link(self) -> str:
        return wait_for(lambda: re.search(r"http\S+/join/\S+", self.log), "the first link")[0]

    def start(self) -> None:
        command = [
            str(Path(sys.executable).with_name("garyeo")),
            "serve",
            "--port",
            str(self._port),
        ]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, env=self._environment, stdout=log, stderr=log)
        wait_for(lambda: "is running" in self.log or self.process.poll() is not None, "the server")
        if self.process.poll() is not None:
            raise RuntimeError(self.log)

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        self.process.send_signal(how)
        return self.process.wait(40)

    def worker_ids(self) -> list[int]:
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return list(map(int, found.stdout.split()))
