// Words and behaviours along the clock. A bar is dragged to another word, and the selected one's edges in time.

import { $, drag, element, hasMoved, isPrimary, nearestWord, updateChildren } from "./dom.js";

const MAX_PIXELS_PER_SECOND = 400;
const EDGE_STEP_SECONDS = 0.05;
const RIGHT_MARGIN_PIXELS = 16;
const SLIP_PIXELS = 8;
const SLIDE = { pixels: 24, milliseconds: 40 };
const PHASES = [
  ["start", "ready", "travel"],
  ["start", "attackPeak", "travel"],
  ["ready", "relax", "hold"],
  ["attackPeak", "relax", "hold"],
  ["strokeStart", "strokeEnd", "stroke"],
  ["relax", "end", "travel"],
];
const LANES = {
  "Right hand": (event) => event.hands.some(({ side }) => side === "RIGHT"),
  "Left hand": (event) => event.hands.some(({ side }) => side === "LEFT"),
  "Head, body": (event) => !event.hands.length,
};

export class Timeline {
  #view = $("#timeline");
  #words = new Map();
  /** By all that each node shows. */
  #nodes = new Map();
  #scale = 1;
  #time = 0;
  #scrubbing = false;
  #take;
  #selected;

  /** `onMove` and `onEdge` are given the revision that the drag began on, and resolve to whether it was saved. */
  constructor({ onSeek, onSelect, onMove, onEdge }) {
    Object.assign(this, { onSeek, onSelect, onMove, onEdge });
    $("#zoom").oninput = () => this.#zoom();
    new ResizeObserver(() => this.#build()).observe($("#transport"));
    this.#view.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  show(take, selected) {
    const same = take?.number === this.#take?.number && selected === this.#selected;
    [this.#take, this.#selected] = [take, selected];
    if (!same) this.#build();
  }

  /** Move the playhead, and keep it in sight. */
  point(time) {
    const [x, view] = [time * this.#scale, this.#view];
    $("#playhead").style.translate = `${x}px`;
    const outside = x < view.scrollLeft || x > view.scrollLeft + this.#room();
    if (outside && time !== this.#time && !this.#scrubbing) view.scrollLeft = x - this.#room() / 4;
    for (const [word, node] of this.#words) node.classList.toggle("spoken", word.start <= time && time < word.end);
    this.#time = time;
  }

  #room() {
    return this.#view.clientWidth - $("#playhead").offsetLeft - RIGHT_MARGIN_PIXELS;
  }

  /** The playhead stays where it is on the screen. */
  #zoom() {
    const onScreen = Math.min(Math.max(this.#time * this.#scale - this.#view.scrollLeft, 0), this.#room());
    this.#build();
    this.#view.scrollLeft = this.#time * this.#scale - onScreen;
  }

  /** The wheel scrolls through time; over the lanes' names, through the lanes. */
  #wheel(event) {
    if (event.ctrlKey || event.target.matches(".name") || this.#view.scrollWidth <= this.#view.clientWidth) return;
    event.preventDefault();
    this.#view.scrollLeft += event.deltaX + event.deltaY;
  }

  #build() {
    if (!this.#take) return;
    const { seconds, words, events } = this.#take;
    this.#scale = Math.max(this.#room() / Math.max(seconds, 2), MAX_PIXELS_PER_SECOND * $("#zoom").value ** 3);
    // An edit of a long plan changes few of its thousands of nodes, so the others are used again.
    const before = this.#nodes;
    this.#nodes = new Map();
    const reused = (shown, make) => {
      const key = JSON.stringify([shown, this.#scale]);
      return this.#nodes.set(key, before.get(key) ?? make()).get(key);
    };
    const lane = (name, row, children) => {
      const node = reused([name, row], () => this.#lane(row ? "" : name));
      Object.assign(updateChildren(node.lastChild, children).style, this.#span(0, seconds));
      return node;
    };
    const bar = (name, event) => {
      if (event.id === this.#selected) return this.#bar(event);
      return reused([name, { ...event, lines: null }], () => this.#bar(event));
    };
    this.#words = new Map(words.map((word) => [word, reused(word, () => this.#word(word))]));
    const ticks = this.#ticks(seconds).map((time) => reused(time, () => this.#tick(time)));
    const lanes = Object.entries(LANES).flatMap(([name, belongs]) =>
      rows(events.filter(belongs)).map((row, index) => lane(name, index, row.map((event) => bar(name, event)))),
    );
    updateChildren($("#heading"), [lane("", 0, ticks), lane("Speech", 0, [...this.#words.values()])]);
    updateChildren($("#lanes"), [$("#heading"), ...lanes]);
    this.point(this.#time);
  }

  #span(start, end) {
    return { left: `${start * this.#scale}px`, width: `${(end - start) * this.#scale}px` };
  }

  #lane(name) {
    const track = element("div", { className: "track" });
    track.onpointerdown = (down) => isPrimary(down) && this.#scrub(down);
    return element("div", { className: "lane" }, element("span", { className: "name" }, name), track);
  }

  /** A click on a word goes to its start. Past the view's edge, the view slides along at a steady pace. */
  #scrub(down) {
    const timeAt = (x) => (x - $(".track").getBoundingClientRect().left) / this.#scale;
    const left = this.#view.getBoundingClientRect().left + $("#playhead").offsetLeft;
    const inView = (x) => Math.min(Math.max(x, left), left + this.#room());
    let x = null;
    const slide = setInterval(() => {
      if (x === null || x === inView(x)) return;
      this.#view.scrollLeft += Math.min(Math.max(x - inView(x), -SLIDE.pixels), SLIDE.pixels);
      this.onSeek(timeAt(inView(x)));
    }, SLIDE.milliseconds);
    const move = (event) => {
      if (x !== null || hasMoved(down, event)) this.onSeek(timeAt(inView((x = event.clientX))));
    };
    this.#scrubbing = true;
    this.onSeek(down.target.word?.start ?? timeAt(down.clientX));
    drag(down, move, () => (clearInterval(slide), (this.#scrubbing = false)));
  }

  #ticks(seconds) {
    const step = [0.5, 1, 2, 5, 10, 30, 60].find((step) => step * this.#scale > 70) ?? 300;
    return Array.from({ length: Math.ceil(seconds / step) }, (_, index) => index * step);
  }

  #tick(time) {
    return element("span", { className: "tick", style: { left: `${time * this.#scale}px` } }, `${time} s`);
  }

  #word(word) {
    const { text, start, end } = word;
    return element("span", { className: "word", title: text, style: this.#span(start, end), word }, text);
  }

  #bar(event) {
    const { times, id } = event;
    const phases = PHASES.filter(([from, to]) => from in times && to in times).map(([from, to, className]) =>
      element("i", { className, style: this.#span(times[from] - times.start, times[to] - times.start) }),
    );
    const names = event.kind === "gesture" ? [event.label, event.object] : [event.kind, event.object ?? event.label];
    const label = names.filter(Boolean).join(" ");
    const style = this.#span(times.start, times.end);
    const edges = id === this.#selected ? this.#edges(event) : [];
    const properties = { className: "bar", title: `${event.name}: ${label}`, dataset: { id }, style };
    const bar = element("button", properties, ...phases, element("span", {}, label), ...edges);
    bar.ariaPressed = id === this.#selected;
    bar.onclick = ({ detail }) => detail === 0 && this.onSelect(event); // From the keyboard.
    bar.onpointerdown = (down) => isPrimary(down) && this.#grab(event, down);
    return bar;
  }

  /** Of edges that coincide, the stroke's is on top. */
  #edges(event) {
    const points = ["start", "end", "ready", "attackPeak", "relax", "strokeStart", "strokeEnd"];
    return points
      .filter((point) => point in event.times)
      .map((point) => {
        const style = { left: `${(event.times[point] - event.times.start) * this.#scale}px` };
        const edge = element("b", { className: "edge", title: point, dataset: { point }, style });
        edge.onpointerdown = (down) => isPrimary(down) && this.#grabEdge(event, point, down);
        return edge;
      });
  }

  #grabEdge(event, point, down) {
    const { revision } = this.#take;
    const shift = (to) => Math.round((to.clientX - down.clientX) / this.#scale / EDGE_STEP_SECONDS) * EDGE_STEP_SECONDS;
    const move = (to) => (down.target.style.translate = `${shift(to) * this.#scale}px`);
    drag(down, move, async (up) => {
      const details = up && hasMoved(down, up) && shift(up) && { id: event.id, point, time: event.times[point] + shift(up) };
      if (!(details && (await this.onEdge(revision, details)))) down.target.style.translate = "";
    });
  }

  /** A bar that ends up on the word where it began has only been clicked. */
  #grab(event, down) {
    const { revision } = this.#take;
    const words = this.#take.words.filter(({ block }) => block === event.block);
    const bars = [...document.querySelectorAll(".bar")].filter(({ dataset }) => dataset.id === event.id);
    const own = nearestWord(words, event.moment);
    let chosen;
    const aim = (word) => {
      this.#words.get(chosen)?.classList.remove("target");
      this.#words.get((chosen = word))?.classList.add("target");
      for (const bar of bars) bar.style.translate = word ? `${(word.start - event.moment) * this.#scale}px` : "";
    };
    const move = (to) => {
      const word = own && nearestWord(words, own.start + (to.clientX - down.clientX) / this.#scale);
      aim(word !== own && Math.abs(to.clientX - down.clientX) > SLIP_PIXELS ? word : undefined);
    };
    drag(down, move, async (up) => {
      if (up && !chosen) this.onSelect(event);
      if (!(up && chosen && (await this.onMove(revision, event, chosen)))) aim(undefined);
    });
  }
}

/** Behaviours that overlap go on rows of their own, but a gesture may cut into the last one's retraction. */
function rows(events) {
  const end = ({ hands, times }) => (hands.length ? times.relax : times.end);
  const found = [[]];
  for (const event of events.toSorted((a, b) => a.times.start - b.times.start)) {
    const free = found.find((row) => !row.length || end(row.at(-1)) <= event.times.start + 0.01);
    if (free) free.push(event);
    else found.push([event]);
  }
  return found;
}
