"""A seat in the Hex tab for an external engine that speaks GTP."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from desktop.session.seats import SEAT_KINDS, Seat, SeatKind
from desktop.session.tasks import Job
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.widgets import answer
from mcts import Position

if TYPE_CHECKING:
    from desktop.features.gtp.seated import SeatedEngines

KIND = "gtp"


def install(window: MainWindow) -> None:
    engines: list[SeatedEngines] = []  # made with the Hex tab, to keep start-up light

    def equip(tab: GameTab) -> None:
        if tab.name == "hex":
            from desktop.features.gtp.seated import SeatedEngines
            from desktop.features.gtp.times import times_line

            for earlier in engines:
                earlier.close()
            engines[:] = [SeatedEngines(tab.controller)]
            window.closing.connect(engines[0].close)
            tab.add_row(times_line(tab.controller, engines[0], KIND))

    def configure(parent: QWidget, seat: Seat | None) -> Seat | None:
        from desktop.features.gtp.dialog import EngineDialog

        dialog = EngineDialog(parent.window(), seat.options if seat else window.preferences.get(KIND, {}))
        accepted = answer(dialog)
        if not accepted:
            return None
        window.preferences.set(KIND, dialog.options())
        return Seat(KIND, dialog.engine_name, options=dialog.options())

    def choose(seat: Seat, position: Position, job: Job) -> str:
        return engines[0].choose(seat, position, job)

    SEAT_KINDS[KIND] = SeatKind(
        "External engine…", "Another Hex program that speaks GTP, such as MoHex.", ("hex",), configure, choose
    )
    window.for_each_tab(equip)
