// The clock, and the sound that it follows.

const MAX_DRIFT_SECONDS = 0.06;

export class Player {
  time = 0;
  seconds = 0;
  playing = false;
  loop = false;
  #fps = 30;
  #audio = new Audio();
  #sound = null;
  #lastTick = 0;
  #cue = null;

  constructor(onChange) {
    this.onChange = onChange;
  }

  load({ seconds, fps }) {
    [this.seconds, this.#fps] = [seconds, fps];
    if (this.time > seconds) this.seek(seconds);
  }

  async loadSound({ sound }) {
    if (sound === this.#sound) return;
    this.#sound = sound;
    const blob = await fetch("sound.wav").then((response) => response.blob(), () => null);
    if (!blob || sound !== this.#sound) return;
    URL.revokeObjectURL(this.#audio.src);
    this.#audio.src = URL.createObjectURL(blob);
    this.#sync();
  }

  set speed(speed) {
    this.#audio.defaultPlaybackRate = this.#audio.playbackRate = speed;
  }

  toggle() {
    this.playing = !this.playing;
    this.#lastTick = performance.now();
    this.seek(this.playing ? (this.#cue ?? (this.time < this.seconds ? this.time : 0)) : this.time);
  }

  seek(time) {
    [this.time, this.#cue] = [Math.min(Math.max(time, 0), this.seconds), null];
    this.#sync();
    this.onChange();
  }

  /** Show a moment of something, and play from its start. */
  preview(start, moment) {
    this.seek(this.playing ? start : moment);
    if (!this.playing) this.#cue = start;
  }

  /** By whole frames, or whole seconds' worth of them. */
  step(count, seconds) {
    this.seek((Math.round(this.time * this.#fps) + count * (seconds ? Math.round(this.#fps) : 1)) / this.#fps);
  }

  tick() {
    if (!this.playing) return;
    const [audio, now] = [this.#audio, performance.now()];
    this.time += ((now - this.#lastTick) / 1000) * audio.playbackRate;
    this.#lastTick = now;
    const sounding = !audio.paused && !audio.seeking && audio.readyState >= audio.HAVE_FUTURE_DATA;
    if (sounding && Math.abs(audio.currentTime - this.time) > MAX_DRIFT_SECONDS) this.time = audio.currentTime;
    if (this.time < this.seconds) return this.onChange();
    this.playing = this.loop;
    this.seek(this.loop ? 0 : this.seconds);
  }

  /** Without a sound device, before the sound has come, or after its end, the motion plays all the same. */
  #sync() {
    this.#audio.currentTime = this.time;
    if (this.playing && !(this.time >= this.#audio.duration)) this.#audio.play().catch(() => {});
    else this.#audio.pause();
  }
}
