"""PostgreSQL and Redis on loopback, for the length of a test."""

import glob
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.server import free_port, wait_for


def _program(name):
    path = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def services():
    """The environment variables that name them."""
    initdb, pg_ctl, redis = map(_program, ("initdb", "pg_ctl", "redis-server"))
    database_port, redis_port = free_port(), free_port()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(initdb, "-D", "data", "-U", "garyeo", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {database_port} -k {folder} -F"
        run(pg_ctl, "-D", "data", "-l", "log", "-o", options, "start")
        stack.callback(run, pg_ctl, "-D", "data", "-m", "immediate", "stop")
        command = [redis, "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        broker = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        stack.callback(broker.terminate)
        wait_for(lambda: _listens(redis_port), "Redis")
        yield {
            "DATABASE_URL": f"postgres://garyeo@127.0.0.1:{database_port}/postgres",
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        }
