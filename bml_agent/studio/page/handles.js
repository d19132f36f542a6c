// The selected gesture's path as the plan gives it, with a handle on each point.

import { THREE } from "./three.js";
import { drag, element, hasMoved } from "./dom.js";
import { empty, rods } from "./lines.js";

const GUIDE = new THREE.MeshBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0.6, depthTest: false });
const STEP_CENTIMETRES = 0.5;
const vector = (point) => new THREE.Vector3(...point);

export class Handles {
  #guides = new THREE.Group();
  #worldFromPlan = new THREE.Matrix4();
  #handles = [];
  #hands = [];

  constructor(layer, stage, { onPick, onMove, onChange }) {
    Object.assign(this, { layer, stage, onPick, onMove, onChange });
    stage.scene.add(this.#guides);
  }

  show(event, picked) {
    this.#hands = structuredClone(event?.hands ?? []);
    if (this.#hands.length) this.#worldFromPlan.set(...event.worldFromPlan);
    this.#handles = this.#hands.flatMap((_, hand) => this.#handlesOf(hand));
    this.layer.replaceChildren(...this.#handles.map(({ button }) => button));
    this.#mark(picked);
    this.#drawGuides();
  }

  /** Put each button over its point, after the camera or the point has moved. */
  place() {
    for (const { button, points } of this.#handles) {
      const { x, y, z } = this.#inWorld(points[0]).project(this.stage.camera);
      Object.assign(button.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
      button.hidden = Math.abs(z) > 1;
    }
  }

  /** Points in one place, such as the ends of a closed outline, share a handle. */
  #handlesOf(hand) {
    const { side, strokes } = this.#hands[hand];
    const places = new Map();
    strokes.forEach(({ points }, stroke) =>
      points.forEach((position, point) => {
        const key = String(position);
        if (!places.has(key)) {
          const title = `${side.toLowerCase()} hand, point ${places.size + 1}`;
          const handle = { address: { hand, stroke, point }, points: [] };
          handle.button = element("button", { title, onpointerdown: (down) => this.#grab(handle, down) });
          handle.button.onclick = () => this.#pick(handle);
          places.set(key, handle);
        }
        places.get(key).points.push(position);
      }),
    );
    return [...places.values()];
  }

  #pick({ address }) {
    this.#mark(address);
    this.onPick(address);
  }

  #mark(picked) {
    const key = JSON.stringify(picked);
    for (const { button, address } of this.#handles) button.ariaPressed = JSON.stringify(address) === key;
  }

  /** A point moves in whichever of the plan's planes faces the camera most, so a flat outline stays flat. */
  #grab(handle, down) {
    const start = [...handle.points[0]];
    const facing = this.#ray(down).direction.toArray().map(Math.abs);
    const normal = new THREE.Vector3().setComponent(facing.indexOf(Math.max(...facing)), 1);
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(normal, vector(start));
    const under = (event) => this.#ray(event).intersectPlane(plane, new THREE.Vector3());
    const grabbed = under(down);
    const put = (position) => {
      for (const point of handle.points) point.splice(0, 3, ...position);
      this.#drawGuides(position !== start);
    };
    const move = (event) => {
      const shift = under(event)?.sub(grabbed).divideScalar(STEP_CENTIMETRES).round().toArray();
      if (shift) put(start.map((value, axis) => value + shift[axis] * STEP_CENTIMETRES));
    };
    this.#pick(handle);
    drag(down, move, (up) => (up && hasMoved(down, up) ? this.onMove(handle.address, handle.points[0]) : put(start)));
  }

  /** The pointer's ray, in the plan's space. */
  #ray({ clientX, clientY }) {
    const { left, top, width, height } = this.stage.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    const pointer = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(pointer, this.stage.camera);
    return caster.ray.applyMatrix4(this.#worldFromPlan.clone().invert());
  }

  #inWorld(point) {
    return vector(point).applyMatrix4(this.#worldFromPlan);
  }

  /** A curve's guide only resembles the realizer's, so it shows only while a point is on the move. */
  #drawGuides(moving = false) {
    empty(this.#guides);
    for (const { points, smooth } of this.#hands.flatMap(({ strokes }) => strokes)) {
      let path = points.map((point) => this.#inWorld(point));
      if (smooth && path.length > 2) {
        if (!moving) continue;
        const closed = path[0].equals(path.at(-1));
        path = new THREE.CatmullRomCurve3(closed ? path.slice(1) : path, closed).getPoints(12 * path.length);
      }
      this.#guides.add(rods(path, 0.0012, GUIDE));
    }
    this.onChange();
  }
}
