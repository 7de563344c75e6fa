import os
import random

import hypothesis
import pytest

from annotator import training
from annotator.conventions import Conventions
from tests.material import QUICK, demo_gold

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


def pytest_configure():
    # Servers that tests start must use the product's settings, not those of the tests.
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def same_lottery():
    """Imports draw each sentence's pool and its place in the queue at random."""
    random.seed(0)


@pytest.fixture(scope="session")
def committee():
    """Trained on the first 130 demo sentences."""
    return training.train(demo_gold()[:130], Conventions(), QUICK)
