"""The profile `fast`: one small network, taught on text that a committee has analysed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from annotator.advisers import Advisers
from annotator.committee import Committee
from annotator.corpus import Sentence
from annotator.examples import Example, count_sightings
from annotator.judge.cases import merge, targets_for
from annotator.judge.lexicon import Lexicon
from annotator.judge.network import Judge
from annotator.kiwi.practice import practice_text
from annotator.profiles import Recipe
from annotator.progress import Progress, in_steps
from annotator.ranking import Ranking
from annotator.training.stacking import train_member
from annotator.translation import gettext

_PUPIL = "plain"
_PUPIL_SETTINGS = {"candidates": 5, "half_precision": 1}
_EOJEOLS_PER_GOLD_EOJEOL = 8
_MOST_EOJEOLS = 300_000
# One taught sentence in so many is kept from the pupil, for its judge to learn on.
_KEPT_FOR_THE_JUDGE = 10
_GOLD_REPEATS = 2


def teach(
    teacher: Committee,
    gold: Sequence[Sentence],
    raw: Iterable[Sentence],
    recipe: Recipe,
    progress: Progress,
) -> Committee:
    advisers = Advisers(teacher.conventions)
    text = _text_to_teach(teacher, gold, raw)
    taught: list[Example] = []
    unseen: list[Example] = []
    truths: list[Ranking] = []
    for step in in_steps(text, 300, gettext("Analysing text to teach from"), progress):
        for example, eojeols in zip(advisers.examples(step), teacher.propose(step), strict=True):
            if (len(taught) + len(unseen)) % _KEPT_FOR_THE_JUDGE:
                example.gold = [eojeol.analysis for eojeol in eojeols]
                taught.append(example)
            else:
                unseen.append(example)
                # The teacher's probabilities are calibrated, so they can stand in for gold.
                truths += [[c[:2] for c in eojeol.candidates] for eojeol in eojeols]
    lessons = advisers.lessons(gold, progress) * _GOLD_REPEATS + taught
    settings = {_PUPIL: {**recipe.settings.get(_PUPIL, {}), **_PUPIL_SETTINGS}}
    pupil = train_member(
        _PUPIL, lessons, teacher.conventions, replace(recipe, settings=settings), progress
    )
    lexicon, tagset = Lexicon(count_sightings(lessons)), teacher.conventions.tagset
    pools, cases = merge(unseen, [pupil.rank(unseen)], lexicon, tagset)
    judge = Judge(1, len(tagset.tags)).fit(cases, targets_for(pools.judged(), truths), progress)
    return Committee(advisers, {_PUPIL: pupil}, lexicon, judge, teacher.learned)


def _text_to_teach(
    teacher: Committee, gold: Sequence[Sentence], raw: Iterable[Sentence]
) -> list[Sentence]:
    """Raw text as far as it goes, and then made-up text."""
    missing = min(_EOJEOLS_PER_GOLD_EOJEOL * teacher.lexicon.words.total(), _MOST_EOJEOLS)
    text = []
    for sentence in raw:
        if missing <= 0:
            break
        if not teacher.has_learned(sentence):
            text.append(sentence)
            missing -= len(sentence.eojeols)
    return list(chain(text, practice_text([*gold, *text], missing)))
