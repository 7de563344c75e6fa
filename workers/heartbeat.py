import logging
import os
import signal
import threading

from django.db import DatabaseError, close_old_connections

from webapp.jobs import health
from workers.processes import SUPERVISOR_VARIABLE

logger = logging.getLogger(__name__)


class Heartbeat(threading.Thread):
    """A thread, because the solo pool runs nothing else while a task does."""

    def __init__(self, worker_name: str, queues: list[str]) -> None:
        super().__init__(daemon=True)
        self._worker_name, self._queues = worker_name, queues
        self._stopped = threading.Event()

    def run(self) -> None:
        supervisor = os.environ.get(SUPERVISOR_VARIABLE)
        while not self._stopped.is_set():
            # `garyeo serve` cannot stop its workers if it is killed outright.
            if supervisor and str(os.getppid()) != supervisor:
                os.kill(os.getpid(), signal.SIGTERM)
            try:
                close_old_connections()
                health.beat(self._worker_name, self._queues)
            except DatabaseError as error:
                logger.warning("The heartbeat cannot reach the database: %s", error)
            self._stopped.wait(health.BEAT.total_seconds())

    def stop(self) -> None:
        self._stopped.set()
        self.join()
        health.sign_off(self._worker_name)
