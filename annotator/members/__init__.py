"""The members by name. Each is imported when first used, because torch is slow to import."""

from pkgutil import resolve_name

from annotator.errors import GaryeoError, quote
from annotator.members.base import Member

MEMBERS = {
    "analyzer": "annotator.members.analyzer.member:Analyzer",
    "plain": "annotator.members.posmorph.member:Plain",
    "posmorph": "annotator.members.posmorph.member:Posmorph",
    "encoder": "annotator.members.posmorph.member:OnEncoder",
}


def member_class(name: str) -> type[Member]:
    if name not in MEMBERS:
        raise GaryeoError(f"There is no member {quote(name)}. Choose from {', '.join(MEMBERS)}.")
    found: type[Member] = resolve_name(MEMBERS[name])
    return found
