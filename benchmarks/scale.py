"""The manager's desk on a large project, while someone reviews. Its proposals are made up."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click

from benchmarks.client import Client, first_choices
from benchmarks.corpora import FILES, corpora_argument, read
from benchmarks.server import Server, scratch_environment, wait_for
from workers.startup import load_django

_REPEATS = 40
_CHANGES = (
    {"budget_percent": 2},
    {"budget_percent": None, "threshold": 8},
    {"threshold": 1, "use_agreement": False},
)


def fill(folder: Path, corpora: Path, eojeols: int) -> tuple[str, int]:
    """Returns the manager's key and the project's id."""
    environment = scratch_environment(folder, {"GARYEO_LOG_LEVEL": "WARNING"})
    os.environ.clear()
    os.environ.update(environment)
    load_django()
    from django.core.files.base import ContentFile

    from benchmarks import synthetic
    from webapp.accounts.keys import issue_key
    from webapp.accounts.models import User
    from webapp.backups.schema import migrate
    from webapp.corpus.documents import upload
    from webapp.projects.setup import create_project

    migrate()
    user = User.objects.create(username="manager", is_superuser=True)
    project = create_project(user, "Scale")
    sentences = read(corpora / FILES["kaist"][0])
    text = "\n".join(sentence.text for sentence in sentences)
    for number in range(-(-eojeols // sum(len(sentence.eojeols) for sentence in sentences))):
        file = ContentFile(f"{number}\n{text}".encode(), name=f"{number}.txt")
        upload(project, user, file, "raw", sentence_per_line=True)
        synthetic.import_waiting(project)
    synthetic.analyse(project)
    return issue_key(user, "benchmark"), project.id


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def report(name: str, times: list[float]) -> None:
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    figures = (1000 * each for each in (median(times), p95, max(times)))
    click.echo("{}: median {:.0f} ms, p95 {:.0f} ms, longest {:.0f} ms".format(name, *figures))


@contextmanager
def reviewing(client: Client) -> Iterator[list[float]]:
    """Five decisions a second. The list collects how long each request took."""
    times: list[float] = []
    stop = threading.Event()

    def review() -> None:
        while not stop.is_set():
            start = time.perf_counter()
            (sentence,) = client.claim()
            times.append(time.perf_counter() - start)
            for choice in first_choices(sentence):
                times.append(seconds(partial(client.post, "review/decide/", **choice)))
                if stop.wait(0.2):
                    return

    with ThreadPoolExecutor(1) as pool:
        reviewer = pool.submit(review)
        try:
            yield times
        finally:
            stop.set()
        reviewer.result()


def apply(manager: Client, changes: Mapping[str, object]) -> None:
    manager.patch("policy/", **changes)
    manager.settled_jobs()


@click.command()
@corpora_argument
@click.option("--eojeols", default=1_000_000, show_default=True)
def main(corpora: Path, eojeols: int) -> None:
    with TemporaryDirectory() as name:
        key, project_id = fill(Path(name), corpora, eojeols)
        with Server(Path(name)) as server:
            manager = Client(server.url, key, project_id)
            wait_for(lambda: not manager.get("status/")["unserved_queues"], "the workers")
            click.echo(manager.get("status/")["counts"])
            with reviewing(manager.invite("annotator")) as times:
                for changes in _CHANGES:
                    preview = partial(manager.post, "policy/preview/", **changes)
                    report(f"Preview of {changes}", [seconds(preview) for _ in range(_REPEATS)])
                    foreseen, before = (
                        preview()["queued"],
                        manager.get("status/")["counts"]["queued"],
                    )
                    spent = seconds(partial(apply, manager, changes))
                    after = manager.get("status/")["counts"]["queued"]
                    click.echo(
                        f"Applied in {spent:.1f} s: {before:,} to {after:,}, foreseen {foreseen:,}"
                    )
            report("Review requests meanwhile", times)


if __name__ == "__main__":
    main()
