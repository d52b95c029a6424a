"use strict";
const sections = [...document.querySelectorAll("section")];
const entries = [...document.querySelectorAll("nav button")];
const openSection = () => document.querySelector("section.open");
const LARGEST_FIT = 1.25, READABLE = 0.9, MARGIN = 40;

// A drawing's camera is its viewBox, which is kept in the proportions of the element.
const scaleOf = (svg) => svg.clientWidth / svg.viewBox.baseVal.width;

function centreOf(svg) {
  const box = svg.viewBox.baseVal;
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

function look(svg, centre, scale) {
  const width = svg.clientWidth / scale, height = svg.clientHeight / scale;
  svg.setAttribute("viewBox", `${centre.x - width / 2} ${centre.y - height / 2} ${width} ${height}`);
}

function fit(svg) {
  const width = +svg.getAttribute("width"), height = +svg.getAttribute("height");
  const scale = Math.min(svg.clientWidth / width, svg.clientHeight / height, LARGEST_FIT);
  if (scale > 0) look(svg, { x: width / 2, y: height / 2 }, scale);
}

// Drawings share their section side by side or one above the other, whichever shows them larger.
function arrange(section) {
  const drawings = [...section.querySelectorAll("svg")];
  const [widths, heights] = ["width", "height"].map((side) => drawings.map((svg) => Math.max(svg.getAttribute(side), 300)));
  const sum = (lengths) => lengths.reduce((total, length) => total + length);
  const scale = (width, height) => Math.min(section.clientWidth / width, section.clientHeight / height, 1);
  const stacked = scale(Math.max(...widths), sum(heights) + 80) > scale(sum(widths), Math.max(...heights));
  section.classList.toggle("stacked", stacked);
  drawings.forEach((svg, number) => { svg.parentNode.style.flexGrow = (stacked ? heights : widths)[number]; });
  drawings.forEach(fit);
}

const inDrawing = (svg, x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());

function zoom(svg, factor, fixed = centreOf(svg)) {
  const scale = Math.min(Math.max(scaleOf(svg) * factor, 0.01), 8), shrink = scaleOf(svg) / scale;
  const centre = centreOf(svg);
  look(svg, { x: fixed.x + (centre.x - fixed.x) * shrink, y: fixed.y + (centre.y - fixed.y) * shrink }, scale);
}

// Move only if the element is out of sight or too small to read.
function reveal(svg, element) {
  const box = element.getBoundingClientRect(), frame = svg.getBoundingClientRect(), now = scaleOf(svg);
  const inSight = box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
  if (inSight && now >= 0.75 * READABLE) return;
  const room = Math.min(frame.width / (box.width / now + 2 * MARGIN), frame.height / (box.height / now + 2 * MARGIN));
  look(svg, inDrawing(svg, box.left + box.width / 2, box.top + box.height / 2), Math.min(Math.max(now, READABLE), room));
}

const keysAt = (target) => target.closest("[data-keys]")?.dataset.keys.split(" ") ?? [];

function flag(name, keys) {
  for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  const wanted = new Set(keys);
  for (const element of openSection()?.querySelectorAll("[data-keys]") ?? []) {
    if (keysAt(element).some((key) => wanted.has(key))) element.classList.add(name);
  }
}

function find(keys, except) {
  flag("found", keys);
  for (const svg of openSection()?.querySelectorAll("svg") ?? []) {
    const found = svg.querySelector(".found");
    if (found && svg !== except) reveal(svg, found);
  }
}

function choose(entry) {
  for (const other of entries) other.classList.toggle("chosen", other === entry);
  entry.scrollIntoView({ block: "nearest" });
}

function open(section) {
  if (!section || section === openSection()) return;
  for (const other of sections) other.classList.toggle("open", other === section);
  arrange(section);
}

for (const [number, entry] of entries.entries()) {
  const section = sections[entry.dataset.view], keys = entry.dataset.key ? [entry.dataset.key] : [];
  entry.onclick = () => { choose(entry); open(section); find(keys); };
  entry.onpointerenter = () => flag("lit", section === openSection() ? keys : []);
  entry.onpointerleave = () => flag("lit", []);
  entry.onkeydown = (event) => {
    const next = entries[number + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (next) { event.preventDefault(); next.focus(); next.click(); }
  };
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  let grip = null, dragged = false;
  svg.onpointerdown = (event) => { grip = inDrawing(svg, event.clientX, event.clientY); dragged = false; };
  svg.onpointermove = (event) => {
    if (!grip || !event.buttons) { grip = null; return; }
    const point = inDrawing(svg, event.clientX, event.clientY), centre = centreOf(svg);
    dragged ||= Math.hypot(grip.x - point.x, grip.y - point.y) * scaleOf(svg) > 3;
    if (dragged) look(svg, { x: centre.x + grip.x - point.x, y: centre.y + grip.y - point.y }, scaleOf(svg));
  };
  svg.onwheel = (event) => {
    event.preventDefault();
    zoom(svg, Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), inDrawing(svg, event.clientX, event.clientY));
  };
  svg.onpointerover = (event) => flag("lit", keysAt(event.target));
  svg.onpointerleave = () => flag("lit", []);
  svg.onclick = (event) => {
    if (dragged) return;
    const keys = keysAt(event.target);
    const entry = entries.find(({ dataset }) => sections[dataset.view] === openSection() && keys.includes(dataset.key));
    if (entry) choose(entry);
    find(keys, svg);
  };
  figure.querySelector("[data-zoom=in]").onclick = () => zoom(svg, 1.4);
  figure.querySelector("[data-zoom=out]").onclick = () => zoom(svg, 1 / 1.4);
  figure.querySelector("[data-zoom=fit]").onclick = () => fit(svg);
}

window.onresize = () => openSection() && arrange(openSection());
window.onresize();
