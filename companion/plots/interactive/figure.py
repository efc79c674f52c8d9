"""Join panels, controls and a read-out into a figure that needs no kernel.

The arithmetic is written as Vega expressions: strings, much like JavaScript, that the
browser works out again whenever a control moves.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

import altair as alt
import numpy as np

from companion.plots.style import DATA

#: JupyterLab draws version 5 with no network, so figures keep to what it has.
MIME_TYPE = "application/vnd.vegalite.v5+json"
_SCHEMA = "https://vega.github.io/schema/vega-lite/v5.json"

_NOT_DRAWN = (
    "This figure is interactive, and JupyterLab draws it. Anywhere else, add .chart "
    "to the end of the line, and Altair will draw it with scripts from the internet."
)
_TEXT = {"color": DATA["color"], "fontSize": 13, "fontWeight": "normal"}
_LOOK = {
    "aria": False,
    "axis": {
        "domainColor": "#666666",
        "grid": False,
        "labelColor": DATA["color"],
        "labelFontSize": 12,
        "tickColor": "#666666",
        "titleColor": DATA["color"],
        "titleFontSize": 13,
        "titleFontWeight": "normal",
    },
    "font": "Arial, Helvetica, sans-serif",
    "text": _TEXT,
    "title": _TEXT | {"anchor": "start", "lineHeight": 19, "offset": 14},
    "view": {"stroke": None},
}


class Control(NamedTuple):
    """A choice among listed values, each with the words that show it."""

    label: str
    values: list[Any]
    texts: list[str]
    start: int
    is_menu: bool = False


def slider(
    label: str, values: Iterable[float], start: float, shown: str = "{:g}"
) -> Control:
    """Make a slider with a notch for each value. They need not be evenly spaced.

    >>> slider("Step size", [0.02, 0.25, 5], start=0.25).texts
    ['0.02', '0.25', '5']
    """
    notches = [round(float(value), 8) + 0.0 for value in values]  # no negative zero
    if start not in notches:
        raise ValueError(f"The slider {label!r} has no notch at its start, {start}.")
    texts = [shown.format(value).replace("-", "−") for value in notches]
    return Control(label, notches, texts, notches.index(start))


def menu(label: str, options: list[str]) -> Control:
    """Make a menu whose value is the position of the chosen option.

    >>> menu("Recipe", ["Exact", "Wald"]).values
    [0, 1]
    """
    return Control(label, list(range(len(options))), options, 0, is_menu=True)


def array(values: Any) -> str:
    """Write numbers, or a table of them, as an expression.

    >>> array([[1 / 3, 2]])
    '[[0.333333,2.0]]'
    """
    return json.dumps(np.round(values, 6).tolist(), separators=(",", ":"))


def words(template: str) -> str:
    """Turn a sentence with names in braces into an expression, as in an f-string.

    >>> words("It is {p:.0%}.")
    '"It is " + format(p, ".0%") + "."'
    """
    parts = []
    for text, name, form, _ in Formatter().parse(template):
        parts.append(json.dumps(text, ensure_ascii=False))
        if name:
            parts.append(f'format({name}, "{form}")' if form else f"({name})")
    return " + ".join(parts)


@dataclass(frozen=True, repr=False)
class Figure:
    """An Altair chart, ``chart``, in a wrapper that JupyterLab can draw offline.

    >>> MIME_TYPE in Figure(alt.vconcat())._repr_mimebundle_()
    True
    """

    chart: alt.VConcatChart

    def __repr__(self) -> str:
        return _NOT_DRAWN

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # No HTML: JupyterLab would prefer it, and Altair's needs the network.
        return {MIME_TYPE: self.chart.to_dict(validate=False) | {"$schema": _SCHEMA}}


def assemble(
    name: str,
    panels: list[alt.LayerChart],
    controls: dict[str, Control],
    computed: dict[str, str],
    readout: list[str],
    plays: bool = False,
) -> Figure:
    """Stack panels above a read-out and the controls.

    Any expression may use the names of ``controls`` and of ``computed``. Each sentence
    of ``readout`` is a template for ``words``, short enough for one line. With
    ``plays``, the website runs the first slider up to its starting value, once.

    >>> figure = assemble(
    ...     "square", [], {"x": slider("x", range(5), 2)}, {"y": "x * x"}, ["{y}"]
    ... )
    >>> figure.chart.usermeta["name"]
    'square'
    """
    settings = "; ".join(f"{c.label}: {{{key}_text}}" for key, c in controls.items())
    computed = computed | {"readout": f"[{', '.join(map(words, readout))}]"}
    params = [p for key, control in controls.items() for p in _params(key, control)]
    params += [alt.VariableParameter(key, expr=text) for key, text in computed.items()]
    lines = [f"readout[{n}]" for n in range(len(readout))] + [words(settings)]
    listed = {key: control._asdict() for key, control in controls.items()}
    return Figure(
        alt.VConcatChart(
            vconcat=panels,
            params=params,
            title={"text": {"expr": f"[{', '.join(lines)}]"}, "orient": "bottom"},
            spacing=14,
            config=_LOOK,
            usermeta={"name": name, "controls": listed, "plays": plays},
        )
    )


def _params(key: str, control: Control) -> list[alt.VariableParameter]:
    name, values = f"{control.label} ", control.values
    gaps = np.diff(values)
    if not np.allclose(gaps, gaps[0]):  # a notebook's slider can only count these
        name, values = f"{control.label}, notch ", list(range(len(values)))
    low, step = values[0], round(values[1] - values[0], 8)
    binding = (
        alt.binding_select(name=name, options=values, labels=control.texts)
        if control.is_menu
        else alt.binding_range(name=name, min=low, max=values[-1], step=step)
    )
    derived = {
        f"{key}_notch": f"round(({key}_input - ({low})) / {step})",
        f"{key}_text": f"{json.dumps(control.texts, ensure_ascii=False)}[{key}_notch]",
        key: f"{array(control.values)}[{key}_notch]",
    }
    return [
        alt.VariableParameter(
            f"{key}_input", value=values[control.start], bind=binding
        ),
        *(alt.VariableParameter(name, expr=text) for name, text in derived.items()),
    ]
