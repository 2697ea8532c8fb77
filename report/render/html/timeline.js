// Draws the data of timeline.c. Times are seconds since the first process started. Users' text
// enters the page only through element(), as text.

const NARROWEST_VIEW = 1e-6;
const LONG_PAUSE = 60;
const MOST_CALLEES = 6;
const TICK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200];
const chart = document.getElementById("chart");
const axis = document.getElementById("axis");
const selection = document.getElementById("selection");
const threads = [];
const spanOf = new WeakMap();
const earlierViews = [];
const view = { start: 0, length: 1 };
let total = 0;
let selected = null;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function titleLine(className, title, remark) {
  return element("p", className, element("b", "", title), " ", element("span", "", remark));
}

const endOf = (stretch) => stretch.start + stretch.length;
const clamp = (value, least, most) => Math.max(Math.min(value, most), least);
const inSight = (stretch) => endOf(stretch) >= view.start && stretch.start <= endOf(view);

// `precision` is the smallest difference worth showing, in seconds.
function timeText(seconds, precision = seconds / 100) {
  const fixed = (value, unit) => {
    const digits = Math.ceil(-Math.log10(precision / unit) - 1e-9);
    return (value / unit).toFixed(clamp(digits, 0, 9));
  };
  if (seconds === 0) return "0";
  if (seconds < 1e-3) return `${fixed(seconds, 1e-6)} µs`;
  if (seconds < 1) return `${fixed(seconds, 1e-3)} ms`;
  if (seconds < 120 || precision < 1) return `${fixed(seconds, 1)} s`;
  const whole = Math.round(seconds);
  const padded = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${padded(whole)}s`;
  const hours = `${Math.floor(whole / 3600)}h ${padded(whole / 60)}m`;
  return precision < 60 ? `${hours} ${padded(whole)}s` : hours;
}

// A flame shows its strip of phases and `levels` of calls until it is unfolded.
function flameLabel(thread, name, remark, levels) {
  thread.label = element("button", "", name, element("small", "", remark || ""));
  thread.label.tabIndex = -1;
  thread.label.setAttribute("aria-expanded", false);
  thread.label.addEventListener("click", () => unfold(thread, !isUnfolded(thread)));
  thread.levels = levels;
  return thread.label;
}

const isUnfolded = (thread) => !thread.label || thread.label.ariaExpanded === "true";
const isShown = (span) => isUnfolded(span.thread) || span.depth <= span.thread.levels;

function unfold(thread, open) {
  if (thread.label) thread.label.setAttribute("aria-expanded", open);
  let span = selected;
  while (span && !isShown(span)) span = above(span);
  if (span !== selected) select(span);
  show(view.start);
}

function threadAdd(process, { name, remark, flame, spans }, texts) {
  const born = process.startUs / 1e6;
  const thread = { track: element("div", "track"), born, life: process.lifeNs / 1e9 };
  thread.spans = spans.map(([start, ns, depth, title, category, trouble, details]) => ({
    thread,
    depth,
    start: born + start / 1e9,
    length: ns / 1e9,
    timed: ns !== null,
    name: texts[title],
    category: texts[category],
    trouble: texts[trouble],
    details: details.map((pair) => pair.map((index) => texts[index])),
  }));
  const levels = process.threads.length <= 4 || remark ? 4 : 0;
  const label = flame ? flameLabel(thread, name, remark, levels) : element("span", "", name);
  chart.append(element("div", flame ? "thread flame" : "thread", label, thread.track));
  if (thread.spans.length) threads.push(thread);
  total = Math.max(total, born + thread.life);
}

// Cut to the view, so that a long bar keeps its label in sight.
function place(node, start, length) {
  const share = (time) => clamp((time - view.start) / view.length, 0, 1) * 100;
  node.style.left = `min(${share(start)}%, 100% - 2px)`;
  node.style.width = `${share(start + length) - share(start)}%`;
  return node;
}

function axisDraw(pixel) {
  const least = pixel * 90;
  const power = 10 ** Math.floor(Math.log10(least));
  const decimal = [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
  const step = (least > 10 && TICK_STEPS.find((each) => each >= least)) || decimal;
  axis.replaceChildren();
  for (let i = Math.ceil(view.start / step); i * step < endOf(view) - pixel * 40; i++) {
    const tick = element("span", "", timeText(i * step, step));
    tick.style.left = `${(i * step - view.start) / pixel}px`;
    axis.append(tick);
  }
}

function spanDraw(span, pixel) {
  const label = span.length > pixel * 28 ? span.name : "";
  const node = element("div", `span ${span.category} ${span.trouble}`, label);
  node.classList.toggle("narrow", !label);
  node.classList.toggle("strip", span.depth === 0);
  node.classList.toggle("selected", span === selected);
  node.style.setProperty("--depth", span.depth);
  node.title = span.timed ? `${span.name}, ${timeText(span.length)}` : span.name;
  spanOf.set(node, span);
  return place(node, span.start, span.length);
}

// Of the bars that share a pixel only the first is drawn, which bounds the work for any trace.
function threadDraw(thread, pixel) {
  const nodes = [place(element("div", "life"), thread.born, thread.life)];
  const drawnUntil = new Map();
  let rows = 1;
  for (const span of thread.spans) {
    const end = endOf(span);
    const row = span.depth + span.trouble;
    const covered = end <= drawnUntil.get(row) + pixel && span !== selected;
    const tooFine = thread.label && span.depth > 0 && span.length < pixel * 2 && span !== selected;
    if (!thread.label) rows = Math.max(rows, span.depth + 1);
    if (inSight(span) && isShown(span) && !covered && !tooFine) {
      rows = Math.max(rows, span.depth + 1);
      nodes.push(spanDraw(span, pixel));
      drawnUntil.set(row, Math.max(end, span.start + pixel));
    }
  }
  thread.track.style.setProperty("--rows", rows);
  thread.track.replaceChildren(...nodes);
}

function show(start, length = view.length) {
  view.length = clamp(length, NARROWEST_VIEW, total);
  view.start = clamp(start, 0, total - view.length);
  const pixel = view.length / Math.max(axis.clientWidth, 1);
  axisDraw(pixel);
  threads.forEach((thread) => threadDraw(thread, pixel));
}

// The moment `around` stays where it is.
function zoom(factor, around) {
  const length = clamp(view.length * factor, NARROWEST_VIEW, total);
  show(around - ((around - view.start) * length) / view.length, length);
}

function zoomTo({ start, length, thread }) {
  earlierViews.push({ ...view });
  unfold(thread, true);
  if (length > 0) show(start - length * 0.04, length * 1.08);
  else zoom(1 / 10, start);
}

function zoomBack() {
  const earlier = earlierViews.pop() || { start: 0, length: total };
  show(earlier.start, earlier.length);
}

const shared = (a, b) => Math.min(endOf(a), endOf(b)) - Math.max(a.start, b.start);
const longestWith = (span) => (best, other) =>
  best && shared(best, span) >= shared(other, span) ? best : other;

// The bars one level up or down that share time with it.
function neighbours(span, step) {
  const least = (other) => (other.length && span.length ? 1e-9 : 0);
  const touches = (other) => shared(other, span) >= least(other);
  return span.thread.spans.filter((other) => other.depth === span.depth + step && touches(other));
}

const above = (span) => neighbours(span, -1).reduce(longestWith(span), null);

function drillButton(span, words) {
  const button = element("button", "", words);
  button.addEventListener("click", () => {
    zoomTo(span);
    select(span);
    chart.focus({ preventScroll: true });
  });
  return button;
}

// What a call spent its time in, added up by name. Each leads to the longest of that name.
function calleeButtons(span) {
  const byName = new Map();
  for (const callee of neighbours(span, 1)) {
    const sum = byName.get(callee.name) || { seconds: 0, longest: null };
    sum.seconds += shared(callee, span);
    sum.longest = longestWith(span)(sum.longest, callee);
    byName.set(callee.name, sum);
  }
  const sums = [...byName.values()].sort((a, b) => b.seconds - a.seconds).slice(0, MOST_CALLEES);
  const words = ({ longest, seconds }) => `${longest.name} ${timeText(seconds)}`;
  return sums.map((sum) => drillButton(sum.longest, words(sum)));
}

function relativesAdd(details, span) {
  const caller = span.depth > 1 && above(span);
  const callees = span.depth > 0 ? calleeButtons(span) : [];
  if (caller) {
    const button = drillButton(caller, caller.name);
    details.append(element("dt", "", "caller"), element("dd", "", button));
  }
  if (callees.length) details.append(element("dt", "", "calls"), element("dd", "", ...callees));
}

function select(span) {
  selected = span;
  const bound = span.trouble === "unfinished" ? "at least " : "";
  const length = span.timed && bound + timeText(span.length);
  const when = [span.trouble, length, `at ${timeText(span.start, span.start / 1000)}`];
  const details = element("dl", "labelled");
  for (const [name, text] of span.details) {
    details.append(element("dt", "", name), element("dd", "", text));
  }
  if (span.thread.label) relativesAdd(details, span);
  selection.replaceChildren(titleLine("", span.name, when.filter(Boolean).join(", ")), details);
  show(inSight(span) ? view.start : span.start - view.length / 2);
  chart.querySelectorAll(".selected").forEach((bar) => bar.scrollIntoView({ block: "nearest" }));
}

// In a flame the arrows keep to one level. Elsewhere they pass every bar in turn.
function selectAlong(step) {
  const { spans, label } = selected ? selected.thread : threads[0];
  const row = label && selected ? spans.filter((span) => span.depth === selected.depth) : spans;
  select(row[selected ? row.indexOf(selected) + step : 0] || selected);
}

function selectAcross(step) {
  const level = selected && selected.thread.label ? neighbours(selected, step).filter(isShown) : [];
  const thread = selected && threads[threads.indexOf(selected.thread) + step];
  const distance = (span) => Math.abs(span.start - selected.start);
  const nearer = (best, span) => (distance(span) < distance(best) ? span : best);
  const strip = thread && thread.label ? thread.spans.filter((span) => span.depth === 0) : [];
  if (level.length) select(level.reduce(longestWith(selected)));
  else if (strip.length) select(strip.reduce(longestWith(selected)));
  else if (thread) select(thread.spans.reduce(nearer));
  else selectAlong(0);
}

function centre() {
  const middle = (stretch) => ({ start: stretch.start + stretch.length / 2, length: 0 });
  return middle(selected && inSight(middle(selected)) ? selected : view).start;
}

const keys = {
  "+": () => zoom(1 / 2, centre()),
  "=": () => zoom(1 / 2, centre()),
  "-": () => zoom(2, centre()),
  0: () => show(0, total),
  a: () => show(view.start - view.length / 5),
  d: () => show(view.start + view.length / 5),
  enter: () => selected && zoomTo(selected),
  escape: zoomBack,
  " ": () => selected && unfold(selected.thread, !isUnfolded(selected.thread)),
  arrowleft: () => selectAlong(-1),
  arrowright: () => selectAlong(1),
  arrowup: () => selectAcross(-1),
  arrowdown: () => selectAcross(1),
};

function keysListen() {
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", keys[button.dataset.key]);
  }
  chart.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

// The plain wheel is left to scroll the page. A pinch on a touchpad arrives as Ctrl+wheel.
function wheelTurn(event) {
  const pixel = view.length / axis.clientWidth;
  const moment = view.start + (event.clientX - axis.getBoundingClientRect().left) * pixel;
  if (event.ctrlKey || event.metaKey) zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), moment);
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) show(view.start + event.deltaX * pixel);
  else return;
  event.preventDefault();
}

function pointerListen() {
  let grip = null;
  chart.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.target.closest(".track")) return;
    grip = { x: event.clientX, start: view.start, span: spanOf.get(event.target), moved: false };
    chart.setPointerCapture(event.pointerId);
  });
  chart.addEventListener("pointermove", (event) => {
    if (!grip || (!grip.moved && Math.abs(event.clientX - grip.x) < 4)) return;
    grip.moved = true;
    show(grip.start - ((event.clientX - grip.x) * view.length) / axis.clientWidth);
  });
  chart.addEventListener("pointerup", () => grip && grip.span && !grip.moved && select(grip.span));
  chart.addEventListener("lostpointercapture", () => (grip = null));
  chart.addEventListener("dblclick", keys.enter);
  chart.addEventListener("wheel", wheelTurn, { passive: false });
}

// The start is often the first seconds of a run of hours, so the view opens on that. It lasts until
// the first pause, of a minute and longer than all before it, in which the job only worked.
function startLength(spans) {
  const phases = spans.filter((span) => !["other", "own"].includes(span.category));
  let end = 0;
  for (const phase of phases.sort((a, b) => a.start - b.start)) {
    if (end && phase.start - end > Math.max(LONG_PAUSE, end)) break;
    end = Math.max(end, endOf(phase));
  }
  const all = spans.reduce((last, span) => Math.max(last, endOf(span)), 0);
  return end && all - end > Math.max(LONG_PAUSE, end) ? end * 1.25 : all * 1.04;
}

function timelineStart({ texts, processes }) {
  document.getElementById("timeline-card").hidden = false;
  for (const process of processes) {
    chart.append(titleLine("process", process.name, process.place));
    process.threads.forEach((thread) => threadAdd(process, thread, texts));
  }
  const spans = threads.flatMap((thread) => thread.spans);
  const kinds = new Set(spans.flatMap((span) => [span.category, span.trouble]));
  for (const item of document.querySelectorAll(".legend li")) {
    item.hidden = !kinds.has(item.className);
  }
  show(0, startLength(spans) || total);
  keysListen();
  pointerListen();
  addEventListener("resize", () => show(view.start));
}

if (chart) timelineStart(JSON.parse(document.getElementById("timeline-data").textContent));
