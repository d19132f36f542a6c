// The sound, and the clock that everything follows: the audio device's, or the page's while sound is not allowed.

const START_AHEAD_SECONDS = 0.03;
const FADE_SECONDS = 0.012;

export class Voice {
  #context = new AudioContext();
  #sounds = new Set();
  /** What to add to the page's clock and to the device's. The second is null while the device is silent. */
  #pageOffset = 0;
  #deviceOffset = null;

  /** The moment that is being heard, in seconds. It runs on evenly when the device starts or stops. */
  get now() {
    const page = performance.now() / 1000;
    const { contextTime, performanceTime } = this.#context.getOutputTimestamp();
    if (this.#context.state !== "running" || !performanceTime) {
      this.#deviceOffset = null;
      return page + this.#pageOffset;
    }
    const heard = contextTime + page - performanceTime / 1000;
    if (this.#deviceOffset === null) {
      this.#deviceOffset = page + this.#pageOffset - heard;
      for (const sound of this.#sounds) this.#start(sound);
    }
    this.#pageOffset = heard + this.#deviceOffset - page;
    return heard + this.#deviceOffset;
  }

  /** The first moment at which a new sound can be heard from its start. */
  get earliest() {
    const now = this.now;
    const reached = this.#deviceOffset === null ? now : this.#context.currentTime + this.#deviceOffset;
    return Math.max(now, reached) + START_AHEAD_SECONDS;
  }

  /** Browsers allow sound only once the user has clicked or typed on the page. */
  get isBlocked() {
    return this.#context.state !== "running";
  }

  allow() {
    if (this.#context.state === "suspended") this.#context.resume();
  }

  decode(bytes) {
    return this.#context.decodeAudioData(bytes.buffer);
  }

  play(buffer, start) {
    const now = this.now;
    for (const old of this.#sounds) if (old.start + old.buffer.duration < now) this.#sounds.delete(old);
    const sound = { buffer, start };
    this.#sounds.add(sound);
    if (this.#deviceOffset !== null) this.#start(sound);
  }

  stop() {
    for (const sound of this.#sounds) this.#fadeOut(sound);
    this.#sounds.clear();
  }

  close() {
    this.#context.close();
  }

  #start(sound) {
    const [context, when] = [this.#context, sound.start - this.#deviceOffset];
    this.#fadeOut(sound);
    sound.source = new AudioBufferSourceNode(context, { buffer: sound.buffer });
    sound.volume = new GainNode(context);
    sound.source.connect(sound.volume).connect(context.destination);
    sound.source.start(Math.max(when, context.currentTime), Math.max(context.currentTime - when, 0));
  }

  /** Too short to be heard as a fade, but a bare stop would click. */
  #fadeOut({ source, volume }) {
    const now = this.#context.currentTime;
    volume?.gain.setValueAtTime(1, now).linearRampToValueAtTime(0, now + FADE_SECONDS);
    source?.stop(now + FADE_SECONDS);
  }
}
