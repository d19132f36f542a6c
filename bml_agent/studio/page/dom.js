// Building the page. Text from the plan only ever becomes text nodes, so it is never read as markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, { style, dataset, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  Object.assign(node.dataset, dataset);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** Follow the pointer from a pointerdown until it is released. A drag that is cancelled ends with `null`. */
export function drag(down, move, end = () => {}) {
  const listening = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  const finish = (event) => {
    listening.abort();
    end(event);
  };
  listen("pointermove", move);
  listen("pointerup", finish);
  listen("pointercancel", () => finish(null));
  listen("keydown", (event) => event.key === "Escape" && finish(null));
  down.stopPropagation();
}

export const hasMoved = (down, event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;

export const nearestWord = (words, time) =>
  words.reduce((best, word) => (Math.abs(word.start - time) < Math.abs(best.start - time) ? word : best), words[0]);
