import pytest

from tests.jipsabu.web.serving import TOKENS, Running
from tests.services.stand_in import StandIn, configured


@pytest.fixture
def serve(settings):
    started = []

    def start(**changes):
        started.append(Running(configured(settings, **changes)))
        return started[-1]

    yield start
    for running in started:
        running.close()


@pytest.fixture
def server(serve):
    """With two API users and an operator."""
    return serve(**TOKENS)


@pytest.fixture
def model_server(model, serve):
    return serve(**TOKENS, openai_base_url=model.url)


@pytest.fixture
def service():
    stand_in = StandIn()
    yield stand_in
    stand_in.close()
