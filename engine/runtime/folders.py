"""The user's own folders, which are the only places that Precedent writes to unasked."""

import os
from pathlib import Path

import platformdirs


def _folder(usual: Path, name: str) -> Path:
    home = os.environ.get("PRECEDENT_HOME")
    return Path(home, name) if home else usual


def recovery_folder() -> Path:
    return _folder(platformdirs.user_data_path("Precedent", False) / "recovery", "recovery")


def log_file() -> Path:
    return _folder(platformdirs.user_log_path("Precedent", False), "logs") / "precedent.log"


def compiled_folder() -> Path:
    return _folder(platformdirs.user_cache_path("Precedent", False) / "compiled", "compiled")
