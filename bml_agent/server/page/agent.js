// <bml-agent>: a live figure in any page. docs/live.md describes its methods, attributes and events.

import { Connection } from "./connection.js";
import { Playlist } from "./playlist.js";
import { View } from "./view.js";
import { Voice } from "./voice.js";
import { Motion, bytesOf } from "./web/motion.js";
import { WALL } from "./web/stage.js";

/** The body moves on for this long after an interruption, so that the server's way to rest is there in time. */
const CUT_AHEAD_SECONDS = 0.15;
const TICK_MS = 20;
const MAX_PICTURE_BYTES = 20e6;

const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host { display: block; position: relative; aspect-ratio: 16 / 10; overflow: hidden; background: ${WALL}; }
  :host([hidden]), [hidden], p:empty, :host(:not([captions])) p { display: none; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
  p, button { position: absolute; margin: 0; padding: 0.35em 0.8em; border: 0; border-radius: 0.5em; color: #fff;
    background: rgb(14 17 26 / 0.75); font: 500 1.05em / 1.35 system-ui, sans-serif; }
  p { left: 50%; bottom: 5%; translate: -50%; width: max-content; max-width: 80%; text-align: center; }
  p span { opacity: 0.55; }
  button { top: 0.8em; right: 0.8em; cursor: pointer; }
`);

const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const served = (name) => new URL(name, import.meta.url);

export class BmlAgent extends HTMLElement {
  #connection = new Connection(served("talk"), {
    onMessage: (message) => this.#inTurn(() => this.#receive(message)),
    onOpen: () => this.#greet(),
    onLost: (reason) => this.#lose(reason || "the connection to the server was lost"),
  });
  #playlist = new Playlist();
  #caption = element("p", { part: "captions" });
  #unmute = element("button", { part: "unmute", textContent: "Turn on sound", hidden: true });
  #view;
  #voice;
  /** Aborted when the element leaves the page. */
  #life = null;
  #inbox = Promise.resolve();
  /** By number: the requests that have not ended. An answer to any other is late, and is dropped. */
  #requests = new Map();
  #count = 0;
  /** The `say` whose fragments are coming. */
  #stream = null;
  /** What is to happen at a moment of the playing: `{time, action}`, in order. */
  #cues = [];
  #picture = null;
  #boxes = [];
  #speaking = false;

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [STYLE];
  }

  /** Whether an answer is playing. */
  get speaking() {
    return this.#speaking;
  }

  /** The three.js scene, camera and figure, for a page that adds things of its own. */
  get stage() {
    return this.#view?.stage;
  }

  /** Plan gestures for a text, and say it. The text may be a fragment, with `more`, or an async iterable of them. */
  say(text, { more = false } = {}) {
    if (text?.[Symbol.asyncIterator]) return this.#sayAll(text);
    const request = this.#stream ?? this.#begin({ speaks: true });
    this.#stream = more ? request : null;
    this.#connection.send({ type: "say", text, more, request: request.number });
    return request.promise;
  }

  /** Let the server's chat model answer. */
  ask(text) {
    return this.#request({ type: "ask", text }, { speaks: true }).promise;
  }

  play(bml) {
    const replaces = /^[^>]*\bcomposition\s*=\s*["']REPLACE/i.test(/<(\w+:)?bml\b.*/s.exec(bml)?.[0]);
    if (replaces) this.#stop();
    const place = replaces ? this.#cutAhead() : {};
    return this.#request({ type: "play", bml, ...place }, { speaks: true, cuts: replaces }).promise;
  }

  /** A File or Blob, or an address that this page may fetch; null takes the picture away. */
  show(picture) {
    const request = this.#begin({ shows: true });
    const message = base64Of(picture).then((base64) => {
      request.picture = base64;
      return { type: "show", picture: base64, echo: true, request: request.number };
    });
    this.#connection.sendLater(message).catch((error) => this.#fail(request, error.message));
    return request.promise;
  }

  /** Stop the voice at once. The hands relax from where they are, and all that was waiting is dropped. */
  interrupt() {
    if (![...this.#requests.values()].some((request) => request.speaks)) return;
    this.#stop();
    this.#request({ type: "interrupt", ...this.#cutAhead() }, { cuts: true }).promise.catch(() => {});
  }

  connectedCallback() {
    if (this.#life) return;
    const { signal } = (this.#life = new AbortController());
    const canvas = element("canvas", { role: "img", ariaLabel: "A virtual agent" });
    this.shadowRoot.replaceChildren(canvas, this.#caption, this.#unmute);
    this.#voice = new Voice();
    for (const type of ["click", "keydown"]) addEventListener(type, () => this.#voice.allow(), { signal, capture: true });
    const timer = setInterval(() => this.#tick(), TICK_MS); // Unlike drawing, this goes on in a hidden tab.
    signal.addEventListener("abort", () => (clearInterval(timer), this.#voice.close(), this.#connection.close()));
    this.#connection.open();
    this.#showFigure(canvas, signal).catch((error) => {
      this.#emit("error", { message: `the figure cannot be shown: ${error.message}` });
    });
  }

  disconnectedCallback() {
    queueMicrotask(() => {
      if (this.isConnected || !this.#life) return; // It was only moved.
      this.#stop();
      this.#lose("the agent was taken off the page");
      this.#life.abort();
      [this.#life, this.#playlist] = [null, new Playlist()];
    });
  }

  async #showFigure(canvas, signal) {
    const view = (this.#view = new View(canvas));
    let isSeen = false;
    const watcher = new IntersectionObserver((entries) => (isSeen = entries.at(-1).isIntersecting));
    watcher.observe(canvas);
    signal.addEventListener("abort", () => (watcher.disconnect(), view.stage.dispose()));
    await view.stage.load(served("figure.glb"));
    let isReady = false;
    const draw = () => {
      if (signal.aborted) return;
      requestAnimationFrame(draw);
      const now = this.#voice.now;
      const pose = this.#playlist.pose(now);
      view.showsPicture = !this.hasAttribute("no-picture");
      view.stage.trails.visible = !this.hasAttribute("no-trails");
      if (pose && isSeen) view.draw(pose, now, this.#boxes.findLast((one) => one.start <= now && now < one.end)?.box);
      if (pose && !isReady) (isReady = true), this.#emit("ready");
    };
    draw();
  }

  async #sayAll(fragments) {
    if (this.#stream) this.say("");
    const add = (fragment) => (this.say(fragment, { more: true }).catch(() => {}), this.#stream);
    let request = add("");
    try {
      for await (const fragment of fragments) {
        if (request.isStopped) break;
        request = add(fragment);
      }
    } finally {
      if (this.#stream === request) this.say("");
    }
    return request.promise;
  }

  #begin(traits) {
    const request = { number: ++this.#count, ...traits, ...Promise.withResolvers() };
    this.#requests.set(request.number, request);
    if (!traits.idles) this.#stream = null;
    this.#voice?.allow();
    return request;
  }

  #request(message, traits) {
    const request = this.#begin(traits);
    this.#connection.send({ ...message, request: request.number });
    return request;
  }

  #inTurn(step) {
    this.#inbox = this.#inbox.then(step).catch((error) => this.#emit("error", { message: error.message }));
  }

  async #receive(message) {
    const request = this.#requests.get(message.request);
    if (message.type === "error" && message.request === undefined) this.#emit("error", { message: message.message });
    if (!request) return;
    if (message.type === "clip") await this.#enqueue(message, request);
    else if (message.type === "idle") this.#playlist.idle(new Motion(message), this.#voice.now);
    else if (message.type === "picture") await this.#hang(message, request);
    else if (message.type === "warning") this.#emit("warning", { message: message.message });
    else if (message.type === "error") this.#fail(request, message.message);
    else if (message.type === "done") this.#finish(request);
  }

  async #enqueue(message, request) {
    const sound = message.words.length ? await this.#voice.decode(bytesOf(message.wav)) : null;
    if (!this.#requests.has(request.number)) return;
    const { id, words, text, bml, cut, screen } = message;
    const clip = { id, words, cut, motion: new Motion(message), cutsIn: Boolean(cut) && !request.cuts };
    if (clip.cutsIn) this.#cutAhead();
    this.#playlist.add(clip, sound ? this.#voice.earliest : this.#voice.now);
    if (sound) this.#voice.play(sound, clip.start);
    this.#view?.stage.trails.include(clip.motion, clip.start);
    const boxes = message.boxes.map(({ box, start, end }) => ({ box, start: clip.start + start, end: clip.start + end }));
    this.#boxes = [...this.#boxes.filter(({ end }) => end > this.#voice.now), ...boxes];
    if (!request.speaks) return;

    this.#cue(clip.start, () => {
      if (screen && this.#view) this.#view.corners = screen;
      if (!this.#speaking) (this.#speaking = true), this.#emit("start");
      this.#showWords(text, 0);
      if (bml) this.#emit("sentence", { text, bml });
    });
    let offset = 0;
    for (const word of words) {
      const said = (offset = Math.max(text.indexOf(word.text, offset), offset) + word.text.length);
      const detail = { text: word.text, seconds: word.end - word.start, said: text.slice(0, said) };
      this.#cue(clip.start + word.start, () => (this.#showWords(text, said), this.#emit("word", detail)));
    }
  }

  /** The picture changes when what was said about the last one has been heard. */
  async #hang({ jpeg, size, screen = null }, request) {
    const image = jpeg && (await createImageBitmap(new Blob([bytesOf(jpeg)])));
    this.#picture = request.picture;
    const action = () => this.#view && Object.assign(this.#view, { picture: image && { image, size }, corners: screen });
    this.#cues.push({ time: this.#playlist.end, action, stays: true });
  }

  #finish(request) {
    request.isAnswered = true;
    const isLast = [...this.#requests.values()].every((other) => other.isAnswered || !other.speaks);
    if (isLast && (request.speaks || request.cuts)) this.#askForIdle();
    if (!request.speaks) return this.#end(request, { interrupted: false });
    this.#cue(this.#playlist.end, () => this.#end(request, { interrupted: false }));
  }

  #end(request, outcome) {
    if (!this.#requests.delete(request.number)) return;
    request.isStopped = outcome.interrupted;
    if (this.#stream === request) this.#stream = null;
    if (request.speaks) {
      this.#speaking = false;
      this.#caption.replaceChildren();
      this.#emit("end", outcome);
    }
    request.resolve(outcome);
  }

  #fail(request, message) {
    request.isAnswered = true;
    this.#emit("error", { message });
    if (!request.idles) request.reject(new Error(message));
    this.#cue(this.#playlist.end, () => this.#end(request, { interrupted: true }));
  }

  /** End every answer, and silence the voice. */
  #stop() {
    this.#voice?.stop();
    this.#cues = this.#cues.filter((cue) => cue.stays).map((cue) => ({ ...cue, time: -Infinity }));
    for (const request of [...this.#requests.values()]) if (!request.shows) this.#end(request, { interrupted: true });
  }

  #cutAhead() {
    if (!this.#voice) return {};
    const now = this.#voice.now;
    this.#voice.stop();
    this.#boxes = [];
    this.#view?.stage.trails.cut(now + CUT_AHEAD_SECONDS);
    return this.#playlist.cut(now, now + CUT_AHEAD_SECONDS);
  }

  #greet() {
    this.#emit("connect");
    this.#askForIdle();
    if (this.#picture) this.#connection.send({ type: "show", picture: this.#picture });
  }

  #askForIdle() {
    this.#request({ type: "idle" }, { idles: true });
  }

  /** The new conversation will know nothing of this one's clips. */
  #lose(reason) {
    for (const request of this.#requests.values()) if (!request.idles) request.reject(new Error(reason));
    this.#connection.forgetUnsent();
    this.#stop();
    this.#requests.clear();
    this.#cutAhead();
    for (const clip of this.#playlist.clips) clip.id = undefined;
    this.#emit("disconnect", { message: reason });
  }

  #cue(time, action) {
    this.#cues.push({ time, action });
  }

  #tick() {
    const now = this.#voice.now;
    this.#playlist.forget(now);
    while (this.#cues[0]?.time <= now) this.#cues.shift().action();
    this.#unmute.hidden = !(this.#speaking && this.#voice.isBlocked);
  }

  #showWords(text, said) {
    const end = said && text.length - text.slice(said).replace(/^[^\s\p{L}]+/u, "").length;
    this.#caption.replaceChildren(...(text ? [text.slice(0, end), element("span", { textContent: text.slice(end) })] : []));
  }

  #emit(type, detail = {}) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

async function base64Of(picture) {
  if (picture === null) return null;
  if (!(picture instanceof Blob)) {
    const response = await fetch(picture);
    if (!response.ok) throw new Error(`the picture ${picture} cannot be fetched (${response.status})`);
    picture = await response.blob();
  }
  if (picture.size > MAX_PICTURE_BYTES) throw new Error(`a picture may have ${MAX_PICTURE_BYTES / 1e6} MB at most`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    Object.assign(reader, { onload: () => resolve(reader.result), onerror: () => reject(reader.error) });
    reader.readAsDataURL(picture);
  });
}

if (!customElements.get("bml-agent")) customElements.define("bml-agent", BmlAgent);
