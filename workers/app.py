"""The Celery app. Start a worker with `celery -A workers.app worker -Q models,files`."""

import gc
import os
from typing import Any

import django
from celery import Celery, signals

from annotator.memory import collect_less_often

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
# The checks import every view, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
# torch's CPU library keeps a kernel for each shape of batch: by default, hundreds of megabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
django.setup()
collect_less_often()

from webapp.jobs.broker import TASK_NAME  # noqa: E402
from webapp.jobs.models import Job  # noqa: E402
from webapp.jobs.running import run_waiting, stopping  # noqa: E402
from workers.handlers import HANDLERS  # noqa: E402
from workers.heartbeat import Heartbeat  # noqa: E402

app = Celery("garyeo")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Importing kombu's SQL transport is slow enough to skip with Redis.
if app.conf.broker_url.startswith("sqla"):
    from kombu.transport.sqlalchemy import Transport

    # Set on the class, because as an option it would be passed on to SQLAlchemy.
    Transport.polling_interval = 0.2


@app.task(name=TASK_NAME)
def run_job(job_id: int) -> None:
    if job := Job.objects.filter(id=job_id).first():
        run_waiting(job.project_id, job.queue, HANDLERS)
        # A replaced model is large, and its caches keep it in a cycle.
        gc.collect()


@signals.celeryd_after_setup.connect
def start_heartbeat(sender: str, **_: Any) -> None:
    heartbeat = Heartbeat(f"{sender}:{os.getpid()}", list(app.amqp.queues.consume_from))
    signals.worker_shutdown.connect(lambda **_: heartbeat.stop(), weak=False)
    heartbeat.start()


@signals.worker_shutting_down.connect
def hand_back_job(**_: Any) -> None:
    """Celery would wait for the task, which may train for minutes. It goes back to the queue."""
    stopping.set()
