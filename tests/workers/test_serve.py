import os
import signal
import stat
import urllib.error
import urllib.request

import pytest

from benchmarks.server import Server, wait_for


def is_alive(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


def test_serve_is_safe_by_default_restarts_workers_and_stops_them(tmp_path):
    with Server(tmp_path) as server:
        with pytest.raises(urllib.error.HTTPError) as missing:
            urllib.request.urlopen(server.url + "/nowhere/")
        assert b"DEBUG" not in missing.value.read()
        assert stat.S_IMODE((tmp_path / "data" / "secret-key").stat().st_mode) == 0o600
        killed, kept = server.worker_ids()
        os.kill(killed, signal.SIGKILL)
        (successor,) = wait_for(lambda: set(server.worker_ids()) - {killed, kept}, "a new worker")
        assert server.stop() == 0
        assert not is_alive(kept) and not is_alive(successor)
