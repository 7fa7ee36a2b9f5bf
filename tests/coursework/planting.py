"""Correct searches, and the same with a mistake planted.

In a file of `searches`, a comment `#! MISTAKE: CODE` says that CODE in place of the line of code above
makes that mistake.
"""

import re
from pathlib import Path

from mcts import textbook
from mcts.coursework import SearchFile

FOLDER = Path(__file__).parent / "searches"
SECOND_STAGE = {"frozen_die", "chosen_die", "alternation", "odds"}
_PLANT = re.compile(r"\s*#! (\w+): (.*)")


def styles():
    files = {path.stem: SearchFile.read(path) for path in sorted(FOLDER.glob("*.py"))}
    return files | {"textbook": SearchFile.read(textbook.__file__)}


def mistakes_of(file):
    return sorted({found[1] for found in map(_PLANT.match, file.source.splitlines()) if found})


def planted(file, mistake):
    lines, code = file.source.splitlines(), 0
    for number, line in enumerate(lines):
        if not (found := _PLANT.match(line)):
            code = number
        elif found[1] == mistake:
            lines[code] = re.match(r"\s*", lines[code])[0] + found[2]
    return SearchFile(file.path, "\n".join(lines))
