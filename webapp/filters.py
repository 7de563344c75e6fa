from django import template

from annotator.notation import format_analysis

register = template.Library()
register.filter("notation", format_analysis)


@register.filter
def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}"
