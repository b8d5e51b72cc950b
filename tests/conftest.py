import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def register(request):
    """Adds a definition to a registry, for one test."""

    def register(registry, name, *definition):
        registry.add(name, *definition)
        request.addfinalizer(lambda: registry.remove(name))

    return register
