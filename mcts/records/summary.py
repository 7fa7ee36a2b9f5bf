"""A record's details in plain words."""

import re
from collections.abc import Mapping


def result_in_words(result: str) -> str:
    """SGF writes a win as B, B+ or B+Resign."""
    winner = re.fullmatch(r"(?is)([BW])(?:\+.*)?", result)
    return f"{'Black' if winner[1] in 'Bb' else 'White'} wins" if winner else result


def summary(info: Mapping[str, str]) -> str:
    """Who played, who won, where and when, on one line."""
    named = "black" in info or "white" in info
    players = f"{info.get('black', '?')} (Black) v {info.get('white', '?')} (White)" if named else ""
    parts = [players, result_in_words(info.get("result", ""))]
    parts += [info.get(key, "") for key in ("title", "event", "date", "about")]
    return " ".join(" · ".join(filter(None, parts)).split())
