"""The package works outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.data import ROOT


@pytest.mark.parametrize(
    "source",
    [
        "wheel",
        pytest.param("git", marks=pytest.mark.skipif(not shutil.which("git"), reason="there is no git")),
    ],
)
def test_an_installed_package_gives_a_working_command(tmp_path, source):
    def run(*command, **options):
        return subprocess.run(
            list(map(str, command)), check=True, capture_output=True, encoding="utf-8", **options
        ).stdout

    copy, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist"))
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, copy)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"],
        ):
            run("git", *step, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", target, requirement)
    shutil.rmtree(copy)
    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(target)}}
    assert run(sys.executable, "-c", "import resources; print(resources.FOLDER)", **outside).startswith(
        str(target)
    )
    command = shutil.which("precedent", path=target / "bin")
    if source == "wheel":
        assert json.loads(run(command, "self-test", "--json", **outside))["ok"]
    else:
        assert (
            json.loads(run(command, "inspect", target / "resources" / "example.csv", "--json", **outside))[
                "rows"
            ]
            == 80
        )
