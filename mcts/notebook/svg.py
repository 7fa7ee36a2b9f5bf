"""Writes SVG and HTML. A picture brings its own paper, so that it reads the same on light and dark pages."""

import html
import re

PAPER, INK, MUTED, LINE, CELL = "#fbfaf7", "#1d2430", "#5f6b7c", "#bfb092", "#f0e9db"
PLAYERS = ("#2374d4", "#b85c00", "#1f7d5c", "#9e2e79")
MARGIN, TYPE = 12, 13  # pixels
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(words: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", words))


def tag(name: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. An underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{escape(str(round(value, 2) if isinstance(value, float) else value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>"


def text(x: float, y: float, words: str, size: float = TYPE, fill: str = INK, **attributes: object) -> str:
    """Centred on a point, unless `text_anchor` says otherwise."""
    attributes = {"text_anchor": "middle", **attributes}
    return tag("text", escape(words), x=x, y=y + size * 0.35, font_size=size, fill=fill, **attributes)


def width_of(words: str, size: float = TYPE) -> float:
    """An estimate that errs on the wide side: the font is the reader's."""
    return size * sum(1.0 if ord(letter) >= 0x2E80 or letter in "MW@" else 0.62 for letter in words)


def shortened(words: str, longest: int) -> str:
    return words if len(words) <= longest else words[: longest - 1] + "…"


def picture(drawing: str, width: float, height: float, caption: str) -> str:
    whole, tall = max(width, width_of(caption)) + 2 * MARGIN, height + 2 * MARGIN + 2 * TYPE
    parts = (
        tag("title", escape(caption)),
        tag("rect", width=whole, height=tall, rx=8, fill=PAPER),
        tag("g", drawing, transform=f"translate({(whole - width) / 2:.1f} {MARGIN})"),
        text(whole / 2, tall - MARGIN - TYPE / 2, caption, fill=MUTED),
    )
    return tag(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=round(whole),
        height=round(tall),
        viewBox=f"0 0 {whole:.0f} {tall:.0f}",
        role="img",
        font_family="sans-serif",
    )
