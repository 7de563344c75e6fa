"""From gold to a committee."""

from collections.abc import Iterable, Sequence

from annotator.committee import Committee
from annotator.conventions import Conventions
from annotator.corpus import Sentence
from annotator.profiles import Recipe
from annotator.progress import Progress, unreported
from annotator.training.stacking import train_committee
from annotator.training.teaching import teach


def train(
    gold: Sequence[Sentence],
    conventions: Conventions,
    recipe: Recipe,
    progress: Progress = unreported,
    raw: Iterable[Sentence] = (),
) -> Committee:
    """Learn from the checked eojeols of `gold`. Only the profile `fast` reads `raw`."""
    committee = train_committee(gold, conventions, recipe, progress)
    return teach(committee, gold, raw, recipe, progress) if recipe.profile == "fast" else committee
