// Building the page. Text from the plan only ever becomes text nodes, so it is never read as markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, { style, dataset, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  Object.assign(node.dataset, dataset);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** As `replaceChildren`, but nodes that stay are not touched, so the browser need not lay them out again. */
export function updateChildren(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  return parent;
}

/** Follow the pointer from a pointerdown until it is released. A drag that is cancelled ends with `null`. */
export function drag(down, move, end = () => {}) {
  const listening = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal, capture: true });
  const finish = (event) => {
    listening.abort();
    end(event);
  };
  listen("pointermove", move);
  listen("pointerup", finish);
  listen("pointercancel", () => finish(null));
  listen("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), finish(null)));
  down.stopPropagation();
}

export const isPrimary = (down) => down.button === 0;

export const hasMoved = (down, event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;

export const nearestWord = (words, time) =>
  words.reduce((best, word) => (Math.abs(word.start - time) < Math.abs(best.start - time) ? word : best), words[0]);

/** The arguments by which an edit names a word. */
export const addressOf = (word) => ({ speech_id: word.speech, offset: word.offset });

export const titled = (name) => (name[0] + name.slice(1).toLowerCase()).replaceAll("_", " ");

export const NEEDS_PLANNER = 'This needs the planner: run pip install ".[planner]", and start the studio again.';
