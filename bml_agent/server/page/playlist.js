// The clips that are playing or waiting, with an idle loop between them, as one pose for any moment.

import { THREE } from "./web/three.js";

/** Clips join exactly. Anything else blends, and takes the longer the further a joint has to turn. */
const BLEND = { leastSeconds: 0.35, secondsPerRadian: 0.6 };
/** A clip that comes no later than this still starts from the pose that is shown. */
const HOLD_SECONDS = 0.4;
/** SMPL-X's first joints, without the face and the fingers. */
const BODY_JOINTS = 22;
const LIPS_CLOSE_SECONDS = 0.08;
const LIPS = /^(jaw|viseme_|mouth(?!Smile|Frown|Dimple))/;

export class Playlist {
  /** Each has `motion`, `start` and `end`. The first is playing, or is the last that did. */
  clips = [];
  #idle = null;
  #shown = null;
  #blend = null;
  #silencedAt = null;

  /** When all has been played. */
  get end() {
    return this.clips.at(-1)?.end ?? -Infinity;
  }

  /** The loop for after the clips so far. It begins in the pose in which they end. */
  idle(motion, now) {
    this.#idle = { motion, start: Math.max(now, this.end), loops: true };
  }

  /** Play a clip after the others, but not before `earliest`. */
  add(clip, earliest) {
    const start = Math.max(earliest, this.end);
    const joins = !clip.cutsIn && start - this.end <= HOLD_SECONDS;
    this.clips.push(Object.assign(clip, { start, end: start + clip.motion.seconds, joins }));
  }

  playing(time) {
    return this.clips.findLast((clip) => clip.start <= time) ?? this.clips[0];
  }

  /** The voice stops `now`, and the body moves on until `time`. Returns that place as the server wants it. */
  cut(now, time) {
    const clip = this.playing(time);
    if (!clip) return {};
    this.clips.length = this.clips.indexOf(clip) + 1;
    clip.end = THREE.MathUtils.clamp(time, clip.start, clip.end);
    this.#silencedAt = { time: now, clips: new Set(this.clips) };
    return { clip: clip.id, at: clip.end - clip.start };
  }

  forget(now) {
    while (this.clips[1]?.start <= now) this.clips.shift();
  }

  /** Null while there is nothing to show yet. */
  pose(now) {
    this.forget(now);
    const [clip, next] = this.clips;
    const hold = this.#idle?.start === clip?.end ? 0 : HOLD_SECONDS;
    const isPlaying = clip && clip.start <= now && (now < clip.end + hold || next?.joins);
    const source = isPlaying ? clip : (this.#idle ?? clip);
    if (!source) return null;
    const pose = this.#poseOf(source, now, next);
    if (this.#shown && source !== this.#shown.source && !(source.joins && !this.#shown.source.loops)) {
      const angles = pose.rotations.map((rotation, joint) => rotation.angleTo(this.#shown.pose.rotations[joint]));
      const seconds = BLEND.leastSeconds + BLEND.secondsPerRadian * Math.max(...angles.slice(0, BODY_JOINTS));
      this.#blend = { from: this.#shown.pose, start: this.#shown.time, seconds };
    }
    if (this.#blend && now < this.#blend.start + this.#blend.seconds) {
      const { from, start, seconds } = this.#blend;
      const lips = Object.entries(pose.face).filter(([name]) => LIPS.test(name) && !source.loops);
      pose.blend(from, 1 - THREE.MathUtils.smoothstep(now, start, start + seconds));
      Object.assign(pose.face, Object.fromEntries(lips)); // The first word is not mumbled.
    }
    this.#shown = { source, pose, time: now };
    return pose;
  }

  #poseOf(source, now, next) {
    const { motion, start, end, loops } = source;
    if (loops) return motion.at(Math.max(now - start, 0) % motion.seconds, motion);
    const pose = motion.at(Math.min(now, end) - start, next?.joins ? next.motion : null);
    const silenced = this.#silencedAt;
    // The clip that follows a cut begins with the lips where they were, so it is held shut for a moment too.
    if (silenced && (silenced.clips.has(source) || (source.cut && !source.words.length))) {
      const open = 1 - THREE.MathUtils.smoothstep(now, silenced.time, silenced.time + LIPS_CLOSE_SECONDS);
      for (const name in pose.face) if (LIPS.test(name)) pose.face[name] *= open;
    }
    return pose;
  }
}
