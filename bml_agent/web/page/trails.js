// The line that a hand leaves in the air. WebGL's own lines are one pixel wide, so each segment is a thin rod.

import { THREE } from "./three.js";

const ROD = new THREE.CylinderGeometry(1, 1, 1, 6, 1, true).translate(0, 0.5, 0);
const UP = new THREE.Vector3(0, 1, 0);
const INK = { color: 0xffc457, radius: 0.0042 };
const HOLD_SECONDS = 0.7;
const FADE_SECONDS = 0.6;

/** A path through Vector3s. Its `count` is the number of segments that show. */
export function rods(points, radius, material) {
  const mesh = new THREE.InstancedMesh(ROD, material, Math.max(points.length - 1, 1));
  const [turn, matrix] = [new THREE.Quaternion(), new THREE.Matrix4()];
  mesh.count = points.length - 1;
  mesh.frustumCulled = false;
  for (let i = 0; i < mesh.count; i++) {
    const along = points[i + 1].clone().sub(points[i]);
    const size = new THREE.Vector3(radius, along.length() + radius / 2, radius);
    mesh.setMatrixAt(i, matrix.compose(points[i], turn.setFromUnitVectors(UP, along.normalize()), size));
  }
  return mesh;
}

export class Trails extends THREE.Group {
  /** The figure's size against the standard one's. */
  size = 1;
  #strokes = [];

  /** Add the trails of a motion that begins at `start`. Each shape stays a moment after its last stroke, and fades. */
  include({ trails }, start = 0) {
    const ends = new Map();
    for (const { event, times } of trails) ends.set(event, Math.max(ends.get(event) ?? 0, times.at(-1)));
    for (const { event, times, points } of trails) {
      const gone = start + ends.get(event) + HOLD_SECONDS + FADE_SECONDS;
      this.#strokes.push({ times: Array.from(times, (time) => start + time), points, gone });
    }
  }

  /** The hands were stopped at that time: they draw no further, and what they have drawn fades. */
  cut(time) {
    for (const stroke of this.#strokes) {
      stroke.times = stroke.times.filter((moment) => moment <= time);
      stroke.gone = Math.min(stroke.gone, time + FADE_SECONDS);
    }
  }

  /** Drop the shapes that have faded by that time; without one, all. */
  forget(time = Infinity) {
    for (const { mesh, gone } of this.#strokes) {
      if (!mesh || gone > time) continue;
      mesh.removeFromParent().dispose();
      mesh.material.dispose();
    }
    this.#strokes = this.#strokes.filter(({ gone }) => gone > time);
  }

  show(time) {
    for (const stroke of this.#strokes) {
      const visible = stroke.times[0] <= time && time < stroke.gone;
      if (visible && !stroke.mesh) this.add((stroke.mesh = this.#drawn(stroke)));
      if (stroke.mesh) stroke.mesh.visible = visible;
      if (!visible) continue;
      stroke.mesh.count = stroke.times.findLastIndex((moment) => moment <= time);
      stroke.mesh.material.opacity = Math.min(1, (stroke.gone - time) / FADE_SECONDS);
    }
  }

  #drawn({ times, points }) {
    const path = times.map((_, index) => new THREE.Vector3().fromArray(points, 3 * index));
    return rods(path, INK.radius * this.size, new THREE.MeshBasicMaterial({ color: INK.color, transparent: true }));
  }
}
