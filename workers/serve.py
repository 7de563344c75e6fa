"""`garyeo serve`: the web server, in this process, and a worker for each queue."""

import os
import signal
import socket
import sys

import click
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from waitress.server import create_server

from annotator.errors import GaryeoError
from annotator.limits import MAX_FILE_BYTES
from workers.processes import WorkerProcesses

_EVERY_INTERFACE = ("0.0.0.0", "::")


def serve(host: str, port: int) -> None:
    public_name = socket.gethostname() if host in _EVERY_INTERFACE else host
    public_name = f"[{public_name}]" if ":" in public_name else public_name
    os.environ["GARYEO_HOSTS"] = f"{os.environ.get('GARYEO_HOSTS', '')} {public_name}"
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    application = get_wsgi_application()

    from webapp.jobs import broker
    from webapp.jobs.models import QUEUES
    from webapp.projects.team import first_account_path

    try:
        server = create_server(
            application,
            host=host,
            port=port,
            threads=8,
            # Above the limit, so that a file that is somewhat too large gets our own message.
            max_request_body_size=2 * MAX_FILE_BYTES,
        )
    except (OSError, ValueError) as error:
        raise GaryeoError(f"Cannot listen on {host}:{port}: {error}. Try --port.") from error
    try:
        call_command("migrate", verbosity=0)
    except OperationalError as error:
        raise GaryeoError(f"Cannot open the database: {error}") from error
    broker.prepare_embedded()
    address = f"http://{public_name}:{getattr(server, 'effective_port', port)}"

    # waitress returns from `run` on SystemExit, as it does on Ctrl-C.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(0))
    with WorkerProcesses(QUEUES):
        click.echo(f"Garyeo is running at {address}/ (Ctrl-C stops it).")
        if path := first_account_path():
            click.echo(
                f"Create the first account with this one-time link:\n\n    {address}{path}\n"
            )
        server.run()
        click.echo("Stopping.", err=True)
