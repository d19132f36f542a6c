// A box for each speech's words, and the button that asks the planner.

import { $, NEEDS_PLANNER, element, updateChildren } from "./dom.js";

const NEW = "";

export class Words {
  /** By speech id. */
  #boxes = new Map();
  #take;

  /** `firstPicture()` names the picture for a speech that is new. */
  constructor({ edit, firstPicture, onChange }) {
    Object.assign(this, { edit, firstPicture, onChange });
    $("#propose").onclick = () => edit("plan");
  }

  /** Whether something has been typed that the file does not have. */
  get unsaved() {
    return [...this.#boxes.values()].some(({ typedOver }) => typedOver);
  }

  show({ take, planner, broken }) {
    this.#take = take;
    const speeches = take?.speeches.length ? take.speeches : [{ id: NEW, text: "" }];
    const kept = [...this.#boxes].filter(([, { typedOver }]) => typedOver);
    this.#boxes = new Map([...speeches.map(({ id }) => [id, this.#boxes.get(id) ?? this.#box(id)]), ...kept]);
    for (const { id, text } of speeches) {
      const box = this.#boxes.get(id);
      const current = !box.typedOver && (take?.revision ?? 0) >= box.awaited;
      if (current && box.area.value !== text) box.area.value = text;
      box.area.disabled = !take || (broken && !box.typedOver);
    }
    updateChildren($("#speeches"), [...this.#boxes.values()].map(({ area }) => area));
    $("#propose").disabled = !planner || broken || !take;
    $("#propose-hint").textContent = planner ? "Gestures that you made or changed are kept." : NEEDS_PLANNER;
  }

  #box(id) {
    const placeholder = "Type what the figure is to say, and press Enter.";
    const area = element("textarea", { placeholder, ariaLabel: "The words", dataset: { id } });
    const box = { area, typedOver: null, awaited: 0 };
    area.oninput = () => {
      box.typedOver ??= { text: this.#textOf(id), revision: this.#take.revision };
      this.onChange();
    };
    area.onblur = () => this.#save(id, box);
    area.onkeydown = (event) => {
      if (event.key === "Escape") Object.assign(box, { typedOver: null }).area.value = this.#textOf(id) ?? "";
      else if (event.key === "Enter" && !event.isComposing) this.#save(id, box);
      else return;
      event.preventDefault();
      this.onChange();
    };
    return box;
  }

  #textOf(id) {
    return this.#take.speeches.find((speech) => speech.id === id)?.text;
  }

  /** A save from elsewhere is in the way only if it changed these very words. What was typed then stays in the box. */
  async #save(id, box) {
    const { typedOver, area } = box;
    if (!typedOver) return;
    const revision = typedOver.text === this.#textOf(id) ? this.#take.revision : typedOver.revision;
    const speech = this.#textOf(id) === undefined ? { id: null, picture: this.firstPicture() } : { id };
    Object.assign(box, { typedOver: null, awaited: Infinity });
    const answer = await this.edit("words", { ...speech, text: area.value }, revision);
    box.awaited = answer?.revision ?? 0;
    if (!answer) box.typedOver = { text: this.#textOf(id), revision: this.#take.revision };
    this.onChange();
  }
}
