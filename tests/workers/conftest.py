import pytest

from tests.workers.services import running_services


@pytest.fixture(scope="session")
def postgres_and_redis():
    with running_services() as both:
        yield both
