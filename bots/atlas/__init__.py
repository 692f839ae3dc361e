"""The engine's SVG maps, made ready for `map.js` to draw a game on."""

import re
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from diplomacy.settings import PACKAGE_DIR

from planner.board import Board, map_names
from planner.errors import MapError
from planner.names import gazetteer

SCRIPT = Path(__file__).with_name("map.js")
"""A module that imports nothing, so a page can inline it ahead of its own code."""

Point = tuple[float, float]

_SYMBOLS = "{svg.dtd}"
_BORDER = {"stroke": "#8a8577", "stroke-linejoin": "round"}
_PAINTS = {
    "nopower": {"fill": "#f3ecd9", **_BORDER},
    "water": {"fill": "#c9dfeb", **_BORDER},
    "neutral": {"fill": "#d6d2c6", **_BORDER},
    "impassable": {"fill": "#a9a59a", **_BORDER},
    "style1": {"fill": "#a9a59a"},
    "style2": {"fill": "none"},
    "thickdash": {"fill": "none", "stroke": "#8a8577", "stroke-width": "4"},
    "labeltext": {"font-size": "9"},
    "smalllabeltext": {"font-size": "10", "text-anchor": "middle"},
    "labeltext18": {"font-size": "18", "text-anchor": "middle"},
    "labeltext24": {"font-size": "21", "text-anchor": "middle"},
}
"""What replaces the engine's style sheet, whose rules would leak into the rest of a page."""
_RIVERS = {"fill": "none", "stroke": "#8fbcd6", "stroke-width": "4"}
_COLOURS = {
    "#c8372d": ("AUSTRIA", "ROME"),
    "#2b3f9e": ("ENGLAND", "BRITAIN", "CARTHAGE"),
    "#2395d3": ("FRANCE",),
    "#45403b": ("GERMANY", "PERSIA"),
    "#27893f": ("ITALY", "GREECE"),
    "#9347b3": ("RUSSIA",),
    "#c79100": ("TURKEY",),
    "#d9691a": ("EGYPT",),
    "#d6488f": ("SPAIN",),
    "#12897f": ("UKRAINE",),
    "#9c2230": ("POLAND",),
}


class Chart(NamedTuple):
    """All that `map.js` needs to know of a map. `_asdict()` gives it as JSON values."""

    svg: str
    """Provinces and labels. A province's shapes are under an element with `data-province`."""
    unit_size: float
    spots: dict[str, Point]
    """Where a unit stands, in each province and on each named coast."""
    centres: dict[str, Point]
    names: dict[str, str]
    """Of places and of powers."""
    colours: dict[str, str]


@cache
def charted_maps() -> tuple[str, ...]:
    """The engine's maps that have an SVG. A variant is named after the map that it is drawn on."""
    drawn = tuple(path.stem for path in Path(PACKAGE_DIR, "maps", "svg").glob("*.svg"))
    return tuple(name for name in map_names() if name.split("_")[0] in drawn)


def has_chart(board: Board) -> bool:
    return board.engine_map.svg_path is not None


@cache
def chart_of(board: Board) -> Chart:
    if not has_chart(board):
        raise MapError(f"{board.name} has no picture; {', '.join(charted_maps())} have one")
    source = ElementTree.parse(board.engine_map.svg_path).getroot()
    layers = {layer.get("id"): layer for layer in source}
    symbols = {each.get("name"): each for each in source.iter(f"{_SYMBOLS}SYMBOLSIZE")}
    size = float(symbols["Army"].attrib["width"])
    spots = {
        province.attrib["name"].upper().replace("-", "/"): _middle(province[0], size)
        for province in source.iter(f"{_SYMBOLS}PROVINCE")
    }
    centres = {
        mark.attrib["id"].removeprefix("sc_"): _middle(mark, float(mark.attrib["width"]))
        for mark in layers["SupplyCenterLayer"]
    }
    picture = Element("svg", viewBox=_view_box(source, layers["CurrentNote"], size))
    picture.extend(_repainted(layers[name], board) for name in ("MapLayer", "BriefLabelLayer"))
    svg = ElementTree.tostring(picture, encoding="unicode")
    return Chart(svg, size, spots, centres, names(board), colours(board))


def names(board: Board) -> dict[str, str]:
    places = dict.fromkeys(node[2:] for node in board.nodes)
    titles = {place: gazetteer(board).place(place).removeprefix("the ") for place in places}
    return titles | {power: gazetteer(board).power(power) for power in board.powers}


def _view_box(source: Element, caption: Element, size: float) -> str:
    """Some maps end in a strip for captions, which is cut off."""
    left, top, width, height = source.attrib["viewBox"].split()
    strip = int(caption.attrib["y"]) - 16
    return f"{left} {top} {width} {strip if strip > int(height) - 4 * size else height}"


def _middle(corner: Element, size: float) -> Point:
    right, down, *_ = *map(float, re.findall(r"-?[\d.]+", corner.get("transform", ""))), 0, 0
    x, y = float(corner.attrib["x"]) + right, float(corner.attrib["y"]) + down
    return round(x + size / 2, 1), round(y + size / 2, 1)


def _repainted(source: Element, board: Board) -> Element:
    kind, name = source.get("class", ""), source.get("id", "")
    tag = source.tag.rpartition("}")[2]
    own = {key: value for key, value in source.items() if key not in ("id", "class", "style")}
    copy = Element(
        tag, own | (_RIVERS if (tag, kind) == ("g", "style1") else _PAINTS.get(kind, {}))
    )
    if copy.get("fill") == "black" and tag == "rect":
        copy.set("fill", _BORDER["stroke"])  # It shows between the provinces.
    if (province := _current_name(name.removeprefix("_"), board)) in board.provinces:
        copy.set("data-province", province)
        if kind == "nopower":
            copy.set("data-land", copy.attrib["fill"])
    text = (source.text or "").strip()
    copy.text = _current_name(text, board) if len(text) == 3 else text
    copy.extend(_repainted(child, board) for child in source)
    return copy


def _current_name(code: str, board: Board) -> str:
    """Some shapes and labels go by an older abbreviation of their province."""
    code = code.upper()
    return code if code in board.provinces else board.engine_map.aliases.get(code, code)


def colours(board: Board) -> dict[str, str]:
    usual = {power: colour for colour, powers in _COLOURS.items() for power in powers}
    taken = {usual.get(power) for power in board.powers}
    spare = cycle([colour for colour in _COLOURS if colour not in taken] or _COLOURS)
    return {power: usual.get(power) or next(spare) for power in board.powers}
