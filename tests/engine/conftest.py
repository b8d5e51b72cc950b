import json

import pytest

from engine.cli import run_command


@pytest.fixture
def precedent(capsys):
    """Runs a command, and gives its JSON; or its message, if it was refused."""

    def precedent(*arguments):
        status = run_command([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return precedent
