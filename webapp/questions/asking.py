from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.prepared import prepared
from webapp.projects.models import Membership, Project
from webapp.questions.models import Question
from webapp.review.finding import find_eojeol
from webapp.review.models import Skip


def ask(project: Project, user: User, key: UUID, eojeol: int, comment: str) -> None:
    with project.locked():
        if not Question.objects.filter(key=key).exists():
            target = find_eojeol(project, user, eojeol)
            project.questions.create(key=key, eojeol=target, user=user, comment=comment)


def answer(question: Question, user: User, answer: str) -> None:
    """A sentence that was set aside for the answer returns to the one who asked."""
    with question.project.locked():
        question.answer, question.answered_by, question.answered = answer, user, timezone.now()
        question.answer_seen = question.user == user
        question.save()
        Skip.objects.filter(sentence=question.eojeol.sentence_id, user=question.user).delete()


def visible_questions(member: Membership) -> QuerySet[Question]:
    """Managers see all, the unanswered first; the others see their own."""
    questions = member.project.questions.select_related("user", "answered_by", "eojeol__sentence")
    questions = questions.order_by(F("answered").desc(nulls_first=True), "-id")
    return questions if member.manages else questions.filter(user=member.user)


def unread_answers(project: Any, user: Any) -> QuerySet[Question]:
    return Question.objects.filter(project=project, user=user, answer_seen=False).exclude(answer="")


@prepared
def unread_answer_ids(project: Any, user: Any) -> QuerySet[Question, int]:
    return unread_answers(project, user).values_list("id", flat=True)


def awaiting(member: Membership) -> int:
    """How many questions call for this member's attention."""
    unread = unread_answers(member.project, member.user)
    unanswered = Q(answer="") if member.manages else Q(pk=None)
    return member.project.questions.filter(unanswered | Q(pk__in=unread)).count()
