"""Table 1 and Figure 2 of Lee et al. 2010 on the test files, beside the profile `standard`.

python -m benchmarks.lee CORPORA --models FOLDER --plot docs/images/lee.png
"""

from pathlib import Path

import click
from matplotlib.axes import Axes

from annotator import model_folder
from annotator.advisers import Advisers
from annotator.committee import Committee
from annotator.conventions import Survey
from annotator.corpus import Sentence
from annotator.evaluation import Outcome, TradeOff, evaluate, least_review, outcomes
from annotator.examples import count_sightings
from annotator.judge.lexicon import Lexicon
from annotator.judge.network import Judge
from annotator.members import member_class
from annotator.memory import collect_less_often
from annotator.progress import unreported
from benchmarks.corpora import FILES, corpora_argument, flatten, read
from benchmarks.models import models_option, own_accuracy, trained
from benchmarks.plots import draw_curve, panels, plot_option

# The ends of the paper's own curve, as review rate and error.
_IN_THE_PAPER = ((0.095, 0.3846), (0.0315, 0.0088))
_THRESHOLDS_SHOWN = (0, 2, 4, 6, 10)


@click.command()
@corpora_argument
@models_option
@plot_option
def main(corpora: Path, models: Path, plot: Path) -> None:
    collect_less_often()
    figure, all_axes = panels(list(FILES), highest_error=0.12)
    click.echo("| Corpus | Threshold | Residual error | Lee's review | Ours | Ratio |")
    for axes, (corpus, (train_file, test_file)) in zip(all_axes, FILES.items(), strict=True):
        test = read(corpora / test_file)
        folder = trained(
            corpora / train_file, models / f"{corpus}-standard", "--profile", "standard"
        )
        ours = flatten(outcomes(model_folder.load(folder), test))
        system = lees_system(read(corpora / train_file))
        baseline = own_accuracy(system.members["hmm"], system.advisers.lessons(test, unreported))
        click.echo(f"| {corpus} | No rule | {1 - baseline:.2%} | 0% | | |")
        _compare(corpus, evaluate(system, test).by_threshold, ours, axes)
    all_axes[0].legend()
    figure.savefig(plot)


def lees_system(gold: list[Sentence]) -> Committee:
    """Its judge is untrained, and so never overrules what the two members agree on."""
    conventions = Survey(gold).conventions()
    advisers = Advisers(conventions)
    lessons = advisers.lessons(gold, unreported)
    members = {
        name: member_class(name).train(lessons, conventions, {}, unreported)
        for name in ("analyzer", "hmm")
    }
    judge = Judge(len(members), len(conventions.tagset.tags))
    return Committee(advisers, members, Lexicon(count_sightings(lessons)), judge, frozenset())


def _compare(corpus: str, rows: list[TradeOff], ours: list[Outcome], axes: Axes) -> None:
    ratios = []
    for row in rows:
        review = least_review(ours, row.residual_error).review_rate
        ratios.append(review / row.review_rate)
        if row.threshold in _THRESHOLDS_SHOWN:
            click.echo(
                f"| {corpus} | {row.threshold:g} | {row.residual_error:.2%} | "
                f"{row.review_rate:.1%} | {review:.1%} | {ratios[-1]:.2f} |"
            )
    worst = max(ratios)
    click.echo(
        f"{corpus}: at worst {worst:.2f}, at threshold {rows[ratios.index(worst)].threshold:g}",
        err=True,
    )
    reviews, errors = [row.review_rate for row in rows], [row.residual_error for row in rows]
    axes.plot(reviews, errors, ".-", color="C0", label="analyzer, hmm and the two rules")
    draw_curve(axes, ours, "standard", "C1")
    axes.plot(*_IN_THE_PAPER, "kx", label="The paper, on Sejong")


if __name__ == "__main__":
    main()
