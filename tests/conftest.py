import os
import sys

import pytest
from hypothesis import settings

if (
    sys.platform != "win32"
):  # there the offscreen platform has no fonts, and measures every letter as a wide box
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
