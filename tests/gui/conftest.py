import gc
import threading
from collections import deque

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QLocale, QSettings
from PySide6.QtWidgets import QDialog

from see_gui.shell.app import prepare
from see_gui.shell.driver import Driver, keep_settings_in
from see_gui.widgets import prompts


@pytest.fixture(scope="session")
def app(qapp, tmp_path_factory):
    keep_settings_in(str(tmp_path_factory.mktemp("settings")))
    prepare(qapp)
    yield qapp
    gc.enable()


class User(Driver):
    """Answers the window's blocking questions from `answers`, in order."""

    def __init__(self, folder, answers):
        super().__init__(folder)
        self.answers = answers
        self.window.activateWindow()

    @property
    def document(self):
        return self.window.document

    def tab(self, kind):
        self.settle()
        tab = self.window.workspace.show_tab(kind)
        self.settle()
        return tab

    def dialog(self):
        self.settle()
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def menu(self, text):
        actions = (action for menu in self.window.menuBar().actions() for action in menu.menu().actions())
        next(action for action in actions if action.text().replace("&", "").startswith(text)).trigger()
        self.settle()

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def import_file(self, path):
        self.window.files.open_path(path)
        self.dialog().ok.click()
        self.settle()


@pytest.fixture
def launch(app, qtbot, tmp_path, monkeypatch):
    """Starts the app, as often as a test likes. No thread may outlive its windows."""
    QSettings().clear()
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))
    QLocale.setDefault(QLocale("en_GB"))
    answers, users, threads = deque(), [], threading.active_count()
    for name in ("choose", "file_to_open", "files_to_open", "file_to_save"):
        monkeypatch.setattr(prompts, name, lambda *_: answers.popleft())

    def launch():
        users.append(User(tmp_path, answers))
        return users[-1]

    yield launch
    for user in users:
        user.window.close_without_asking()
        assert user.window.jobs.is_idle
        user.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert sum(not isinstance(thread, threading._DummyThread) for thread in threading.enumerate()) <= threads
    assert not answers


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def example(user):
    user.window.start_screen.example_button.click()
    user.settle()
    return user
