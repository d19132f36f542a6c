// The selected behaviour's settings.

import { $, element, nearestWord } from "./dom.js";

const GROWTH = 1.1;
const AXES = { x: "to the figure's left", y: "up", z: "forward" };
const titled = (name) => name[0] + name.slice(1).toLowerCase();

/** `edit(action, arguments)` changes that behaviour in the file. */
export function inspect(state, event, picked, edit) {
  const panel = $("#inspector");
  const focused = panel.contains(document.activeElement) && document.activeElement.id;
  if (event) {
    const fields = event.hands.length ? gestureFields(state, event, picked, edit) : [];
    const title = element("h2", {}, `${event.kind} ${event.name}`, element("b", {}, event.label));
    const comment = event.comment && element("p", {}, event.comment);
    panel.replaceChildren(element("fieldset", { disabled: state.broken }, title, comment, ...fields));
  } else {
    const hint = "Click one in the timeline to change its path, size or hand shape. Drag it to another word.";
    panel.replaceChildren(element("h2", {}, "Gesture"), element("p", {}, hint));
  }
  if (focused) document.getElementById(focused)?.focus();
}

function gestureFields(state, event, picked, edit) {
  const shapes = event.hands.map(({ side, shape }, hand) => {
    const chosen = state.shapes.indexOf(shape);
    const change = (index) => edit("shape", { hand, shape: state.shapes[index] });
    return field(`${titled(side)} hand`, choice(`shape-${hand}`, state.shapes.map(titled), chosen, change));
  });
  return [wordField(state.take, event, edit), ...shapes, sizeField(event, edit), pointField(event, picked, edit)];
}

function field(name, ...controls) {
  const label = element("label", { htmlFor: controls[0].id }, name);
  return element("div", { className: "field" }, label, ...controls);
}

function choice(id, names, chosen, onChoose) {
  const select = element("select", { id }, ...names.map((name) => new Option(name)));
  return Object.assign(select, { selectedIndex: chosen, onchange: () => onChoose(select.selectedIndex) });
}

function wordField(take, event, edit) {
  const words = take.words.filter(({ block }) => block === event.block);
  if (!words.length) return null;
  const names = words.map(({ text, start }) => `${text}  (${start.toFixed(1)} s)`);
  const move = (index) => edit("word", { speech_id: words[index].speech, offset: words[index].offset });
  return field("On the word", choice("word", names, words.indexOf(nearestWord(words, event.moment)), move));
}

function sizeField({ hands }, edit) {
  const points = hands.flatMap(({ strokes }) => strokes.flatMap(({ points }) => points));
  if (points.length < 2) return null;
  const extent = (axis) =>
    Math.round(Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis])));
  const button = (id, factor) =>
    element("button", { id, onclick: () => edit("size", { factor }) }, titled(id.toUpperCase()));
  const size = element("output", { id: "size" }, `${extent(0)} × ${extent(1)} cm`);
  return field("Size", size, button("smaller", 1 / GROWTH), button("larger", GROWTH));
}

function pointField({ hands }, picked, edit) {
  const point = picked && hands[picked.hand]?.strokes[picked.stroke]?.points[picked.point];
  if (!point) return field("Point, cm", element("output", { className: "faint" }, "Drag one beside the figure"));
  const inputs = Object.entries(AXES).map(([id, meaning], axis) =>
    element("input", { id, type: "number", step: "any", value: point[axis], title: `${id}: ${meaning}` }),
  );
  for (const input of inputs) {
    input.onchange = () => input.value && edit("point", { ...picked, to: inputs.map(({ value }) => Number(value)) });
  }
  return field("Point, cm", ...inputs);
}
