"""The Celery workers that `garyeo serve` starts, restarts and stops."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

SUPERVISOR_VARIABLE = "GARYEO_SUPERVISOR"
_FRUGAL = {
    # Idle torch threads would spin, and take cores from the web server.
    "OMP_WAIT_POLICY": "PASSIVE",
    # With a heap for each thread, analysis could not reuse the memory that training has freed.
    "MALLOC_ARENA_MAX": "1",
}
_SECONDS_TO_STOP = 10
_SECONDS_BETWEEN_CHECKS = 3


class WorkerProcesses:
    def __init__(self, queues: Sequence[str]) -> None:
        self._processes = {queue: _start(queue) for queue in queues}
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._restart_the_dead, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._watcher.join()
        try:
            for process in self._processes.values():
                process.terminate()
            for process in self._processes.values():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_TO_STOP)
        finally:
            for process in self._processes.values():
                process.kill()
                process.wait()

    def _restart_the_dead(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_CHECKS):
            for queue, process in self._processes.items():
                if process.poll() is not None:
                    print(f"The {queue} worker stopped; starting another.", file=sys.stderr)
                    self._processes[queue] = _start(queue)


def _start(queue: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "celery", "--quiet", "-A", "workers.app", "worker"]
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return subprocess.Popen(
        [*command, "--queues", queue, "--hostname", f"{queue}@%h", *options],
        env={**_FRUGAL, **os.environ} | {SUPERVISOR_VARIABLE: str(os.getpid())},
        stdin=subprocess.DEVNULL,
        # Python and Celery import from the working folder, where a stray `workers` could lie.
        cwd=os.path.dirname(os.path.dirname(os.path.abspath(__file__))),
        # Ctrl-C then reaches only the supervisor, which stops the workers in order.
        start_new_session=True,
    )
