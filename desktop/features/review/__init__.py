"""Game review: a graph of how the game stood, its mistakes, and its luck."""

from desktop.features.review.panel import ReviewPanel
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action


def install(window: MainWindow) -> None:
    panels: dict[str, ReviewPanel] = {}

    review = Action(
        window,
        "&Review the game",
        "Find this game's mistakes, and the better moves",
        lambda: shown().start(),
        icon="chart-line",
        shortcut="Ctrl+R",
    )
    review.setIconText("Review")
    retry = Action(
        window,
        "Retr&y my mistakes",
        "After a review, find a better move in each position, with the analysis hidden",
        lambda: panels[window.tab.name].start_retry(),
    )

    def offer_retry() -> None:
        panel = panels.get(window.tab.name)
        retry.setEnabled(panel is not None and panel.try_again.isEnabled())

    def equip(tab: GameTab) -> None:
        panel = panels[tab.name] = ReviewPanel(tab)
        panel.review.failed.connect(window.show_error)
        panel.retry.failed.connect(window.show_error)
        tab.side.add_page(panel, "Review", "How the game stood after each move, and its mistakes")
        tab.cards.end.offer(review)
        tab.side.charts.append(panel.graph)

    def shown() -> ReviewPanel:
        window.tab.side.show_page(panels[window.tab.name])
        return panels[window.tab.name]

    window.for_each_tab(equip)
    window.tab_closing.connect(lambda tab: panels.pop(tab.name).close_down())
    window.menus["Game"].aboutToShow.connect(offer_retry)
    window.menus["Game"].addActions(
        [
            review,
            Action(
                window,
                "Ne&xt mistake",
                "Go to the next mistake that the review found",
                lambda: shown().review.go_to_next(1),
                shortcut="Ctrl+]",
            ),
            Action(
                window,
                "Pre&vious mistake",
                "Go to the mistake before this position",
                lambda: shown().review.go_to_next(-1),
                shortcut="Ctrl+[",
            ),
            retry,
        ]
    )
    window.menus["Game"].addSeparator()
