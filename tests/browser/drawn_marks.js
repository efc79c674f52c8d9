// Lists the marks of one layer of a live figure, and the ticks of its panel's axes.
(figure, name) => {
  const layer = [...figure.querySelectorAll(".figure-live g.role-mark > *")]
    .map((element) => element.__data__.mark)
    .find((mark) => new RegExp(`^${name}(_\\d+)?_marks$`).test(mark.name));
  const ticks = {};
  for (const axis of layer.group.items.filter((mark) => mark.role === "axis")) {
    const along = axis.items[0].orient === "bottom" ? "x" : "y";
    const { items } = axis.items[0].items.find((mark) => mark.role === "axis-tick");
    ticks[along] = items.map((tick) => [tick.datum.value, tick[along]]);
  }
  const marks = layer.items.map(({ datum, x, y, x2, y2, stroke, fill, strokeDash }) => ({
    values: { x: datum.x, y: datum.y, x2: datum.x2, y2: datum.y2 },
    pixels: { x, y, x2, y2 },
    colour: fill ?? stroke,
    pitch: strokeDash?.[1],
  }));
  return { marks, ticks };
}
