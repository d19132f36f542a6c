// The clock, and the sound that it follows.

const MAX_DRIFT_SECONDS = 0.06;

export class Player {
  time = 0;
  seconds = 0;
  playing = false;
  loop = false;
  #audio = new Audio();
  #sound = null;
  #lastTick = 0;

  constructor(onChange) {
    this.onChange = onChange;
  }

  async load({ seconds, sound }) {
    this.seconds = seconds;
    if (this.time > seconds) this.seek(seconds);
    if (sound === this.#sound) return;
    this.#sound = sound;
    const blob = await (await fetch(sound)).blob();
    if (sound !== this.#sound) return;
    URL.revokeObjectURL(this.#audio.src);
    this.#audio.src = URL.createObjectURL(blob);
    this.seek(this.time);
  }

  set speed(speed) {
    this.#audio.defaultPlaybackRate = this.#audio.playbackRate = speed;
  }

  toggle() {
    this.playing = !this.playing;
    this.#lastTick = performance.now();
    this.seek(this.playing && this.time >= this.seconds ? 0 : this.time);
  }

  seek(time) {
    this.time = this.#audio.currentTime = Math.min(Math.max(time, 0), this.seconds);
    // Without a sound device, or before the sound has come, the motion plays all the same.
    if (this.playing) this.#audio.play().catch(() => {});
    else this.#audio.pause();
    this.onChange();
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
}
