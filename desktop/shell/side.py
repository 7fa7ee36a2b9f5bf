"""The column beside the board: the search's controls, headline numbers, charts and pages."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from desktop.session.controller import Controller
from desktop.shell.slot import ChartSlot
from desktop.ui.panels.chart import Chart
from desktop.ui.panels.controls import SearchControls
from desktop.ui.panels.convergence import ConvergenceChart
from desktop.ui.panels.headline import HeadlinePanel
from desktop.ui.panels.moves import MovesTable
from desktop.ui.panels.parameters import ParametersEditor
from desktop.ui.panels.parameters_page import ParametersPage
from desktop.ui.panels.reference import Reference
from desktop.ui.panels.timing import TimingChart
from desktop.ui.panels.visits import VisitsChart
from desktop.ui.theme import appearance
from desktop.ui.widgets import Action, boxed, card, column, plain_tip, row, set_role, tool_button

GAP = 8
PAGES_MARGINS = (10, 2, 8, 6)
UNLIMITED_HEIGHT = 2**24 - 1  # Qt's own default


class SideColumn(QWidget):
    """The search's controls, two charts, and a set of tabbed pages to which features add their own."""

    wanted = Signal()
    """A page was requested, so the column must be made visible."""

    def __init__(self, controller: Controller, reference: Reference, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self._is_open = False
        self.controls = SearchControls(controller)
        self.headline = HeadlinePanel(controller)
        self.visits = VisitsChart(controller, reference)
        self.timing = TimingChart(controller)
        self.convergence = ConvergenceChart(controller, reference)
        self.charts: list[Chart] = [self.visits, self.timing, self.convergence]
        self.moves = MovesTable(controller, reference)
        self.parameters = ParametersEditor(
            controller.position.spec,
            controller.situation.panel_settings,
            position=lambda: controller.position,
        )
        self.parameters.edited.connect(controller.seating.choose_settings)
        controller.lineup_changed.connect(self._show_settings)
        self.parameters_page = ParametersPage(controller, self.parameters)

        self.pages = QTabWidget()
        self.pages.tabBar().setAccessibleName("Panels")
        self.pages.tabBar().setObjectName("pages")
        self.pages.setUsesScrollButtons(True)
        self.enlarge = Action(
            self,
            "Enlarge",
            "Hide the charts to make this panel taller",
            self.set_enlarged,
            icon="arrow-expand-vertical",
            checked=False,
        )
        self.pin_action = Action(
            self,
            "Pin",
            "Keep this panel in view, in place of a chart",
            lambda: self.pin(self.pages.currentWidget()),
            icon="pin-outline",
        )
        self.details = Action(
            self,
            "Details",
            "Show or hide these panels, the search's statistics and the percentiles of its times",
            self.set_open,
            icon="chevron-up",
            checked=False,
        )
        self._page_buttons = [
            tool_button(action, text=False, flat=True) for action in (self.pin_action, self.enlarge)
        ]
        corner = (*self._page_buttons, tool_button(self.details, text=False, flat=True))
        self.pages.setCornerWidget(boxed(row(*corner, spacing=0)))

        # Qt restyles all that a container holds whenever it gets a new parent, so these are nested while empty.
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        layout = column(card(column(self.controls, self.headline, spacing=10)), spacing=GAP)
        layout.addWidget(self.splitter, 1)
        self.setLayout(layout)
        self.slots = [ChartSlot(chart) for chart in (self.visits, self.timing)]
        for slot in self.slots:
            slot.unpin_requested.connect(self.unpin)
        self._pages_card = card(column(self.pages), PAGES_MARGINS)
        for index, part in enumerate((*self.slots, self._pages_card)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, 1)
        self._pages: list[QWidget] = []
        self.add_page(self.moves, "Moves", "Every candidate move, with its visits, mean, bonus and proof")
        self.add_page(self.convergence, "Convergence", "How the leading moves' values settle")
        self.add_page(self.parameters_page, "Parameters", "Every parameter of the search, and its formula")

        self.heights = [1500, 1250, 2000]
        """The relative heights of the two charts and the pages, while the pages are open."""
        self.splitter.splitterMoved.connect(self._remember_heights)
        self.pages.tabBarClicked.connect(lambda _: self.set_open(True))
        self.pages.currentChanged.connect(lambda _: self.set_open(True))
        appearance.changed.connect(self._fit_pages)
        self._show_open_or_closed()

    @property
    def is_open(self) -> bool:
        """Whether the pages are shown. Otherwise only their tabs are."""
        return self._is_open

    def set_open(self, is_open: bool) -> None:
        """Show or hide the details: the pages, the search's statistics and the percentiles of its times."""
        if is_open != self._is_open:
            self._is_open = is_open
            if not is_open:
                self.set_enlarged(False)
            self._show_open_or_closed()

    def set_heights(self, heights: list[int]) -> None:
        """Set the relative heights that the two charts and the pages have while the pages are open."""
        self.heights = heights
        # Too large to fit, so Qt keeps the ratios.
        self.splitter.setSizes([10 * height for height in heights])

    def _remember_heights(self) -> None:
        sizes = self.splitter.sizes()
        if self._is_open and all(sizes):
            self.heights = sizes

    def _show_open_or_closed(self) -> None:
        is_open = self._is_open
        self.details.setChecked(is_open)
        self.details.set_icon("chevron-down" if is_open else "chevron-up")
        self.headline.set_detailed(is_open)
        self.timing.set_detailed(is_open)
        page_stack = self.pages.widget(0).parentWidget()  # type: ignore[union-attr]
        for widget in (page_stack, *self._page_buttons):
            widget.setVisible(is_open)  # type: ignore[union-attr]
        set_role(self.pages.tabBar(), "open" if is_open else "closed")
        self._fit_pages()
        self.set_heights(self.heights)

    def _fit_pages(self) -> None:
        tabs_height = self.pages.tabBar().sizeHint().height() + PAGES_MARGINS[1] + PAGES_MARGINS[3]
        self._pages_card.setMaximumHeight(UNLIMITED_HEIGHT if self._is_open else tabs_height)

    def add_page(self, page: QWidget, title: str, tip: str) -> None:
        """Add a tabbed page. Its minimum size is ignored.

        In a 1280×720 window it gets about 500×160 pixels, or 500×430 when enlarged.
        """
        page.setMinimumSize(1, 60)
        page.setContentsMargins(0, 4, 0, 0)
        self._pages.append(page)
        self.pages.setTabToolTip(self.pages.addTab(page, title), plain_tip(tip))

    def show_page(self, page: QWidget, *, enlarged: bool | None = None) -> None:
        """Make a page visible. `enlarged`, unless it is None, is passed to `set_enlarged`."""
        self.wanted.emit()
        if page not in self.pinned:
            self.pages.setCurrentWidget(page)
            self.set_open(True)
        if enlarged is not None:
            self.set_enlarged(enlarged)

    def set_enlarged(self, enlarged: bool) -> None:
        """Hide the charts to give their space to the pages, or show them again. Pinned pages stay visible."""
        self.enlarge.setChecked(enlarged)
        if enlarged:
            self.set_open(True)
        for slot in self.slots:
            slot.setVisible(slot.page is not None or not enlarged)
        for action in (self.pin_action, self.enlarge):
            action.setEnabled(len(self.pinned) < len(self.slots))

    def page_titled(self, title: str) -> QWidget | None:
        """Return the page with this title, if there is one."""
        return next(
            (page for index, page in enumerate(self._pages) if self.pages.tabText(index) == title), None
        )

    @property
    def pinned(self) -> list[QWidget]:
        return [slot.page for slot in self.slots if slot.page is not None]

    def pin(self, page: QWidget) -> bool:
        """Show a page in place of a chart, the lower one first. Return False if it is pinned or no chart is left."""
        free = [slot for slot in self.slots if slot.page is None]
        if page in self.pinned or not free:
            return False
        index = self._pages.index(page)
        if self.pages.currentIndex() == index:
            others = (other for other in self._pages if other is not page and other not in self.pinned)
            was_open = self._is_open
            self.pages.setCurrentWidget(next(others))
            self.set_open(was_open)
        self._fill_tab(index, QWidget())  # the hidden tab keeps the page's place
        self.pages.setTabVisible(index, False)
        free[-1].set_page(page, self.pages.tabText(index))
        self.set_enlarged(self.enlarge.isChecked())
        return True

    def unpin(self, page: QWidget) -> None:
        """Return a pinned page to its tab, and show the chart again."""
        for slot in self.slots:
            if slot.page is page:
                slot.set_page(None)
                self._fill_tab(self._pages.index(page), page).deleteLater()
        self.set_enlarged(self.enlarge.isChecked())

    def _fill_tab(self, index: int, page: QWidget) -> QWidget:
        """Replace the widget of the tab at `index`, and return the old widget."""
        pages, old = self.pages, self.pages.widget(index)
        assert old is not None
        title, tip, current = pages.tabText(index), pages.tabToolTip(index), pages.currentIndex()
        with QSignalBlocker(pages):
            pages.removeTab(index)
            pages.setTabToolTip(pages.insertTab(index, page, title), tip)
            pages.setCurrentIndex(current)
        return old

    def _show_settings(self) -> None:
        self.parameters.show_settings(self._controller.situation.panel_settings)
