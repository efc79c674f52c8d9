"""Panels, and the marks on them, whose places and looks are Vega expressions."""

from typing import Any

import altair as alt
import pandas as pd

from companion.plots.style import DATA, Role

GREY = "#999999"
#: The opacity of an area, and of its patch in a legend.
PALE = 0.3

_WIDTH = 560  # in a notebook; the website fits each figure to the page
_AXIS_ROOM = 34
_NARROWEST = 284
_DASHES = {"-": [1, 0], "--": [7, 4], ":": [2, 3], "-.": [7, 3, 2, 3]}
_CHANNELS = ("x", "y", "x2", "y2")
_SHAPES = {"line": "M-1.7,0H1.7", "dot": "circle", "patch": "square"}


def live(expression: str) -> dict[str, str]:
    """Let an expression stand where a fixed colour, size or position would go.

    >>> live("hit ? 1 : 0.5")
    {'expr': 'hit ? 1 : 0.5'}
    """
    return {"expr": expression}


def pen(role: Role, width: float = 2.5) -> dict[str, Any]:
    """Turn one of the book's roles into the style of a line.

    >>> pen(DATA)["color"]
    '#333333'
    """
    dashes = _DASHES[role.get("linestyle", "-")]
    return {"color": role["color"], "strokeDash": dashes, "strokeWidth": width}


def marks(name: str, kind: str, rows: int | pd.DataFrame = 1, **look: Any) -> alt.Chart:
    """Draw one mark for each row of a table, or for each ``datum.i`` below ``rows``.

    A string given for ``x``, ``y``, ``x2`` or ``y2`` is an expression, in the units of
    the axis, and a number or ``live`` expression is in pixels. The other keywords are
    properties of the mark.

    >>> marks("stems", "rule", 3, x="datum.i", y="0", y2="2", color="red").name
    'stems'
    """
    placed = {key: look.pop(key) for key in _CHANNELS if isinstance(look.get(key), str)}
    encoding: dict[str, Any] = {key: {"field": key} for key in placed}
    for key in placed.keys() & {"x", "y"}:
        encoding[key]["type"] = "quantitative"
    encoding |= {key: {"value": look.pop(key)} for key in _CHANNELS if key in look}
    if kind == "point":
        look = {"filled": True, "opacity": 1} | look
    data: dict[str, Any] = (
        {"sequence": {"start": 0, "stop": rows, "as": "i"}}
        if isinstance(rows, int)
        else {"values": rows.to_dict("records")}
    )
    mark: Any = {"type": kind, **look}
    return alt.Chart(
        data,
        name=name,
        mark=mark,
        encoding=alt.FacetedEncoding(**encoding),
        transform=[{"calculate": text, "as": key} for key, text in placed.items()],
    )


def curve(
    name: str,
    low: float | str,
    high: float | str,
    y: str,
    kind: str = "line",
    **look: Any,
) -> alt.Chart:
    """Draw ``y``, an expression in ``datum.x``, as a line or as a pale area.

    >>> curve("parabola", -1, 1, "datum.x * datum.x").mark["type"]
    'line'
    """
    if kind == "area":
        look = {"y2": "0", "opacity": PALE} | look
    x = f"lerp([{low}, {high}], datum.i / 400)"
    return marks(name, kind, 401, x=x, y=y, clip=True, **look)


def axis(
    title: str | None, low: float, high: float | str, log: bool = False, **look: Any
) -> dict[str, Any]:
    """Describe an axis. Its upper end may be an expression.

    >>> axis("θ", 0, 1)["scale"]["domain"]
    [0, 1]
    """
    domain = [low, live(high) if isinstance(high, str) else high]
    scale = {"type": "log"} if log else {"zero": False}
    return {
        "scale": scale | {"domain": domain, "nice": False},
        "axis": {"title": title, "tickCount": len(look.get("values", range(5)))} | look,
    }


def panel(
    x: dict[str, Any], y: dict[str, Any], layers: list[alt.Chart], height: int = 200
) -> alt.LayerChart:
    """Lay marks over one another, on a pair of axes.

    >>> panel(axis("θ", 0, 1), axis("Density", 0, 2), []).height
    200
    """
    # Fixed room for the labels keeps the panel still while they change.
    y = y | {"axis": y["axis"] | {"minExtent": _AXIS_ROOM, "maxExtent": _AXIS_ROOM}}
    frame = alt.Chart(
        {"values": []},
        mark="point",
        encoding=alt.FacetedEncoding(
            x={"field": "x", "type": "quantitative", **x},
            y={"field": "y", "type": "quantitative", **y},
        ),
    )
    return picture([frame, *layers], height)


def picture(layers: list[alt.Chart], height: int) -> alt.LayerChart:
    """Lay marks over one another with no axes, placing them by pixels.

    >>> picture([], 100).height
    100
    """
    return alt.LayerChart(layer=layers, width=_WIDTH, height=height)


def key(name: str, *entries: tuple[str, str, Role]) -> list[alt.Chart]:
    """Write a legend above a panel. Each entry is a label, a shape and a role.

    The shapes are ``line``, ``dot`` and ``patch``. Entries wrap as on a phone.

    >>> len(key("legend", ("Data", "dot", DATA)))
    2
    """
    rows, left, line = [], 0.0, 0
    for label, shape, role in entries:
        symbol = 20 if shape == "line" else 10
        room = symbol + 5 + 6 * len(label)
        if left + room > _NARROWEST:
            left, line = 0, line + 1
        rows.append(
            {"label": label, "line": line, "shape": _SHAPES[shape], "pale": 1.0}
            | {"centre": left + symbol / 2, "after": left + symbol + 4}
            | pen(role, 2.5 if shape == "line" else 0)
            | ({"pale": PALE} if shape == "patch" else {})
        )
        left += room + 10
    table, y = pd.DataFrame(rows), live(f"17 * (datum.line - {line}) - 14")
    copied = ("shape", "strokeDash", "strokeWidth")
    return [
        marks(
            f"{name}_symbols",
            "point",
            table,
            x=live("datum.centre"),
            y=y,
            size=live("datum.strokeWidth ? 140 : 90"),
            fill=live("datum.color"),
            stroke=live("datum.color"),
            opacity=live("datum.pale"),
            **{style: live(f"datum.{style}") for style in copied},
        ),
        marks(
            f"{name}_labels",
            "text",
            table,
            x=live("datum.after"),
            y=y,
            text=live("datum.label"),
            align="left",
            fontSize=12,
        ),
    ]


def upright(name: str, x: str, role: Role = DATA) -> alt.Chart:
    """Mark one value with a dotted line up the whole panel.

    >>> upright("zero", "0").mark["type"]
    'rule'
    """
    return marks(name, "rule", x=x, **pen(role | {"linestyle": ":"}, 1.5))
