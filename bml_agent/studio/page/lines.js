// Paths in space. WebGL's own lines are one pixel wide, so each segment is a thin rod.

import { THREE } from "./three.js";

const ROD = new THREE.CylinderGeometry(1, 1, 1, 6, 1, true).translate(0, 0.5, 0);
const UP = new THREE.Vector3(0, 1, 0);

/** Its `count` is the number of segments that show. */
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

export function empty(group) {
  group.children.forEach((mesh) => mesh.dispose());
  group.clear();
}

const INK = new THREE.MeshBasicMaterial({ color: 0xffb02e });

/** What the hands have drawn so far in the gesture that is playing. */
export class Trails extends THREE.Group {
  #trails = [];

  load({ trails, events }) {
    empty(this);
    const ends = new Map(events.map(({ id, times }) => [id, Math.max(times.end, times.strokeEnd + 0.4)]));
    this.#trails = trails.map((trail) => ({ ...trail, gone: ends.get(trail.event) }));
  }

  show(time) {
    for (const trail of this.#trails) {
      const visible = trail.times[0] <= time && time <= trail.gone;
      if (visible && !trail.mesh) {
        const points = trail.points.map((point) => new THREE.Vector3(...point));
        this.add((trail.mesh = rods(points, 0.004, INK)));
      }
      if (trail.mesh) trail.mesh.visible = visible;
      if (visible) trail.mesh.count = trail.times.findLastIndex((moment) => moment <= time);
    }
  }
}
