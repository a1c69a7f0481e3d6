"use strict";

// How near a marker the pointer must be, in the figure's own units.
const REACH = 8;
const tooltip = document.getElementById("tooltip");
const mark = document.getElementById("mark");
const parsed = new Map();

// The data of a large map is parsed only when it is first pointed at.
function dataOf(script) {
  if (!parsed.has(script)) parsed.set(script, JSON.parse(script.textContent));
  return parsed.get(script);
}

// The cell at a point, with its corners.
function cellAt(spots, { x, y }) {
  if (spots.kind === "grid") {
    const column = spots.x.findIndex((edge) => edge > x) - 1;
    const row = spots.y.findIndex((edge) => edge > y) - 1;
    const id = column < 0 || row < 0 ? null : spots.ids[row * (spots.x.length - 1) + column];
    const corners = [0, 1].map((step) => new DOMPoint(spots.x[column + step], spots.y[row + step]));
    return id === null ? null : { id, corners, distance: 0 };
  }
  let nearest = null;
  spots.ids.forEach((id, at) => {
    const distance = Math.hypot(spots.x[at] - x, spots.y[at] - y);
    if (distance < (nearest?.distance ?? REACH)) {
      const corners = [-4, 4].map((step) => new DOMPoint(spots.x[at] + step, spots.y[at] + step));
      nearest = { id, corners, distance };
    }
  });
  return nearest;
}

function describe(id) {
  const cells = dataOf(document.getElementById("cells"));
  const block = cells.blocks.findLast(({ start }) => start <= id);
  const setting = cells.settings[block.algorithm][id - block.start];
  return [`cell ${id} on ${block.problem}`, setting, cells.texts[cells.outcomes[id]], cells.figures[id]].join("\n");
}

function hide() {
  tooltip.hidden = mark.hidden = true;
}

function point(event) {
  hide();
  const figure = event.target.closest?.("figure");
  const script = figure?.querySelector("script.hotspots");
  if (!script) return;
  const toScreen = figure.querySelector("svg").getScreenCTM();
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
  const near = dataOf(script).flatMap((spots) => cellAt(spots, at) ?? []);
  const [cell] = near.sort((a, b) => a.distance - b.distance);
  if (!cell) return;

  tooltip.hidden = mark.hidden = false;
  const [from, to] = cell.corners.map((corner) => corner.matrixTransform(toScreen));
  mark.style.cssText = `left: ${from.x}px; top: ${from.y}px; width: ${to.x - from.x}px; height: ${to.y - from.y}px`;
  tooltip.textContent = describe(cell.id);
  tooltip.style.left = "0";
  const beside = (at, size, room) => `${Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14)}px`;
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, document.documentElement.clientWidth);
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
}

// Paper cannot be clicked, so print shows every fold.
function unfold() {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
}

addEventListener("mousemove", point);
addEventListener("scroll", hide);
document.documentElement.addEventListener("mouseleave", hide);
addEventListener("beforeprint", unfold);
