// The selected gesture's path as the plan gives it, with a handle on each point; and the pencil that draws a new one.

import { $, drag, element, hasMoved, isPrimary } from "./dom.js";
import { THREE } from "./web/three.js";
import { rods } from "./web/trails.js";

const GUIDE = new THREE.MeshBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0.6, depthTest: false });
const GUIDE_CENTIMETRES = 0.14;
const STEP_CENTIMETRES = 0.5;
const DRAWING_PLANE = new THREE.Plane(new THREE.Vector3(0, 0, 1), -42);
const vector = (point) => new THREE.Vector3(...point);

export class Handles {
  #guides = new THREE.Group();
  #handles = [];
  #hands = [];
  #shown = {};
  #dragging = false;

  /** `onMove` is given the revision that the drag began on, and only the coordinates that changed. */
  constructor(view, { onPick, onMove }) {
    Object.assign(this, { view, onPick, onMove });
    this.#guides.matrixAutoUpdate = false;
    view.stage.scene.add(this.#guides);
    $("#pencil").onpointerdown = (down) => isPrimary(down) && this.#sketch(down);
  }

  /** What is being dragged stays as it was until it is let go. */
  show(event, picked, revision) {
    this.#shown = { event, picked, revision };
    if (this.#dragging) return;
    const paths = () => JSON.stringify(this.#hands.map(({ strokes }) => strokes));
    const before = paths();
    this.#hands = structuredClone(event && !event.beat ? event.hands : []);
    this.#handles = this.#hands.flatMap((_, hand) => this.#handlesOf(hand));
    $("#handles").replaceChildren(...this.#handles.map(({ button }) => button));
    this.#mark(picked);
    if (paths() !== before) this.#drawGuides();
    this.place();
  }

  /** Put each button over its point, after the camera or the point has moved. */
  place() {
    const { worldFromPlan, stage } = this.view;
    this.#guides.matrix.copy(worldFromPlan);
    for (const { button, points } of this.#handles) {
      const { x, y, z } = vector(points[0]).applyMatrix4(worldFromPlan).project(stage.camera);
      Object.assign(button.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
      button.hidden = !(Math.abs(z) <= 1);
    }
  }

  /** The next drag on the stage is a path, for `onDrawn`. Without it, the pencil is put down. */
  takePencil(onDrawn = null) {
    this.onDrawn = onDrawn;
    $("#pencil").hidden = !onDrawn;
    $("#draw").ariaPressed = Boolean(onDrawn);
    if (onDrawn) this.view.look("front");
  }

  #sketch(down) {
    const points = [];
    const extend = (event) => {
      const point = this.view.ray(event).intersectPlane(DRAWING_PLANE, new THREE.Vector3());
      if (point) points.push(point.toArray());
      this.#drawGuides();
    };
    [this.#hands, this.#dragging] = [[{ strokes: [{ points }] }], true];
    extend(down);
    drag(down, extend, (up) => {
      if (up) this.onDrawn(points);
      this.takePencil();
      this.#release();
    });
  }

  #release() {
    this.#dragging = false;
    const { event, picked, revision } = this.#shown;
    this.show(event, picked, revision);
    this.#drawGuides();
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
          handle.button.onclick = ({ detail }) => detail === 0 && this.#pick(handle); // From the keyboard.
          handle.button.oncontextmenu = (event) => event.preventDefault();
          places.set(key, handle);
        }
        places.get(key).points.push(position);
      }),
    );
    return [...places.values()];
  }

  #pick({ address }) {
    this.#mark((this.#shown.picked = address));
    this.onPick(address);
  }

  #mark(picked) {
    const key = JSON.stringify(picked);
    for (const { button, address } of this.#handles) button.ariaPressed = JSON.stringify(address) === key;
  }

  /** A point moves in whichever of the plan's planes faces the camera most, so a flat outline stays flat. */
  #grab(handle, down) {
    if (!isPrimary(down)) return this.view.canvas.dispatchEvent(new PointerEvent(down.type, down));
    const [start, { revision, event }] = [[...handle.points[0]], this.#shown];
    const facing = this.view.ray(down).direction.toArray().map(Math.abs);
    const normal = new THREE.Vector3().setComponent(facing.indexOf(Math.max(...facing)), 1);
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(normal, vector(start));
    const under = (pointer) => this.view.ray(pointer).intersectPlane(plane, new THREE.Vector3());
    const grabbed = under(down);
    const move = (pointer) => {
      const steps = under(pointer)?.sub(grabbed).divideScalar(STEP_CENTIMETRES).round().toArray();
      const position = steps && start.map((value, axis) => value + steps[axis] * STEP_CENTIMETRES);
      if (position) for (const point of handle.points) point.splice(0, 3, ...position);
      this.#drawGuides();
    };
    this.#dragging = true;
    this.#pick(handle);
    drag(down, move, async (up) => {
      const changed = [..."xyz"].map((name, axis) => [name, handle.points[0][axis]]);
      const to = Object.fromEntries(changed.filter(([, value], axis) => value !== start[axis]));
      if (!(up && hasMoved(down, up) && Object.keys(to).length)) return this.#release();
      this.#dragging = false; // The handle stays where it was dropped until the new take comes.
      this.#drawGuides();
      if (!(await this.onMove(revision, { id: event.id, ...handle.address, to }))) this.#release();
    });
  }

  /** A curve's guide only resembles the realizer's, so it shows only while a point is on the move. */
  #drawGuides() {
    for (const mesh of [...this.#guides.children]) mesh.removeFromParent().dispose();
    for (const { points, smooth } of this.#hands.flatMap(({ strokes }) => strokes)) {
      let path = points.map(vector);
      if (smooth && path.length > 2) {
        if (!this.#dragging) continue;
        const closed = path[0].equals(path.at(-1));
        path = new THREE.CatmullRomCurve3(closed ? path.slice(1) : path, closed).getPoints(12 * path.length);
      }
      if (path.length > 1) this.#guides.add(rods(path, GUIDE_CENTIMETRES, GUIDE));
    }
    this.view.invalidate();
  }
}
