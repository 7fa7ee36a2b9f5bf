"""`mcts review`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mcts.cli import options
from mcts.plugins import load
from mcts.records import Record, read_collection, write_record
from mcts.records.files import write_text
from mcts.records.formats import notation_of
from mcts.records.summary import summary
from mcts.review import Review, keep, review, wording

if TYPE_CHECKING:
    from rich.progress import Progress


def register(app: typer.Typer) -> None:
    app.command("review")(review_file)


def review_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game, or a collection of games.")],
    seconds: Annotated[
        float | None, typer.Option(help="For each position, on average; 1 unless told.")
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(help="For each position, on average. The review then repeats exactly.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the searches.")] = 0,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the game with its review, as .json or for Hex .sgf."),
    ] = None,
    game_number: Annotated[int | None, typer.Option(min=1, help="Only this game of a collection.")] = None,
    plugin: options.PluginFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the mistakes in a game, or in each game of a collection."""
    if loaded := plugin and load(plugin):
        loaded.install()
    records = options.read_games(file, game_number)
    if loaded and any(record.game != loaded.game for record in records.values()):
        raise ValueError(f"--plugin {plugin}: a review takes only the game of {file}, or a heuristic for it")
    saver = output and _Saver(output, file, records)
    printed = []
    for number, record in records.items():
        with _bar() as bar:
            task = bar.add_task(f"Game {number}" if len(records) > 1 else file.name, total=1)
            found = review(
                record,
                seconds=seconds,
                iterations=iterations,
                seed=seed,
                progress=lambda so_far, bar=bar, task=task: bar.update(task, completed=so_far.progress),  # type: ignore[misc]
            )
        if saver:
            keep(found, record)
            saver.save(number)
        if len(records) > 1:
            print(f"mcts: reviewed game {number} of {len(records)}", file=sys.stderr, flush=True)
        if as_json:
            printed.append(_as_data(record, found))
        else:
            print(*_as_text(record, found, number if len(records) > 1 else None), sep="\n", flush=True)
    if as_json:
        print(json.dumps(printed if len(printed) > 1 else printed[0]))


class _Saver:
    """Saves after each game, so that Ctrl+C loses only the one in hand. What would fail is refused beforehand."""

    def __init__(self, path: Path, source: Path, records: dict[int, Record]) -> None:
        self._path, self._records = path, records
        spec = next(iter(records.values())).root.spec
        writers = {kind.suffix: kind.save for kind in notation_of(spec).formats if kind.save}
        suffixes = [".json", *writers]
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"--output {path}: a game of {spec.title} is saved as {' or '.join(suffixes)}")
        if path.is_dir() or not path.absolute().parent.is_dir():
            raise ValueError(
                f"--output {path}: {'it is a folder' if path.is_dir() else 'there is no such folder'}"
            )
        if path.exists() and path.samefile(source):
            there = read_collection(source)
            if there.problems or len(there.records) > len(records):
                raise ValueError(f"--output {path}: that would lose the games in it that are not reviewed")
        self._write = writers.get(path.suffix.lower())
        self._texts = (
            {number: self._write(record) for number, record in records.items()} if self._write else {}
        )

    def save(self, number: int) -> None:
        path, record = self._path, self._records[number]
        if self._write:
            self._texts[number] = self._write(record)
            write_text(path, "".join(self._texts.values()))
        else:  # a saved game's file holds one game
            write_record(record, path.with_stem(f"{path.stem}-{number}") if len(self._records) > 1 else path)


def _bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def _as_data(record: Record, found: Review) -> dict[str, Any]:
    return {
        "game": record.game,
        "info": record.info,
        "settings": asdict(found.settings),
        "players": [asdict(each) for each in found.summaries],
        "moves": [
            asdict(move) | {"loss": round(move.loss, 9), "mistake": move.mistake} for move in found.moves
        ],
    }


def _as_text(record: Record, found: Review, number: int | None) -> Iterator[str]:
    title = " · ".join(filter(None, (record.root.spec.title, summary(record.info))))
    yield f"\nGame {number}: {title}" if number else title
    for move in found.mistakes:
        yield f"  {wording.remark(found, move)}"
        if move.why:
            yield f"      {move.why}"
    yield from wording.summaries(found)
