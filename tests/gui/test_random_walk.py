"""Random use of the window. PRECEDENT_WALK sets the number of actions, and PRECEDENT_WALK_SEED which they are."""

import gc
import os
import weakref
from collections import Counter
from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QHeaderView

from engine.project.project import Project
from engine.runtime.libraries import lazy_import
from see_gui.core.document import Document
from see_gui.core.theme import theme
from see_gui.widgets import prompts
from tests.gui.walker import Walker

STEPS = int(os.environ.get("PRECEDENT_WALK", "180"))
SEED = int(os.environ.get("PRECEDENT_WALK_SEED", "0"))


def left_after_closing(user):
    """The widgets and the Python objects, by type."""
    user.window.show_document(None)
    for _ in range(3):  # what Python collects, Qt deletes only in its next round of events
        user.settle()
        gc.collect()
    return Counter(map(type, QApplication.allWidgets())), Counter(map(type, gc.get_objects()))


def test_a_random_walk(example, caplog, monkeypatch):
    lazy_import("shap", quietly=True)  # it keeps a traceback, and so the first job that would import it
    walker, failures, left = Walker(example, SEED), [], []
    for name in ("choose", "file_to_open", "files_to_open", "file_to_save"):
        monkeypatch.setattr(prompts, name, getattr(walker, name))
    example.window.jobs.failed.connect(failures.append)
    walker.save_and_open()  # the start screen lists the file from now on
    _, before = left_after_closing(example)
    for start in walker.starts:
        start()
        for _ in range(STEPS // len(walker.starts)):
            walker.step()
            QTest.qWait(walker.random.choice([0, 0, 5, 30]))
            walker.check_nothing_stale_is_current()
        walker.close_dialogs()
        left.append(left_after_closing(example))
    theme().choose("System")
    print("Widgets and objects after each part:", [(widgets.total(), kept.total()) for widgets, kept in left])
    print("Gained since the first part:", (left[-1][1] - left[0][1]).most_common(8))
    assert not [
        text for text in [*failures, *(record.getMessage() for record in caplog.records)] if "failed" in text
    ]
    for widgets, kept in left:
        assert not [kind for kind in (Document, Project, QHeaderView) if kept[kind] > before[kind]]
        assert widgets.total() <= left[0][0].total(), widgets - left[0][0]
    assert left[-1][1].total() < left[-2][1].total() + 5_000


def test_keystrokes_are_one_undo_step_and_keep_no_project_alive(example):
    document = example.document
    first, gone = document.project.seed, weakref.ref(document)
    for seed in (5, 6, 7):
        document.edit("type", lambda project, seed=seed: replace(project, seed=seed), "seed")
    assert (document.undo_stack.count(), document.project.seed) == (1, 7)
    document.undo_stack.undo()
    assert document.project.seed == first
    document.undo_stack.redo()
    assert document.project.seed == 7
    del document
    left_after_closing(example)
    assert gone() is None
