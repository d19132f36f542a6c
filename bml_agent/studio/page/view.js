// The figure in 3D. Its motion is fetched in sections, so that an edit of a long plan waits only for what is watched.

import { get, pictureOf } from "./connection.js";
import { Motion, bytesOf } from "./web/motion.js";
import { Stage, WALL } from "./web/stage.js";
import { OrbitControls, THREE } from "./web/three.js";

/** In the plan's space, so that they turn with the figure. */
const VIEWS = { front: [0, 0.04, 1], quarter: [-0.6, 0.15, 0.85], side: [-1, 0.03, 0], top: [0, 1, 0.12] };
const GESTURE_SPACE = [
  [-48, -62, 0],
  [48, 42, 30],
];
const MARGIN_CENTIMETRES = 8;
const KEPT_SECTIONS = 8;
const vector = (point) => new THREE.Vector3(...point);

export class View {
  /** At the moment on show. */
  worldFromPlan = new THREE.Matrix4();
  /** The name of the motion that was last drawn. */
  drawn = null;
  #sections = new Map();
  #section = null;
  #take = null;
  #avatar;
  #view = "front";
  #origin = null;
  #picture = {};
  #index = 0;
  #painted = [];

  constructor(canvas, { onChange, onError }) {
    Object.assign(this, { canvas, onChange, onError });
    this.stage = new Stage(canvas, () => (this.reframe(), this.invalidate()));
    this.controls = new OrbitControls(this.stage.camera, canvas);
    Object.assign(this.controls, { minDistance: 0.5, maxDistance: 15 });
    this.controls.addEventListener("change", onChange);
    this.controls.addEventListener("start", () => (this.#view = null));
    canvas.parentElement.style.background = WALL;
  }

  show({ take, avatar }) {
    this.#take = take;
    if (take?.seconds > this.#index * take?.sectionSeconds) this.#fetched(this.#index); // While the page is laid out.
    if (avatar !== this.#avatar) {
      this.#avatar = avatar;
      const loaded = () => ((this.#origin = null), this.onChange());
      this.stage.load("figure.glb").then(loaded, this.onError);
    }
  }

  /** Frame all that the hands do, and the screen. */
  look(view) {
    this.#view = view;
    if (!this.#origin) return;
    const { camera } = this.stage;
    const hands = this.#take.events.flatMap(({ hands }) => hands);
    const points = hands.flatMap(({ strokes }) => strokes).flatMap(({ points }) => points);
    const corners = this.#take.speeches.flatMap(({ screen }) => screen ?? []);
    const box = new THREE.Box3().setFromPoints([...GESTURE_SPACE, ...points, ...corners].map(vector));
    box.expandByScalar(MARGIN_CENTIMETRES);
    const [size, scale] = [box.getSize(new THREE.Vector3()), this.worldFromPlan.getMaxScaleOnAxis()];
    const half = Math.max(size.y, size.x / camera.aspect) / 2;
    const distance = scale * (half / Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) + size.z / 2);
    const target = box.getCenter(this.controls.target).applyMatrix4(this.worldFromPlan);
    camera.position.fromArray(VIEWS[view]).transformDirection(this.worldFromPlan).multiplyScalar(distance).add(target);
    this.controls.update();
  }

  /** Look again, unless the user has moved the camera. */
  reframe() {
    if (this.#view) this.look(this.#view);
  }

  /** Until a section has come, its last version plays. `ahead` asks for the next one too. */
  draw(time, ahead) {
    if (!this.#take) return;
    const { sectionSeconds, seconds } = this.#take;
    const last = Math.max(Math.ceil(seconds / sectionSeconds) - 1, 0);
    const index = (this.#index = Math.min(Math.floor(time / sectionSeconds), last));
    const section = this.#fetched(index);
    if (ahead && section.name === this.#take.motion) this.#fetched(index < last ? index + 1 : 0);
    if (!this.stage.figure) return;
    if (section.motion) this.#pose(section, time - index * sectionSeconds);
    this.#showScreen(time);
    this.#paint(time, section.motion);
    this.drawn = section.name;
  }

  /** Call this after changing the scene. */
  invalidate() {
    this.#painted = [];
    this.onChange();
  }

  /** Only if it would look different, since without a graphics card painting takes the realizer's processor. */
  #paint(time, motion) {
    const { camera, figure } = this.stage;
    const looks = [time, motion, figure, this.#picture.image, ...camera.position, ...camera.quaternion];
    if (looks.some((value, index) => value !== this.#painted[index])) this.stage.draw();
    this.#painted = looks;
  }

  /** The pointer's ray, in the plan's space. */
  ray({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    const pointer = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(pointer, this.stage.camera);
    return caster.ray.applyMatrix4(this.worldFromPlan.clone().invert());
  }

  #fetched(index) {
    const section = this.#sections.get(index) ?? {};
    this.#sections.delete(index);
    this.#sections.set(index, section);
    if (this.#sections.size > KEPT_SECTIONS) this.#sections.delete(this.#sections.keys().next().value);
    const busy = [...this.#sections.values()].some(({ loading }) => loading); // Scrubbing must not queue up work.
    if (section.asked === this.#take.motion || busy) return section;
    Object.assign(section, { asked: this.#take.motion, loading: true });
    get(`motion/${index}`)
      .then((json) => {
        const spaces = new Float32Array(bytesOf(json.spaces).buffer);
        Object.assign(section, { name: section.asked, motion: new Motion(json), spaces });
      }, this.onError)
      .finally(() => ((section.loading = false), this.onChange()));
    return section;
  }

  #pose({ motion, spaces }, time) {
    const { figure, trails, camera } = this.stage;
    figure.pose = motion.at(time);
    if (motion !== this.#section) {
      trails.forget();
      trails.include((this.#section = motion));
    }
    trails.show(time);
    const frame = Math.min(Math.round(time * motion.fps), motion.frames - 1);
    this.worldFromPlan.fromArray(spaces, 16 * frame).transpose();
    // A figure that walks is followed.
    const [before, origin] = [this.#origin, new THREE.Vector3().setFromMatrixPosition(this.worldFromPlan)];
    this.#origin = origin;
    if (!before) return this.look(this.#view ?? "front");
    for (const point of [camera.position, this.controls.target]) point.add(origin).sub(before);
    camera.updateMatrixWorld();
  }

  #showScreen(time) {
    const speech = speechAt(this.#take, time);
    if (!(speech?.screen && speech.picture)) return this.stage.screen.show(null);
    const loading = pictureOf(speech);
    if (loading !== this.#picture.loading) {
      const picture = (this.#picture = { loading });
      loading.then((loaded) => (Object.assign(picture, loaded), this.onChange()), this.onError);
    }
    const { image, size } = this.#picture;
    const about = this.#take.events.find(({ box, times }) => box && times.start <= time && time < times.end);
    const corners = speech.screen.map((corner) => vector(corner).applyMatrix4(this.worldFromPlan).toArray());
    this.stage.screen.show(image, corners, size && about?.box.map((value, index) => value / size[index % 2]));
  }
}

/** The one that is being said, or was last, or comes first. */
export const speechAt = ({ speeches }, time) =>
  speeches.findLast(({ start }) => start !== null && start <= time) ?? speeches[0];
