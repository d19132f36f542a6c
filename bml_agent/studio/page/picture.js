// The picture on show, with the things that gestures are about. A click or a box names a thing.

import { get, pictureOf, upload } from "./connection.js";
import { $, NEEDS_PLANNER, addressOf, drag, element, hasMoved, isPrimary } from "./dom.js";

/** A click on nothing means a box that reaches this share of the picture's width around it. */
const CLICK_SHARE = 0.04;

export class PicturePanel {
  /** The name of a picture that was dropped before there were any words. */
  first = null;
  #shown = {};
  #loaded = {};
  #chosen = null;
  /** By picture: what the planner has found in it. */
  #found = new Map();

  /** `busy(text, promise)` shows that text until the promise settles, and reports its failure. */
  constructor({ edit, busy }) {
    Object.assign(this, { edit, busy });
    const about = () => ({ name: $("#thing-name").value, box: this.#chosen.box });
    $("#correct").onclick = () => edit("correct", { speech_id: this.#shown.speech.id, ...about() });
    $("#point-at").onclick = () => edit("point-at", { ...addressOf(this.#shown.word), ...about() });
    $("#choose-picture").onclick = () => $("#picture-file").click();
    $("#picture-file").onchange = ({ target }) => this.open(target.files[0]).then(() => (target.value = ""));
    $("#find-things").onclick = () => this.#find();
    $("#photo").onpointerdown = (down) => isPrimary(down) && this.#grab(down);
  }

  async open(file) {
    const picture = await this.busy("Copying the picture…", upload("picture", file));
    if (!picture) return;
    const { state, speech, word } = this.#shown;
    if (speech) return this.edit("picture", { id: speech.id, picture });
    this.first = picture;
    this.show(state, speech, word);
  }

  /** `word` is the one at the playhead. */
  show(state, speech, word) {
    const subject = speech ?? { picture: this.first, corrections: [] };
    this.#shown = { state, speech, word, subject };
    const loading = subject.picture ? pictureOf(subject) : null;
    if (loading !== this.#loaded.loading) {
      const loaded = (this.#loaded = { loading });
      this.#chosen = null;
      const settle = (outcome) => (Object.assign(loaded, outcome), this.#render());
      loading?.then(settle, (error) => settle({ error }));
    }
    this.#render();
  }

  #render() {
    const [{ state, word }, { image, error }] = [this.#shown, this.#loaded];
    $("#easel").hidden = $("#find-things").hidden = $("#things").hidden = !image;
    $("#thing").hidden = !(image && this.#chosen && word);
    for (const button of [$("#correct"), $("#find-things")]) button.disabled = !state.planner;
    $("#find-things").title = state.planner ? "" : NEEDS_PLANNER;
    $("#point-at").textContent = `Point on “${word?.text}”`;
    const next = word ? "Click a thing in the picture, or drag a box round it." : "Now type the words.";
    $("#picture-hint").textContent = error?.message ?? (image ? next : "Drop a picture anywhere on this page.");
    if (!image) return;
    if ($("#photo img").src !== image.src) $("#photo img").src = image.src;
    const all = this.#things();
    const buttons = all.filter(({ name }) => name).map((thing) => element("button", { onclick: () => this.#name(thing) }, thing.name));
    $("#things").replaceChildren(...buttons);
    const things = all.filter(({ box }) => String(box) !== String(this.#chosen?.box));
    $("#boxes").replaceChildren(...[...things, this.#chosen].filter(Boolean).map((thing) => this.#frame(thing)));
  }

  /** The largest first, so that each can be clicked. */
  #things() {
    const { state, subject } = this.#shown;
    const shown = state.take.events.filter(({ box, picture }) => box && picture === subject.picture);
    const things = [
      ...(this.#found.get(subject.picture) ?? []),
      ...shown.map(({ object, box }) => ({ name: object, box })),
      ...subject.corrections,
    ];
    const area = ({ box: [x0, y0, x1, y1] }) => (x1 - x0) * (y1 - y0);
    const distinct = new Map(things.map((thing) => [String(thing.box.map(Math.round)), thing]));
    return [...distinct.values()].sort((a, b) => area(b) - area(a));
  }

  #frame(thing) {
    const [left, top, right, bottom] = thing.box.map((value, index) => (100 * value) / this.#loaded.size[index % 2]);
    const style = { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` };
    const className = thing === this.#chosen ? "box chosen" : "box";
    return Object.assign(element("div", { className, style }, thing.name && element("span", {}, thing.name)), { thing });
  }

  #grab(down) {
    const [{ size }, before] = [this.#loaded, this.#chosen];
    const { left, top, width, height } = $("#photo img").getBoundingClientRect();
    const pixel = (event) => [((event.clientX - left) / width) * size[0], ((event.clientY - top) / height) * size[1]];
    const within = (box) => box.map((value, index) => Math.round(Math.min(Math.max(value, 0), size[index % 2])));
    const [x, y] = pixel(down);
    const choose = (thing) => {
      this.#chosen = thing;
      this.#render();
    };
    const move = (event) => {
      const [toX, toY] = pixel(event);
      const box = within([Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)]);
      if (hasMoved(down, event)) choose({ box });
    };
    drag(down, move, (up) => {
      if (!up) return choose(before);
      const reach = CLICK_SHARE * size[0];
      const clicked = down.target.closest(".box")?.thing ?? { box: within([x - reach, y - reach, x + reach, y + reach]) };
      this.#name(hasMoved(down, up) ? this.#chosen : clicked);
    });
  }

  /** Choose a thing, and let the user type what it is. */
  #name(thing) {
    this.#chosen = thing;
    this.#render();
    $("#thing-name").value = thing.name ?? $("#thing-name").value;
    $("#thing-name").select();
  }

  async #find() {
    const name = this.#shown.subject.picture;
    const things = await this.busy("Looking at the picture…", get(`things?${new URLSearchParams({ name })}`));
    if (things) this.#found.set(name, things);
    this.#render();
  }
}
