"""An experiment's results as files to hand in: a report, tables and plots. A name's ending says how."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mcts.arena.exports import contents, tables
from mcts.arena.results import Results
from mcts.system import extras, storage

REPORTS = {".html": "Web page", ".pdf": "PDF document"}
TABLES = {".csv": "CSV table", ".md": "Markdown table", ".tex": "LaTeX table"}
PLOTS = {".svg": "SVG drawing", ".pdf": "PDF document", ".png": "PNG image"}


def kind_of(path: Path, kinds: Mapping[str, str]) -> str:
    """The name's ending. Raises a ValueError unless it is among `kinds`, and all is there to write it."""
    if path.suffix.lower() not in kinds:
        *others, last = kinds
        raise ValueError(f"cannot write {path}: the name must end in {', '.join(others)} or {last}")
    if kinds is not TABLES:
        extras.require("report", "matplotlib", "reports and plots need Matplotlib")
    return path.suffix.lower()


def write_report(results: Results, path: str | Path) -> None:
    """One file that needs no other: what was run, the table, the plots, the machine and how to repeat it."""
    kind = kind_of(Path(path), REPORTS)
    from mcts.arena.exports import pdf, web

    storage.write_atomically(path, (pdf if kind == ".pdf" else web).render(contents.report(results)))


def write_table(results: Results, path: str | Path) -> None:
    """CSV has each number in a column of its own. Markdown and LaTeX have the table as it is shown."""
    kind = kind_of(Path(path), TABLES)
    if kind == ".csv":
        write_csv(path, tables.numbers(results))
    else:
        text = (tables.markdown if kind == ".md" else tables.latex)(results)
        storage.write_atomically(path, text.encode())


def write_games(results: Results, path: str | Path) -> None:
    """CSV with a row for each game, whatever the name's ending."""
    write_csv(path, tables.games(results))


def write_csv(path: str | Path, rows: Iterable[Sequence[Any]]) -> None:
    """With ten digits, so that 0.04 is not written as 0.039999999999999994."""
    rounded = ([float(f"{cell:.10g}") if isinstance(cell, float) else cell for cell in row] for row in rows)
    storage.write_table(path, rounded)


def plot_files(path: Path) -> dict[str, Path]:
    """By a plot's name, the file that `write_plots` gives it."""
    return {name: path.with_stem(f"{path.stem}-{name}") for name in contents.PLOT_NAMES}


def write_plots(results: Results, path: str | Path) -> list[Path]:
    """The report's plots, each in a file named after `path` and itself. Returns the files."""
    path = Path(path)
    kind = kind_of(path, PLOTS)
    from mcts.arena.exports import drawing

    files = {plot_files(path)[name]: plot for name, plot in contents.plots(results).items()}
    for file, plot in files.items():
        storage.write_atomically(file, drawing.picture(plot, kind[1:], contents.footnote(results, plot)))
    return list(files)
