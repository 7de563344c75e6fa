"""The members' rankings of many eojeols, merged and laid out as the judge's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from annotator.corpus import Analysis
from annotator.examples import Example, Hint
from annotator.judge.lexicon import Lexicon, Record
from annotator.judge.support import SUPPORT_FACTS, Support
from annotator.ranking import MAX_CANDIDATES, Ranking
from annotator.tagsets import TagSet

JUDGED = MAX_CANDIDATES
# Kiwi's own analyses are candidates too, which a model with little gold depends on.
_KIWI_VOTE = 0.1
_FLOOR = 1e-6


FACTS = (*Record._fields, *SUPPORT_FACTS)
TAG_SLOTS = 4


@dataclass
class Cases:
    """Tensors of eojeol × candidate × …, with the candidates in order of their mean share."""

    present: Tensor
    # Each member's probability.
    shares: Tensor
    facts: Tensor
    # The first and last tags, then the first morpheme's that differs from the chief rival's, and
    # that rival morpheme's.
    tags: Tensor

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, rows: Tensor | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(torch.cat([getattr(p, field.name) for p in parts]) for field in fields(cls)))


class Merged(NamedTuple):
    # For each eojeol, every candidate with its mean share, best first. The first few are judged.
    pools: list[Ranking]
    cases: Cases


def merge(
    examples: Sequence[Example],
    rankings: Sequence[Sequence[Ranking]],
    lexicon: Lexicon,
    tagset: TagSet,
) -> Merged:
    """`rankings` holds, for each member, a ranking of each word of the examples."""
    words = [word for example in examples for word in example.words]
    hints = [hint for e in examples for hint in e.hints or [None] * len(e.words)]  # type: ignore[list-item]
    tag_ids = {tag: number for number, tag in enumerate(tagset.tags, start=1)}
    outside = Support(tagset)
    pools, shares, facts, tag_rows = [], [], [], []
    for word, hint, *ranked in zip(words, hints, *rankings, strict=True):
        votes = list(map(dict, ranked))
        pools.append(pool := _pool(votes, hint, tag_ids))
        judged = [analysis for analysis, _ in pool[:JUDGED]]
        for rank, (analysis, support) in enumerate(
            zip(judged, outside.facts(judged, hint), strict=True)
        ):
            shares.append([vote.get(analysis, 0.0) for vote in votes])
            facts.append(lexicon.record(word, analysis) + support)
            rival = judged[0] if rank else judged[min(1, len(judged) - 1)]
            tag_rows.append([tag_ids.get(tag, 0) for tag in _telling_tags(analysis, rival)])
    present = torch.arange(JUDGED) < torch.tensor(list(map(len, pools)))[:, None]

    def padded(rows: Sequence[Sequence[float]], width: int, kind: type) -> Tensor:
        flat = torch.from_numpy(np.array(rows, dtype=kind).reshape(-1, width))
        return flat.new_zeros(*present.shape, width).masked_scatter_(present[..., None], flat)

    cases = Cases(
        present,
        padded(shares, len(rankings), np.float32),
        padded(facts, len(FACTS), np.float32),
        padded(tag_rows, TAG_SLOTS, np.int64),
    )
    return Merged(pools, cases)


def _pool(votes: list[dict[Analysis, float]], hint: Hint | None, tags: dict[str, int]) -> Ranking:
    totals: dict[Analysis, float] = {}
    for vote in votes:
        for analysis, share in vote.items():
            totals[analysis] = totals.get(analysis, 0.0) + share / len(votes)
    for analysis, share in hint.kiwi if hint else ():
        if analysis in totals or all(tag in tags for _, tag in analysis):
            totals[analysis] = totals.get(analysis, 0.0) + _KIWI_VOTE * share
    return sorted(totals.items(), key=lambda entry: -entry[1])


def _telling_tags(analysis: Analysis, rival: Analysis) -> tuple[str, ...]:
    for ours, theirs in zip(analysis, rival, strict=False):
        if ours != theirs:
            return analysis[0][1], analysis[-1][1], ours[1], theirs[1]
    return analysis[0][1], analysis[-1][1], "", ""


def targets_for(pools: Sequence[Ranking], truths: Sequence[Ranking]) -> Tensor:
    """The true probability of each judged candidate and, last, that none of them is right."""
    rows = np.zeros((len(pools), JUDGED + 1), dtype=np.float32)
    for row, pool, truth in zip(rows, pools, map(dict, truths), strict=True):
        judged = [truth.get(analysis, 0.0) for analysis, _ in pool[:JUDGED]]
        row[: len(judged)], row[-1] = judged, max(1 - sum(judged), 0)
    return torch.from_numpy(rows)


def numbers(cases: Cases) -> Tensor:
    """Every input but the tags: each member's and the mean's log odds and lead, and the facts."""
    shares = torch.cat([cases.shares, cases.shares.mean(-1, keepdim=True)], dim=-1)
    logs = (shares + _FLOOR).log()
    odds = logs - (1 - shares + _FLOOR).clamp(min=_FLOOR).log()
    first, second = logs.topk(2, dim=1).values.split(1, dim=1)
    leads = logs - torch.where(logs == first, second, first)
    rank = torch.arange(JUDGED).clamp(max=3).expand(cases.present.shape)[..., None]
    return torch.cat([odds, (odds / 3).tanh(), leads, shares, rank, cases.facts], dim=-1)
