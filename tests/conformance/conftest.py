from functools import cache

import pytest

from tests.conformance.playground import Playground, system_in


@pytest.fixture
def playground_for(server):
    """Gives the test's own campaign in the system that a request is for."""
    playground = cache(lambda system: Playground(server, system))
    return lambda request: playground(system_in(request))
