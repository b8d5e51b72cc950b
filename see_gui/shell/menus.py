"""The menu bar, and the one place that decides which of its actions are enabled."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from see_gui.core.formats import caption
from see_gui.core.theme import APPEARANCES, theme
from see_gui.shell.file_commands import FileCommands, recent_projects
from see_gui.shell.help import AboutBox, HelpWindow
from see_gui.shell.host import Host
from see_gui.widgets.basics import add_action

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: Host, files: FileCommands) -> None:
        self._window, self._files = window, files
        self._need_project: list[QAction] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action in self._need_project:
            action.setEnabled(self._window.document is not None)
        self._refresh.setEnabled(bool(self._window.document and self._window.document.project.sources))

    def _for_project(self, menu: QMenu, text: str, do: Callable[[], object], keys: Key | str = "") -> None:
        self._need_project.append(add_action(menu, text, do, keys))

    def _fill_file(self, menu: QMenu) -> None:
        files = self._files
        add_action(menu, "&New history", files.new_history, Key.New)
        add_action(menu, "&Open…", files.choose_project, Key.Open)
        self._recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(self._list_recent)
        add_action(menu, "Try the e&xample", files.open_example)
        add_action(menu, "Try the &backlog example", files.open_backlog_example)
        menu.addSeparator()
        add_action(menu, "&Import past projects…", files.choose_table, "Ctrl+I")
        self._for_project(menu, "Import &planned projects…", files.imports.choose_planned, "Ctrl+Shift+I")
        self._refresh = add_action(menu, "Re&fresh from the files", files.imports.refresh, "F5")
        menu.addSeparator()
        self._for_project(menu, "&Save", files.save, Key.Save)
        self._for_project(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._for_project(menu, "&Close project", files.close_project, Key.Close)
        add_action(menu, "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            add_action(self._recent, caption(str(path)), partial(self._files.open_path, path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _fill_edit(self, menu: QMenu) -> None:
        group = self._window.undo_group
        self.undo, self.redo = group.createUndoAction(menu, "&Undo"), group.createRedoAction(menu, "&Redo")
        self.undo.setShortcuts(Key.Undo)
        self.redo.setShortcuts(Key.Redo)
        menu.addActions([self.undo, self.redo])
        menu.addSeparator()
        for text, method, keys in (
            ("Cu&t", "cut", Key.Cut),
            ("&Copy", "copy", Key.Copy),
            ("&Paste", "paste", Key.Paste),
            ("Select &all", "selectAll", Key.SelectAll),
            ("&Find in table", "find_text", Key.Find),
        ):
            self._for_project(menu, text, partial(_tell_focused_widget, method), keys)

    def _fill_view(self, menu: QMenu) -> None:
        self._for_project(menu, "&Next tab", partial(self._step_tab, 1), Key.NextChild)
        self._for_project(menu, "&Previous tab", partial(self._step_tab, -1), Key.PreviousChild)
        menu.addSeparator()
        appearances = menu.addMenu("&Appearance")
        group = QActionGroup(appearances)
        for appearance in APPEARANCES:
            action = group.addAction(add_action(appearances, appearance, partial(theme().choose, appearance)))
            action.setCheckable(True)
            action.setChecked(appearance == theme().appearance)

    def _step_tab(self, step: int) -> None:
        if self._window.workspace:
            self._window.workspace.step_tab(step)

    def _fill_help(self, menu: QMenu) -> None:
        add_action(menu, "&Help on this tab", self._help_on_tab, "F1")
        for text, page in (
            ("&Contents", "contents"),
            ("&Five-minute tutorial", "tutorial"),
            ("&Glossary", "glossary"),
        ):
            add_action(menu, text, partial(self._help, page))
        menu.addSeparator()
        add_action(menu, "&About Precedent", lambda: AboutBox(self._window).open()).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def _help_on_tab(self) -> None:
        workspace = self._window.workspace
        self._help(workspace.current_tab.help_page if workspace else "tutorial")

    def _help(self, page: str) -> None:
        HelpWindow(self._window, page).show()


def _tell_focused_widget(method: str) -> None:
    if do := getattr(QApplication.focusWidget(), method, None):
        do()
