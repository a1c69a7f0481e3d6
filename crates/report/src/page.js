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

function spotsOf(figure) {
  const script = figure?.querySelector("script.hotspots");
  return script ? dataOf(script) : [];
}

// The top left and bottom right corners of the spot at a position in a layer's ids.
function cornersOf(spots, at) {
  if (spots.kind !== "grid") return [-4, 4].map((step) => new DOMPoint(spots.x[at] + step, spots.y[at] + step));
  const columns = spots.x.length - 1;
  return [0, 1].map((step) => new DOMPoint(spots.x[(at % columns) + step], spots.y[Math.floor(at / columns) + step]));
}

// A layer's spot at a point, if it has one.
function spotAt(spots, { x, y }) {
  if (spots.kind === "grid") {
    const column = spots.x.findIndex((edge) => edge > x) - 1;
    const row = spots.y.findIndex((edge) => edge > y) - 1;
    return column < 0 || row < 0 ? null : { spots, at: row * (spots.x.length - 1) + column, distance: 0 };
  }
  let nearest = null;
  spots.ids.forEach((_, at) => {
    const distance = Math.hypot(spots.x[at] - x, spots.y[at] - y);
    if (distance < (nearest?.distance ?? REACH)) nearest = { spots, at, distance };
  });
  return nearest;
}

function describe(id) {
  const cells = dataOf(document.getElementById("cells"));
  if (id >= cells.figures.length) return cells.notes[id - cells.figures.length];
  const block = cells.blocks.findLast(({ start }) => start <= id);
  const setting = cells.settings[block.algorithm][id - block.start];
  return [`cell ${id} on ${block.problem}`, setting, cells.texts[cells.outcomes[id]], cells.figures[id]].join("\n");
}

function hide() {
  tooltip.hidden = mark.hidden = true;
}

function show(figure, { spots, at }) {
  if (spots.ids[at] === null) return hide();
  tooltip.hidden = mark.hidden = false;
  const toScreen = figure.querySelector("svg").getScreenCTM();
  const [from, to] = cornersOf(spots, at).map((corner) => corner.matrixTransform(toScreen));
  mark.style.cssText = `left: ${from.x}px; top: ${from.y}px; width: ${to.x - from.x}px; height: ${to.y - from.y}px`;
  tooltip.textContent = describe(spots.ids[at]);

  // It keeps its size on the screen, and stays within the part of the page that a zoom leaves.
  const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
  tooltip.style.maxWidth = `min(30rem, ${width * scale}px)`;
  const beside = (before, after, size, start, room) => {
    const gap = 8 / scale;
    const wanted = after + gap + size > start + room ? before - gap - size : after + gap;
    return Math.max(start, Math.min(wanted, start + room - size));
  };
  const x = beside(from.x, to.x, tooltip.offsetWidth / scale, offsetLeft, width);
  const y = beside(from.y, to.y, tooltip.offsetHeight / scale, offsetTop, height);
  tooltip.style.transform = `translate(${x}px, ${y}px) scale(${1 / scale})`;
}

// The spot that the keys have reached, until the pointer or the focus moves.
let keyed = null;

function point(event) {
  keyed = null;
  hide();
  const figure = event.target.closest?.(".scroll")?.closest("figure");
  if (!figure) return;
  const toFigure = figure.querySelector("svg").getScreenCTM().inverse();
  const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(toFigure);
  const near = spotsOf(figure).flatMap((spots) => spotAt(spots, place) ?? []);
  const [spot] = near.sort((a, b) => a.distance - b.distance);
  if (spot) show(figure, spot);
}

// The arrows go through a layer's spots, and past its ends into the next layer or panel.
function step(event) {
  if (event.key === "Escape") return leave();
  const figure = event.target.matches(".scroll") ? event.target.closest("figure") : null;
  const layers = spotsOf(figure);
  const sign = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  if (!sign || !layers.length || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  let { spots, at } = keyed ?? { spots: layers[0], at: 0 };
  const rowLength = spots.kind === "grid" ? spots.x.length - 1 : 1;
  if (keyed) at += sign * (/Up|Down/.test(event.key) ? rowLength : 1);
  if (at < 0 || at >= spots.ids.length) {
    spots = layers.at((layers.indexOf(spots) + sign) % layers.length);
    at = sign > 0 ? 0 : spots.ids.length - 1;
  }
  keyed = { figure, spots, at };
  const spot = cornersOf(spots, at)[0].matrixTransform(figure.querySelector("svg").getScreenCTM());
  const beyond = (place, room) => (place < 0 || place > room - 60 ? place - room / 2 : 0);
  event.target.scrollBy(beyond(spot.x - event.target.getBoundingClientRect().x, event.target.clientWidth), 0);
  scrollBy(0, beyond(spot.y, innerHeight));
  show(figure, keyed);
}

function leave() {
  keyed = null;
  hide();
}

async function save({ target }) {
  const format = target.dataset?.format;
  if (!format) return;
  const figure = target.closest("figure");
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  const link = document.createElement("a");
  link.href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  if (format === "png") {
    const image = Object.assign(new Image(), { src: link.href });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    link.href = canvas.toDataURL();
  }
  link.download = `${figure.dataset.name}.${format}`;
  link.click();
}

// On a phone, a table that does not fit lists each row's fields below each other. Whatever else
// does not fit says that it scrolls.
function fit() {
  const boxes = [...document.querySelectorAll(".scroll")];
  const isCut = (box) => box.scrollWidth > box.clientWidth + 1;
  boxes.forEach((box) => box.classList.remove("cut", "stacked"));
  for (const box of boxes.filter(isCut)) {
    const table = document.documentElement.clientWidth < 600 && box.querySelector("table");
    box.classList.add(table ? "stacked" : "cut");
    for (const cell of table ? table.querySelectorAll("td") : []) {
      cell.dataset.name = table.rows[0].cells[cell.cellIndex].textContent;
    }
  }
}

// Paper cannot be clicked, so print shows every fold.
function unfold() {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
}

addEventListener("mousemove", point);
addEventListener("keydown", step);
addEventListener("focusout", leave);
addEventListener("click", save);
addEventListener("scroll", () => (keyed ? show(keyed.figure, keyed) : hide()), true);
addEventListener("resize", fit);
addEventListener("toggle", () => {
  // Many folds may open at once.
  cancelAnimationFrame(fit.frame);
  fit.frame = requestAnimationFrame(fit);
}, true);
document.documentElement.addEventListener("mouseleave", hide);
addEventListener("beforeprint", unfold);
fit();
