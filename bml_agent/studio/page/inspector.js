// The selected behaviour's settings. Its fields are kept while it stays selected, so that typing is never disturbed.

import { $, addressOf, element, nearestWord, titled } from "./dom.js";

const GROWTH = 1.1;
const AXES = { x: "to the figure's left", y: "up", z: "forward" };
const DIRECTIONS = ["UP", "DOWN", "FORWARD", "BACK", "IN", "OUT", "FORWARD UP", "FORWARD DOWN", "FORWARD IN", "IN UP"];

export class Inspector {
  #layout;
  #updates = [];
  #shown = {};

  /** `edit(action, details, revision)` changes the file. */
  constructor(edit) {
    this.edit = (action, details = {}, revision) => edit(action, { id: this.#shown.event.id, ...details }, revision);
  }

  show({ take, broken }, event, picked, shapes) {
    const point = picked && event?.hands[picked.hand]?.strokes[picked.stroke]?.points[picked.point];
    this.#shown = { take, event, picked, point };
    const layout = JSON.stringify([event?.id, event?.hands.map(({ side }) => side), event?.beat, point && picked]);
    if (layout !== this.#layout) {
      [this.#layout, this.#updates] = [layout, []];
      const hint = "Click a gesture in the timeline to change it. Drag it to another word, or drag an edge of it.";
      const content = event ? element("fieldset", {}, ...this.#fields(shapes)) : element("p", { className: "faint" }, hint);
      $("#inspector").replaceChildren(content);
    }
    $("#inspector").firstChild.disabled = broken;
    for (const update of this.#updates) update(this.#shown);
  }

  #fields(shapes) {
    const { event, point } = this.#shown;
    const path = event.hands.length && !event.beat ? [this.#size(), this.#point(point)] : [];
    return [this.#title(), this.#word(), ...path, ...(event.hands.length ? this.#grips(shapes) : [])];
  }

  #button(id, text, action, details = () => ({})) {
    return element("button", { id, onclick: () => this.edit(action, details()) }, text);
  }

  #title() {
    const [name, comment] = [element("h2"), element("p", { className: "faint" })];
    this.#updates.push(({ event }) => {
      const proposed = event.proposed && element("small", {}, "proposed");
      name.replaceChildren(element("span", {}, event.name, element("b", {}, event.label || event.kind), proposed));
      comment.textContent = event.comment ?? "";
    });
    const buttons = [this.#button("copy", "Copy", "copy"), this.#button("delete", "Delete", "delete")];
    return element("div", {}, element("div", { className: "field" }, name, ...buttons), comment);
  }

  #word() {
    let words = [];
    const select = element("select", { id: "word" });
    select.onchange = () => this.edit("word", addressOf(words[select.selectedIndex]));
    this.#updates.push(({ take, event }) => {
      words = take.words.filter(({ block }) => block === event.block);
      const names = words.map(({ text, start }) => `${text}  (${start.toFixed(1)} s)`);
      choose(select, names, words.indexOf(nearestWord(words, event.moment)));
      select.parentElement.hidden = !words.length;
    });
    return field("On the word", select);
  }

  #grips(shapes) {
    const settings = { shape: shapes, palm: [null, ...DIRECTIONS], fingers: [null, ...DIRECTIONS] };
    const headings = Object.keys(settings).map((name) => element("small", {}, titled(name.toUpperCase())));
    const rows = this.#shown.event.hands.map(({ side }, hand) => {
      const selects = Object.entries(settings).map(([setting, usual]) => {
        let values = usual;
        const select = element("select", { id: `${setting}-${hand}`, ariaLabel: `${titled(side)} hand's ${setting}` });
        select.onchange = () => this.edit("grip", { hand, setting, value: values[select.selectedIndex] });
        this.#updates.push(({ event }) => {
          const value = event.hands[hand][setting];
          values = usual.includes(value) ? usual : [...usual, value];
          choose(select, values.map((each) => (each ? titled(String(each)) : "Free")), values.indexOf(value));
        });
        return select;
      });
      return field(`${titled(side)} hand`, ...selects);
    });
    return [element("div", { className: "field headings" }, element("label"), ...headings), ...rows];
  }

  #size() {
    const size = element("output", { id: "size" });
    this.#updates.push(({ event }) => {
      const points = event.hands.flatMap(({ strokes }) => strokes.flatMap(({ points }) => points));
      const extent = (axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis]));
      size.value = points.length > 1 ? `${Math.round(extent(0))} × ${Math.round(extent(1))} cm` : "Reach";
    });
    const button = (id, factor) => this.#button(id, titled(id.toUpperCase()), "size", () => ({ factor }));
    return field("Size", size, button("smaller", 1 / GROWTH), button("larger", GROWTH));
  }

  #point(point) {
    if (!point) return field("Point, cm", element("output", { className: "faint" }, "Click or drag one on the stage"));
    const inputs = Object.entries(AXES).map(([id, meaning], axis) => this.#coordinate(id, meaning, axis));
    const add = this.#button("add-point", "+", "add-point", () => this.#shown.picked);
    const remove = this.#button("remove-point", "−", "remove-point", () => this.#shown.picked);
    [add.title, remove.title] = ["Add a point after this one", "Remove this point"];
    return field("Point, cm", ...inputs, add, remove);
  }

  /** It sends its own number alone, and shows the file's again only when nothing typed is on its way. */
  #coordinate(id, meaning, axis) {
    const input = element("input", { id, type: "number", step: "any", title: `${id}: ${meaning}` });
    const { event, picked } = this.#shown;
    let [began, awaited] = [null, 0];
    const update = ({ take, point }) => {
      if (began === null && take.revision >= awaited && input.value !== String(point[axis])) input.value = point[axis];
    };
    input.oninput = () => (began ??= this.#shown.take.revision);
    input.onchange = async () => {
      const [revision, to] = [began, { [id]: Number(input.value) }];
      [began, awaited] = [null, Infinity];
      const answer = input.value && (await this.edit("point", { id: event.id, ...picked, to }, revision));
      awaited = answer?.revision ?? 0;
      if (input.isConnected) update(this.#shown);
    };
    this.#updates.push(update);
    return input;
  }
}

function field(name, ...controls) {
  const label = element("label", { htmlFor: controls[0].id }, name);
  return element("div", { className: "field" }, label, ...controls);
}

function choose(select, names, chosen) {
  const same = select.length === names.length && names.every((name, index) => select[index].textContent === name);
  if (!same) select.replaceChildren(...names.map((name) => new Option(name)));
  select.selectedIndex = chosen;
}
