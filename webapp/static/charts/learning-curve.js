import { count, drawChart, percent, stored } from "./chart.js";

let drawn = null;

function draw() {
  const svg = document.querySelector(".chart");
  if (!svg || svg === drawn) return;
  drawn = svg;
  const points = stored("curve").map(([x, y]) => ({ x, y }));
  points.sort((one, other) => one.x - other.x);
  const worst = Math.min(...points.map(({ y }) => y));
  drawChart(svg, {
    x: { label: svg.dataset.x, min: 0, max: 1.1 * points.at(-1).x, leastStep: 1, format: count },
    y: { label: svg.dataset.y, min: Math.max(worst - 0.05, 0), max: 1, format: percent },
    series: [{ kind: "main", points }],
    height: 340,
  });
}

draw();
addEventListener("refreshed", draw);
