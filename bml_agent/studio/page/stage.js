// The figure in 3D, played from the realizer's own glTF file.

import { GLTFLoader, OrbitControls, THREE } from "./three.js";
import { Trails } from "./lines.js";

const VIEWS = { front: [0, 0.06, 1], quarter: [-0.6, 0.15, 0.85], side: [-1, 0.03, 0], top: [0, 1, 0.12] };
const DISTANCE = 3.1;
const ABOVE_PELVIS = new THREE.Vector3(0, 0.3, 0.1);

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(22, 1, 0.1, 50);
  #trails = new Trails();
  #renderer;
  #controls;
  #figure;
  #mixer;
  #action;

  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.#controls, { minDistance: 0.6, maxDistance: 12 });
    this.#controls.addEventListener("change", onChange);
    const floor = new THREE.PolarGridHelper(1.2, 12, 4, 64, 0x4b5877, 0x3d4863);
    this.scene.add(this.camera, this.#trails, floor, new THREE.HemisphereLight(0xdfe8ff, 0x8a8390, 1.5));
    this.#light(0xfff0e0, 2.4, [-0.42, 0.45, 0.8]);
    this.#light(0x9dbcff, 1.1, [0.9, 0.3, -0.4]);
    new ResizeObserver(() => (this.#resize(), onChange())).observe(canvas);
  }

  static async fetch(take) {
    const response = await fetch(take.motion);
    return new GLTFLoader().parseAsync(await response.arrayBuffer(), "");
  }

  /** The body is the same in every take, so only the first one's is kept, with its buffers and shaders. */
  load(take, gltf) {
    const first = !this.#figure;
    if (first) this.#adopt(gltf.scene);
    this.#mixer.stopAllAction();
    if (this.#action) this.#mixer.uncacheClip(this.#action.getClip());
    this.#action = this.#mixer.clipAction(gltf.animations[0]).play();
    this.#action.paused = true;
    this.#trails.load(take);
    this.#mixer.update(0);
    if (first) this.look("front");
  }

  look(view) {
    if (!this.#figure) return;
    const target = this.#figure.getObjectByName("pelvis").getWorldPosition(this.#controls.target).add(ABOVE_PELVIS);
    const distance = DISTANCE / Math.min(1, this.camera.aspect);
    this.camera.position.fromArray(VIEWS[view]).setLength(distance).add(target);
    this.#controls.update();
  }

  draw(time) {
    if (!this.#action) return;
    this.#action.time = time;
    this.#mixer.update(0);
    this.#trails.show(time);
    this.#renderer.render(this.scene, this.camera);
  }

  #adopt(figure) {
    const material = new THREE.MeshPhongMaterial({ vertexColors: true, shininess: 18, specular: 0x181818 });
    figure.traverse((node) => node.isMesh && Object.assign(node, { material, frustumCulled: false }));
    this.scene.add((this.#figure = figure));
    this.#mixer = new THREE.AnimationMixer(figure);
  }

  /** Lights turn with the camera, so that no side of the figure is dark. */
  #light(color, intensity, direction) {
    const light = new THREE.DirectionalLight(color, intensity);
    light.position.fromArray(direction);
    this.camera.add(light, light.target);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }
}
