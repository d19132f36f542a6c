// The lexicon, to add a gesture from.

import { $, addressOf, element, titled } from "./dom.js";

export class Gallery {
  #word;
  #figure;

  constructor({ edit, handles, revision }) {
    this.add = (lexeme) => edit("add", { ...addressOf(this.#word), lexeme });
    $("#draw").onclick = () => {
      const [word, began] = [this.#word, revision()];
      const onDrawn = (path) => edit("draw", { ...addressOf(word), path }, began);
      handles.takePencil(handles.onDrawn ? null : onDrawn);
    };
  }

  /** `word` is the one at the playhead. */
  show({ avatar, broken }, word, lexemes) {
    this.#word = word;
    const hint = word ? ["On ", element("b", {}, word.text), ". Click another word in the timeline to change that."] : [];
    $("#gallery-hint").replaceChildren(...(word ? hint : ["Type the words first."]));
    if (avatar !== this.#figure) {
      this.#figure = avatar;
      $("#lexemes").replaceChildren(...lexemes.map((lexeme) => this.#card(lexeme, avatar)));
    }
    for (const button of $("#gallery").querySelectorAll("button")) button.disabled = !word || broken;
  }

  /** The pictures are rendered one after another, so that an edit never waits behind them all. */
  #card(lexeme, avatar) {
    const image = element("img", { alt: "" });
    const src = `gallery/${encodeURIComponent(lexeme)}?${new URLSearchParams({ avatar })}`;
    this.loading = Promise.resolve(this.loading).then(async () => {
      if (!image.isConnected) return;
      image.src = src;
      await image.decode().catch(() => {});
    });
    return element("button", { dataset: { lexeme }, onclick: () => this.add(lexeme) }, image, titled(lexeme));
  }
}
