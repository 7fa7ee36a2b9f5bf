"""A report as one web page, with its pictures and files inside."""

import base64
from collections.abc import Sequence
from html import escape

from mcts.arena.exports import drawing
from mcts.arena.exports.contents import Block, Code, Figure, Heading, Paragraph, Report, Table
from mcts.arena.report import one_line

_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: {drawing.TEXT}; background: white; max-width: 62rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }}
h1 {{ font-size: 1.7em; line-height: 1.2 }}
h2 {{ font-size: 1.2em; margin: 1.8em 0 .5em; break-after: avoid }}
p {{ margin: .5em 0 }}
.table {{ overflow-x: auto; margin: .8em 0 }}
table {{ border-collapse: collapse; width: 100%; font-size: .85em; font-variant-numeric: tabular-nums }}
th, td {{ text-align: left; vertical-align: top; padding: .3em .9em .3em 0;
  border-bottom: 1px solid {drawing.RULE} }}
.figures td + td, .figures th + th {{ white-space: nowrap }}
.small, figcaption {{ font-size: .85em; color: {drawing.MUTED} }}
figure {{ margin: 1.8em 0; max-width: 48rem; break-inside: avoid }}
img {{ width: 100% }}
pre {{ background: #f4f5f8; padding: .8em; font-size: .85em; overflow-x: auto }}
@media print {{ body {{ font-size: 10pt }} pre {{ white-space: pre-wrap }} }}
"""


def render(report: Report) -> bytes:
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(report.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{_text(report.title)}</h1>",
        *map(_block, report.blocks),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines).encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{_text(text)}</h2>"
        case Paragraph(text, small):
            return f'<p class="small">{_text(text)}</p>' if small else f"<p>{_text(text)}</p>"
        case Table(rows, headed):
            lines = (_row(row, len(row) * (index == 0) if headed else 1) for index, row in enumerate(rows))
            return "\n".join(
                [f'<div class="table{" figures" * (len(rows[0]) > 2)}"><table>', *lines, "</table></div>"]
            )
        case Figure(plot, caption):
            image = f'<img alt="{_text(plot.title)}" src="{_held("image/svg+xml", drawing.picture(plot, "svg"))}">'
            return f"<figure>{image}<figcaption>{_text(caption)}</figcaption></figure>"
        case Code(text, file):
            link = (
                f'<p><a download="{_text(file)}" href="{_held("application/octet-stream", text.encode())}">'
            )
            return f"{link}{_text(file)}</a></p>\n" * bool(file) + f"<pre>{escape(text)}</pre>"


def _row(cells: Sequence[str], headings: int) -> str:
    tags = ["th"] * headings + ["td"] * (len(cells) - headings)
    return (
        f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for tag, cell in zip(tags, cells, strict=True))}</tr>"
    )


def _held(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _text(text: str) -> str:
    return escape(one_line(text))
