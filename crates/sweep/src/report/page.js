"use strict";

// How near a marker the pointer must be, in the figure's own units.
const REACH = 8;
const tooltip = document.getElementById("tooltip");
const parsed = new Map();

// The data of a large map is parsed only when it is first pointed at.
function dataOf(script) {
  if (!parsed.has(script)) parsed.set(script, JSON.parse(script.textContent));
  return parsed.get(script);
}

function idAt(spots, { x, y }) {
  if (spots.kind === "grid") {
    const column = spots.x.findIndex((edge) => edge > x) - 1;
    const row = spots.y.findIndex((edge) => edge > y) - 1;
    return column < 0 || row < 0 ? null : spots.ids[row * (spots.x.length - 1) + column];
  }
  let [nearest, least] = [null, REACH];
  spots.ids.forEach((id, at) => {
    const distance = Math.hypot(spots.x[at] - x, spots.y[at] - y);
    if (distance < least) [nearest, least] = [id, distance];
  });
  return nearest;
}

function describe(id) {
  const cells = dataOf(document.getElementById("cells"));
  const block = cells.blocks.findLast(({ start }) => start <= id);
  const setting = cells.settings[block.algorithm][id - block.start];
  return [`cell ${id} on ${block.problem}`, setting, cells.texts[cells.outcomes[id]], cells.figures[id]].join("\n");
}

function point(event) {
  const figure = event.target.closest?.("figure");
  const script = figure?.querySelector("script.hotspots");
  let id;
  if (script) {
    const toFigure = figure.querySelector("svg").getScreenCTM().inverse();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toFigure);
    id = dataOf(script).map((spots) => idAt(spots, at)).find((found) => found !== null);
  }
  tooltip.hidden = id === undefined;
  if (tooltip.hidden) return;
  tooltip.textContent = describe(id);
  tooltip.style.left = "0";
  const beside = (at, size, room) => `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, document.documentElement.clientWidth);
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
}

addEventListener("mousemove", point);
addEventListener("scroll", () => (tooltip.hidden = true));
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
