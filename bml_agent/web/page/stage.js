// The figure, its screen and its trails on a canvas, lit and framed as in the video. The canvas is clear behind them.

import { THREE } from "./three.js";
import { Figure } from "./figure.js";
import { KeyLight } from "./lighting.js";
import { Screen } from "./screen.js";
import { Trails } from "./trails.js";

/** The video's wall, as a CSS background. */
export const WALL = "radial-gradient(farthest-corner at 50% 36%, #4a546a, #343c4f 45%, #1b202d)";

// Metres, for the standard figure and from between its shoulders. From that far, a drawn shape keeps its proportions.
const DISTANCE = 4;
const GESTURE_SPACE = { side: 0.5, below: 0.62, headroom: 0.1, ahead: 0.2 };
const MARGIN = 0.06;
const MAX_PIXEL_RATIO = 2;

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(20, 1, 0.3, 60);
  screen = new Screen();
  trails = new Trails();
  /** Null until `load` has finished. Set its `pose`, and then `draw`. */
  figure = null;
  #light = new KeyLight();
  #renderer;
  #resizes;

  /** `onResize` is called once the canvas has a new size, and so needs drawing again. */
  constructor(canvas, onResize = () => {}) {
    this.canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.shadowMap.enabled = true;
    this.scene.add(this.camera, this.#light, this.screen, this.trails);
    this.#resizes = new ResizeObserver(() => this.#resize() && onResize());
    this.#resizes.observe(canvas);
  }

  /** Show the figure in a `browser_glb` file, in place of any other. */
  async load(address) {
    const figure = await Figure.load(address);
    this.figure?.removeFromParent().dispose();
    this.scene.add((this.figure = figure));
    this.trails.size = figure.size;
  }

  /** The Box3 in the world that should be seen: where the hands move, and the screen. */
  subject(shoulders = this.figure.shoulders) {
    const { size, headHeight } = this.figure;
    const { side, below, headroom, ahead } = GESTURE_SPACE;
    const box = new THREE.Box3(
      new THREE.Vector3(-side, -below, 0).multiplyScalar(size),
      new THREE.Vector3(side, headHeight / size + headroom, ahead).multiplyScalar(size),
    ).translate(shoulders);
    for (const corner of this.screen.corners) {
      box.union(new THREE.Box3(corner.clone(), corner.clone()).expandByScalar(MARGIN * size));
    }
    return box;
  }

  /**
   * Look at a box from the front. The camera stands before the figure, so that it meets her gaze, and shifts its lens.
   * Spare height goes above her head. Orbit controls need `camera.clearViewOffset()` instead.
   */
  frame(box = this.subject(), shoulders = this.figure.shoulders) {
    const { camera, canvas } = this;
    camera.position.copy(shoulders).z += DISTANCE * this.figure.size;
    camera.lookAt(shoulders);
    const aspect = canvas.clientWidth / canvas.clientHeight || 1;
    const [size, centre] = [box.getSize(new THREE.Vector3()), box.getCenter(new THREE.Vector3()).sub(shoulders)];
    const height = Math.max(size.y, size.x / aspect);
    const raised = centre.y + (height - size.y) / 4;
    camera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(height / 2 / (camera.position.z - box.max.z)));
    camera.setViewOffset(height * aspect, height, centre.x, -raised, height * aspect, height);
  }

  draw() {
    if (!this.figure) return;
    this.#light.follow(this.camera, this.figure.shoulders, this.figure.size);
    this.#renderer.render(this.scene, this.camera);
  }

  /** Give the graphics context back. A page has few of them. */
  dispose() {
    this.#resizes.disconnect();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return false;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    this.#renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    return true;
  }
}
