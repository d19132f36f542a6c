// A performance's motion, as `as_motion` in motion.py writes it, and its pose at any time.

import { THREE } from "./three.js";

export const JOINTS = 55;

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
const floatsOf = (base64) => new Float32Array(bytesOf(base64).buffer);

/** One moment of the body and the face. */
export class Pose {
  rotations = Array.from({ length: JOINTS }, () => new THREE.Quaternion());
  /** Metres, added to the pelvis's own place. */
  shift = new THREE.Vector3();
  /** Weights by ARKit's and Oculus's names. One that is absent is 0. */
  face = {};

  /** Move that share of the way to another pose. */
  blend(other, share) {
    this.rotations.forEach((rotation, joint) => rotation.slerp(other.rotations[joint], share));
    this.shift.lerp(other.shift, share);
    for (const name of Object.keys({ ...this.face, ...other.face })) {
      this.face[name] = THREE.MathUtils.lerp(this.face[name] ?? 0, other.face[name] ?? 0, share);
    }
    return this;
  }
}

export class Motion {
  #poses;
  #trans;
  #face;

  constructor({ fps, poses, trans, face, trails = [] }) {
    this.#poses = floatsOf(poses);
    this.#trans = floatsOf(trans);
    this.#face = Object.entries(face).map(([name, weights]) => [name, floatsOf(weights)]);
    this.fps = fps;
    this.frames = this.#trans.length / 3;
    this.seconds = this.frames / fps;
    this.trails = trails.map(({ event, times, points }) => ({ event, times: floatsOf(times), points: floatsOf(points) }));
  }

  /** Between the last frame and the end, the pose leads on to the first frame of `next`, if that is given. */
  at(seconds, next = null) {
    const position = THREE.MathUtils.clamp(seconds * this.fps, 0, this.frames);
    const index = Math.min(Math.floor(position), this.frames - 1);
    const following = index + 1 < this.frames ? this.frame(index + 1) : next?.frame(0);
    return following ? this.frame(index).blend(following, position - index) : this.frame(index);
  }

  frame(index) {
    const [pose, axis] = [new Pose(), new THREE.Vector3()];
    pose.rotations.forEach((rotation, joint) => {
      const angle = axis.fromArray(this.#poses, (index * JOINTS + joint) * 3).length();
      rotation.setFromAxisAngle(axis.normalize(), angle);
    });
    pose.shift.fromArray(this.#trans, index * 3);
    for (const [name, weights] of this.#face) pose.face[name] = weights[index];
    return pose;
  }
}
