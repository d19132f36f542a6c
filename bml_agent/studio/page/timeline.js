// Words and behaviours along the clock. Dragging a gesture moves it to another word.

import { $, drag, element, hasMoved, nearestWord } from "./dom.js";

const MAX_PIXELS_PER_SECOND = 400;
const PHASES = [
  ["start", "ready", "travel"],
  ["ready", "relax", "hold"],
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
  #scale = 1;
  #take;
  #selected;

  constructor({ onSeek, onSelect, onMove }) {
    Object.assign(this, { onSeek, onSelect, onMove });
    $("#zoom").oninput = () => this.#build();
    new ResizeObserver(() => this.#build()).observe($("#transport"));
  }

  show(take, selected) {
    [this.#take, this.#selected] = [take, selected];
    this.#build();
  }

  /** Move the playhead, and keep it in sight. */
  point(time) {
    const [x, view] = [time * this.#scale, this.#view];
    $("#playhead").style.translate = `${x}px`;
    const outside = x < view.scrollLeft || x > view.scrollLeft + this.#room();
    if (outside && time !== this.time) view.scrollLeft = x - this.#room() / 4;
    for (const [word, node] of this.#words) node.classList.toggle("spoken", word.start <= time && time < word.end);
    this.time = time;
  }

  #room() {
    return this.#view.clientWidth - $("#playhead").offsetLeft - 16;
  }

  #build() {
    if (!this.#take) return;
    const { seconds, words, events } = this.#take;
    const fit = this.#room() / seconds;
    this.#scale = Math.max(fit, MAX_PIXELS_PER_SECOND * $("#zoom").value ** 3);
    this.#words = new Map(words.map((word) => [word, this.#word(word)]));
    const lanes = Object.entries(LANES).flatMap(([name, belongs]) =>
      rows(events.filter(belongs)).map((row, index) => this.#lane(index ? "" : name, row.map(this.#bar, this))),
    );
    const ruler = this.#lane("", this.#ticks(seconds));
    $("#lanes").replaceChildren(ruler, this.#lane("Speech", this.#words.values()), ...lanes);
    this.point(this.time ?? 0);
  }

  #span(start, end) {
    return { left: `${start * this.#scale}px`, width: `${(end - start) * this.#scale}px` };
  }

  #lane(name, children) {
    const track = element("div", { className: "track", style: this.#span(0, this.#take.seconds) }, ...children);
    const seek = ({ clientX }) => this.onSeek((clientX - $(".track").getBoundingClientRect().left) / this.#scale);
    track.onpointerdown = (down) => (seek(down), drag(down, seek));
    return element("div", { className: "lane" }, element("span", { className: "name" }, name), track);
  }

  #ticks(seconds) {
    const step = [0.5, 1, 2, 5, 10, 30, 60].find((step) => step * this.#scale > 70) ?? 300;
    return Array.from({ length: Math.ceil(seconds / step) }, (_, i) =>
      element("span", { className: "tick", style: { left: `${i * step * this.#scale}px` } }, `${i * step} s`),
    );
  }

  #word({ text, start, end }) {
    return element("span", { className: "word", title: text, style: this.#span(start, end) }, text);
  }

  #bar(event) {
    const { times, id } = event;
    const phases = PHASES.filter(([from, to]) => from in times && to in times).map(([from, to, className]) =>
      element("i", { className, style: this.#span(times[from] - times.start, times[to] - times.start) }),
    );
    const label = [event.kind !== "gesture" && event.kind, event.label, event.object].filter(Boolean).join(" ");
    const indent = { marginLeft: `${((times.strokeStart ?? times.start) - times.start) * this.#scale}px` };
    const bar = element(
      "button",
      {
        className: "bar",
        title: `${event.name}: ${label}`,
        dataset: { id },
        style: this.#span(times.start, times.end),
      },
      ...phases,
      element("span", { style: indent }, label),
    );
    bar.ariaPressed = id === this.#selected;
    bar.onclick = ({ detail }) => detail === 0 && this.onSelect(event); // From the keyboard.
    bar.onpointerdown = (down) => this.#grab(event, down);
    return bar;
  }

  #grab(event, down) {
    const words = event.hands.length ? this.#take.words.filter(({ block }) => block === event.block) : [];
    const bars = [...document.querySelectorAll(".bar")].filter(({ dataset }) => dataset.id === event.id);
    let chosen;
    const aim = (word) => {
      this.#words.get(chosen)?.classList.remove("target");
      this.#words.get((chosen = word))?.classList.add("target");
      for (const bar of bars) bar.style.translate = word ? `${(word.start - event.moment) * this.#scale}px` : "";
    };
    const move = (to) => {
      const time = event.moment + (to.clientX - down.clientX) / this.#scale;
      if (chosen || hasMoved(down, to)) aim(nearestWord(words, time));
    };
    drag(down, move, (up) => {
      if (!up) aim(undefined);
      else if (chosen) this.onMove(event, chosen);
      else this.onSelect(event);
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
