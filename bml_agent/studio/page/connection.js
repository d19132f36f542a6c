// The line to bml-studio: its states come in, and edits go out one at a time.

const RETRY_MILLISECONDS = 2000;
/** Edits that name a point, a word or a time as the page showed it. */
const BY_PLACE = ["point", "add-point", "remove-point", "word", "edge", "add", "draw", "point-at"];
/** Edits after which such a name may mean something else. */
const RENUMBERING = ["add-point", "remove-point", "words", "plan", "correct", "undo", "redo"];

export class Connection {
  /** Null until the first attempt has an outcome. */
  connected = null;
  /** The actions of the edits that have not been answered yet. */
  pending = [];
  /** The newest revision that an edit from this page has made. */
  revision = 0;
  #queue = Promise.resolve();
  #successors = new Map();

  constructor({ onState, onChange }) {
    Object.assign(this, { onState, onChange });
    this.#open();
  }

  /** `revision` is the one that the user saw when they began. Resolves to the answer, or rejects with the reason. */
  edit(revision, action, details) {
    this.pending.push(action);
    this.onChange();
    const answer = this.#queue.then(() => this.#send(revision, action, details));
    this.#queue = answer.catch(() => {});
    return answer.finally(() => {
      this.pending.shift();
      this.onChange();
    });
  }

  /** This page's own edits since then are no conflict. Anything else is, and the server refuses the edit. */
  async #send(revision, action, details) {
    for (let next; (next = this.#successors.get(revision)); revision = next.revision) {
      if (BY_PLACE.includes(action) && RENUMBERING.includes(next.action)) break;
    }
    const answer = await post(`edit/${action}`, { revision, ...details });
    if (answer.revision !== revision) this.#successors.set(revision, { revision: answer.revision, action });
    this.revision = answer.revision;
    return answer;
  }

  #open() {
    const socket = new WebSocket(new URL("state", location.href.replace(/^http/, "ws")));
    socket.onmessage = ({ data }) => {
      this.connected = true;
      this.onState(JSON.parse(data));
    };
    socket.onclose = () => {
      this.connected = false;
      this.onChange();
      setTimeout(() => this.#open(), RETRY_MILLISECONDS);
    };
  }
}

/** The response, or an error whose message is fit to be shown. */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error("bml-studio has stopped")));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const get = async (address) => (await request(address)).json();

export async function post(address, content) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  return (await request(address, { method: "POST", body })).json();
}

export const upload = (kind, file) => post(`upload/${kind}?${new URLSearchParams({ name: file.name })}`, file);

const pictures = new Map();

/** A speech's picture: an `image`, and the `size` in pixels that its boxes refer to. */
export function pictureOf({ picture: name, pictureHash }) {
  const key = `${name} ${pictureHash}`;
  const load = async () => {
    const response = await request(`picture?${new URLSearchParams({ name })}`);
    const image = Object.assign(new Image(), { src: URL.createObjectURL(await response.blob()) });
    await image.decode();
    return { image, size: JSON.parse(response.headers.get("Picture-Size")) };
  };
  if (!pictures.has(key)) pictures.set(key, load());
  return pictures.get(key);
}
