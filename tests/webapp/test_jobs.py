from datetime import timedelta

from django.utils import timezone

from tests.webapp.team import run_jobs
from webapp.corpus.models import Document, Sentence
from webapp.jobs import health, running
from webapp.jobs.models import QUEUES, Job, Worker
from workers.handlers import HANDLERS


def test_a_waiting_job_is_cancelled_at_once(team):
    job = team.send("비가 온다.").json()
    assert team.manager.post(f"jobs/{job['id']}/cancel/").json()["status"] == "cancelled"
    run_jobs()
    assert not Sentence.objects.exists()
    assert team.manager.client.delete(f"{team.manager.api}documents/{Document.objects.get().id}/")
    assert not Document.objects.exists()


def test_a_running_job_stops_at_its_next_report_and_can_run_again(cold, monkeypatch):
    def cancelled_meanwhile(run, **_):
        cold.manager.post(f"jobs/{run.job.id}/cancel/")
        run.progress("Exporting", 1, 2)
        return "It went on."

    cold.annotator.finish(cold.annotator.claim()[0])
    with monkeypatch.context() as patch:
        patch.setitem(HANDLERS, "export", cancelled_meanwhile)
        job = cold.outcome(cold.manager.post("exports/"))
    assert (job["status"], job["message"]) == ("cancelled", "")
    assert cold.outcome(cold.manager.post(f"jobs/{job['id']}/retry/"))["status"] == "done"


def test_the_job_of_a_dead_worker_is_requeued_a_few_times(team):
    team.send("비가 온다.")
    statuses = []
    for _ in range(health.MAX_CRASHES):
        running._claim(team.project.id, "files")
        Job.objects.update(lease_expires=timezone.now() - timedelta(seconds=1))
        health.beat("survivor", QUEUES)
        statuses.append(Job.objects.get().status)
    assert statuses == ["queued", "queued", "failed"]
    assert "worker died" in Job.objects.get().message


def test_the_page_says_when_no_worker_is_alive(team):
    health.beat("worker", QUEUES)
    assert "No worker is alive" not in team.manager.page("")
    Worker.objects.update(seen=timezone.now() - timedelta(minutes=5))
    assert "No worker is alive" in team.manager.page("")
