// Line charts in SVG. An axis is { label, min, max, format }; a point is { x, y, low, high }.

const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [640, 62, 24, 26, 42];
const TICKS = 5;
const MOST_DOTS = 30;

export const stored = (id) => JSON.parse(document.getElementById(id).textContent);

const language = document.documentElement.lang;
export const count = new Intl.NumberFormat(language, { maximumFractionDigits: 0 }).format;
export const percent = new Intl.NumberFormat(language, {
  style: "percent",
  maximumFractionDigits: 2,
}).format;

export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Returns the function that places a point in the picture. */
export function drawChart(svg, { x, y, series, height = 260 }) {
  const share = (value, { min, max }) => (value - min) / (max - min);
  const across = (value) => LEFT + share(value, x) * (WIDTH - LEFT - RIGHT);
  const up = (value) => height - BOTTOM - share(value, y) * (height - TOP - BOTTOM);
  const text = (left, top, anchor, content) =>
    shape("text", { x: left, y: top, "text-anchor": anchor }, content);
  const rule = (x1, y1, x2, y2) => shape("line", { class: "grid", x1, y1, x2, y2 });
  const path = (points, key) => points.map((point) => `${across(point.x)},${up(point[key])}`);

  const plotted = ({ kind, points }) => {
    const band = points[0]?.high == null ? [] : [path(points, "low"), path(points, "high").reverse()];
    const dots = points.length > MOST_DOTS ? [] : points;
    return shape(
      "g",
      { class: kind },
      shape("polygon", { class: "band", points: band.flat().join(" ") }),
      shape("polyline", { class: "line", points: path(points, "y").join(" ") }),
      ...dots.map((dot) => shape("circle", { class: "dot", cx: across(dot.x), cy: up(dot.y), r: 4 })),
    );
  };
  const legend = ({ kind, label }, index) => {
    const left = WIDTH - RIGHT - 170 * (series.length - index);
    const sample = shape("polyline", { class: "line", points: `${left},10 ${left + 24},10` });
    return label ? shape("g", { class: kind }, sample, text(left + 30, 14, "start", label)) : "";
  };
  // An inner picture cuts off what runs above the axis.
  const frame = { x: 0, y: TOP - 5, width: WIDTH, height: height - TOP };
  const viewBox = Object.values(frame).join(" ");

  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
  svg.replaceChildren(
    ...ticks(x).flatMap((value) => [
      rule(across(value), TOP, across(value), height - BOTTOM),
      text(across(value), height - BOTTOM + 16, "middle", x.format(value)),
    ]),
    ...ticks(y).flatMap((value) => [
      rule(LEFT, up(value), WIDTH - RIGHT, up(value)),
      text(LEFT - 6, up(value) + 4, "end", y.format(value)),
    ]),
    text((WIDTH + LEFT) / 2, height - 6, "middle", x.label),
    text(0, 14, "start", y.label),
    shape("svg", { ...frame, viewBox }, ...series.map(plotted)),
    ...series.map(legend),
  );
  return (point) => ({ cx: across(point.x), cy: up(Math.min(point.y, y.max)) });
}

/** Round values, no closer than `leastStep`. */
function ticks({ min, max, leastStep = 0 }) {
  const rough = Math.max((max - min) / TICKS, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => unit * factor >= rough * 0.999);
  const first = Math.ceil(min / step - 1e-9);
  const length = Math.floor(max / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step || 0);
}
