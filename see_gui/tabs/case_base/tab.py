"""The Case base tab."""

from functools import partial

from engine.cases import editing
from engine.cases.casebase import CaseBase
from engine.cases.health import check_health
from engine.cases.schema import Role
from engine.features.direction import Direction
from engine.tables.options import Kind
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.tabs.case_base.column_dialogs import ColumnDialog, NewColumnDialog
from see_gui.tabs.case_base.effort_plot import EffortPlot
from see_gui.tabs.case_base.filter_dialog import FilterDialog
from see_gui.tabs.case_base.health_list import HealthList
from see_gui.tabs.case_base.table import CaseTable
from see_gui.tabs.tab import Tab
from see_gui.widgets.basics import button, column, row, split
from see_gui.widgets.column_panel import ColumnPanel
from see_gui.widgets.table import TableCard


class CaseBaseTab(Tab):
    title = "Case base"
    help_page = "case-base"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: CaseBase | None = None
        self.table = CaseTable(context)
        self.add_row = button("Add row", self.table.add_row, look="link")
        self.exclude = button(
            "Exclude",
            self.table.toggle_exclusion,
            "Keep the selected rows, but leave them out of estimates",
            "link",
        )
        self.delete = button("Delete", self.table.delete_rows, "Delete the selected rows", "link")
        self.filters = button(
            "Filter…", lambda: FilterDialog(self, self.document).open(), "Use only some of the rows", "link"
        )
        tools = row(self.add_row, self.exclude, self.delete, self.filters, spacing=0)
        self.table_card = TableCard("Past projects", self.table, self.jobs, tools)
        self.add_column = button(
            "Add…", lambda: NewColumnDialog(self, self.document).open(), "Add a column", "link"
        )
        self.edit_column = button(
            "Edit…", self._edit_column, "Rename the column, or give it a unit, an order or labels", "link"
        )
        self.delete_column = button("Delete", self._delete_columns, "Delete the selected columns", "link")
        self.columns = ColumnPanel(
            self.add_column, self.edit_column, self.delete_column, offers_direction=True
        )
        self.plot = EffortPlot()
        self.health = HealthList(self.document, self.table.show_rows)
        left = split(
            (self.table_card, 350), (split((self.plot, 390), (self.health, 380)), 230), vertical=True
        )
        self.setLayout(column(split((left, 770), (self.columns, 480))))

        self.columns.kind_chosen.connect(self._set_kind)
        self.columns.role_chosen.connect(self._set_role)
        self.columns.direction_chosen.connect(self._set_direction)
        self.columns.selection_changed.connect(self._enable_tools)
        self.columns.view.doubleClicked.connect(self._edit_column)
        self.columns.view.clicked.connect(self._plot_selected)
        self.table.selectionModel().selectionChanged.connect(self._enable_tools)
        self.plot.picked.connect(lambda spot: self.table.show_rows([int(self.plot.rows[spot])]))

    def refresh(self) -> None:
        cases = self.document.cases
        if cases is self._shown:
            return
        self._shown = cases
        self.table.show_cases(cases)
        self.columns.set_cases(cases)
        self.plot.set_cases(cases)
        used, heading = int(cases.usable.sum()), self.table_card.heading
        of_all = "" if used == len(cases) else f" of {formats.number(len(cases))}"
        heading.setText(
            "Type or paste past projects"
            if cases.is_blank
            else f"{formats.number(used)}{of_all} past projects in use"
        )
        heading.setToolTip(
            formats.tip("\n".join(f"{formats.number(n)}: {why}" for why, n in cases.set_aside_counts.items()))
        )
        self.filters.setText(f"Filters ({len(cases.filters)})…" if cases.filters else "Filter…")
        self.health.setEnabled(False)  # its remedies name rows of the version before
        self.jobs.start(
            "health", "Checking the case base", partial(check_health, cases), self.health.show_findings
        )

    def _enable_tools(self) -> None:
        for tool in (self.exclude, self.delete):
            tool.setEnabled(self.table.selectionModel().hasSelection())
        self.exclude.setText("Include" if self.table.selection_is_excluded else "Exclude")
        self.edit_column.setEnabled(len(self.columns.selected) == 1)
        self.delete_column.setEnabled(bool(self.columns.selected))

    def _set_kind(self, names: list[str], kind: Kind) -> None:
        if not self.document.edit_cases(
            "change a kind",
            partial(
                editing.set_kind,
                names=names,
                kind=Kind(kind),
                style=formats.typing_style_in(self.document.project),
            ),
        ):
            self.columns.set_cases(self.document.cases)

    def _set_role(self, names: list[str], role: Role) -> None:
        if not self.document.edit_cases(
            "change a role",
            partial(
                editing.set_role,
                names=names,
                role=Role(role),
                style=formats.typing_style_in(self.document.project),
            ),
        ):
            self.columns.set_cases(self.document.cases)

    def _set_direction(self, names: list[str], direction: Direction) -> None:
        change = partial(editing.set_direction, names=names, direction=Direction(direction))
        self.document.edit_cases("change a direction", change)

    def _edit_column(self) -> None:
        if self.columns.selected:
            ColumnDialog(self, self.document, self.columns.selected[0]).open()

    def _delete_columns(self) -> None:
        self.document.edit_cases(
            "delete columns", partial(editing.delete_columns, names=self.columns.selected_names)
        )

    def _plot_selected(self) -> None:
        names = self.columns.selected_names
        if len(names) == 1 and self.plot.feature.offers(names[0]):
            self.plot.feature.choose(names[0])
