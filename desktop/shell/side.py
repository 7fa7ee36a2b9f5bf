"""The column beside the board: the search's controls, headline numbers, charts and pages."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from desktop.session.controller import Controller
from desktop.ui.panels.chart import Chart
from desktop.ui.panels.controls import SearchControls
from desktop.ui.panels.convergence import ConvergenceChart
from desktop.ui.panels.headline import HeadlinePanel
from desktop.ui.panels.moves import MovesTable
from desktop.ui.panels.parameters import ParametersEditor
from desktop.ui.panels.reference import Reference
from desktop.ui.panels.timing import TimingChart
from desktop.ui.panels.visits import VisitsChart
from desktop.ui.widgets import Action, card, column, plain_tip, tool_button

GAP = 8


class SideColumn(QWidget):
    def __init__(self, controller: Controller, reference: Reference) -> None:
        super().__init__()
        self._controller = controller
        self.controls = SearchControls(controller)
        self.headline = HeadlinePanel(controller)
        self.visits = VisitsChart(controller, reference)
        self.timing = TimingChart(controller)
        self.convergence = ConvergenceChart(controller, reference)
        self.charts: list[Chart] = [self.visits, self.timing, self.convergence]
        self.moves = MovesTable(controller, reference)
        self.parameters = ParametersEditor(controller.position.spec, controller.lineup.settings)
        self.parameters.edited.connect(controller.set_settings)
        controller.lineup_changed.connect(self._show_settings)

        self.pages = QTabWidget()
        self.pages.tabBar().setAccessibleName("Panels")
        self.pages.tabBar().setObjectName("pages")
        self.pages.setUsesScrollButtons(True)
        self.enlarge = Action(
            self,
            "Enlarge",
            "Give this panel the charts' room",
            self.set_enlarged,
            icon="arrow-expand-vertical",
            checked=False,
        )
        self.pages.setCornerWidget(tool_button(self.enlarge, text=False, flat=True))
        self.add_page(self.moves, "Moves", "Every candidate move, with its visits, mean, bonus and proof")
        self.add_page(self.convergence, "Convergence", "How the leading moves' values settle")
        self.add_page(self.parameters, "Parameters", "Every parameter of the search, and its formula")

        self._chart_cards = [card(column(chart), (12, 7, 10, 4)) for chart in (self.visits, self.timing)]
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP)
        for index, part in enumerate((*self._chart_cards, card(column(self.pages), (10, 2, 8, 8)))):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, 1)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setSizes([1500, 1250, 2000])
        layout = column(card(column(self.controls, self.headline, spacing=10)), spacing=GAP)
        layout.addWidget(self.splitter, 1)
        self.setLayout(layout)

    def add_page(self, page: QWidget, title: str, tip: str) -> None:
        """A page has about 500×160 pixels in a 1280×720 window, and 500×430 when enlarged. It cannot demand more."""
        page.setMinimumSize(1, 60)
        page.setContentsMargins(0, 4, 0, 0)
        self.pages.setTabToolTip(self.pages.addTab(page, title), plain_tip(tip))

    def show_page(self, page: QWidget, *, enlarged: bool | None = None) -> None:
        self.pages.setCurrentWidget(page)
        if enlarged is not None:
            self.set_enlarged(enlarged)

    def set_enlarged(self, enlarged: bool) -> None:
        self.enlarge.setChecked(enlarged)
        for chart in self._chart_cards:
            chart.setVisible(not enlarged)

    def _show_settings(self) -> None:
        self.parameters.show_settings(self._controller.lineup.settings)
