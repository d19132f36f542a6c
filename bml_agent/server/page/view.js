// What the element draws: the stage, the picture beside the figure, and a camera that makes room for it.

import { Stage } from "./web/stage.js";

/** Metres from between the standard figure's shoulders: where a picture hangs when the plan gives it no screen. */
const BESIDE = { near: 0.55, above: 0.0, behind: 0.1, width: 1.05, height: 0.8 };
const CAMERA_SECONDS = 0.3;
const FOLLOW_SECONDS = 3;

export class View {
  stage;
  /** `{image, size}`, or null. Boxes refer to `size`. */
  picture = null;
  /** The corners that the plan gives the screen, or null. */
  corners = null;
  showsPicture = true;
  #shot = null;
  #home = null;

  constructor(canvas) {
    this.stage = new Stage(canvas);
  }

  /** `box` is the part of the picture that a gesture is about, or null. */
  draw(pose, now, box) {
    const { stage, picture } = this;
    if (!stage.figure) return;
    stage.figure.pose = pose;
    this.#home ??= stage.figure.shoulders;
    const shares = picture && box?.map((pixels, index) => pixels / picture.size[index % 2]);
    const image = this.showsPicture ? picture?.image : null;
    stage.screen.show(image, image && (this.corners ?? this.#beside(image)), shares);
    stage.trails.forget(now);
    stage.trails.show(now);
    this.#aim(now);
    stage.draw();
  }

  /** The camera glides to a new framing. It follows a figure that walks, but not its sway. */
  #aim(now) {
    const { figure } = this.stage;
    this.#shot ??= { box: this.stage.subject(), shoulders: figure.shoulders, time: now };
    const share = (seconds) => 1 - Math.exp(Math.min(this.#shot.time - now, 0) / seconds);
    const { box, shoulders } = this.#shot;
    shoulders.lerp(figure.shoulders.setY(this.#home.y), share(FOLLOW_SECONDS));
    const wanted = this.stage.subject(shoulders);
    box.min.lerp(wanted.min, share(CAMERA_SECONDS));
    box.max.lerp(wanted.max, share(CAMERA_SECONDS));
    this.#shot.time = now;
    this.stage.frame(box, shoulders);
  }

  #beside(image) {
    const { size } = this.stage.figure;
    const scale = size * Math.min(BESIDE.width / image.width, BESIDE.height / image.height);
    const [width, height] = [image.width * scale, image.height * scale];
    const [left, z] = [this.#home.x + BESIDE.near * size, this.#home.z - BESIDE.behind * size];
    const top = this.#home.y + BESIDE.above * size + height / 2;
    return [[left, top, z], [left + width, top, z], [left + width, top - height, z], [left, top - height, z]];
  }
}
