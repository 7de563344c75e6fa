from django import template

from annotator.notation import format_analysis
from webapp.questions.asking import awaiting

register = template.Library()
register.filter("notation", format_analysis)
register.filter("questions_awaiting", awaiting)


@register.filter
def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"
