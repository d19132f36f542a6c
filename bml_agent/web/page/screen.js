// The screen beside the figure: a picture in a thin frame, with the part that a gesture is about marked on it.

import { THREE } from "./three.js";

const MAX_PIXELS = 1024;
const BEZEL = { color: "#101218", share: 0.012 };
const MARK = { color: "#ffb02e", shade: "rgb(14 17 26 / 0.24)" };

export class Screen extends THREE.Mesh {
  /** Four Vector3s in the world, clockwise from the picture's top left; none while nothing is shown. */
  corners = [];
  #shown = {};

  constructor() {
    super(new THREE.PlaneGeometry(), new THREE.MeshBasicMaterial({ side: THREE.DoubleSide, transparent: true }));
    Object.assign(this, { visible: false, frustumCulled: false, renderOrder: -1 });
  }

  /**
   * `image` is anything that a canvas can draw, or null for no screen. `corners` are four [x, y, z] in the world.
   * `box` is [x0, y0, x1, y1] in shares of the picture. Calling this for every frame costs nothing.
   */
  show(image, corners, box = null) {
    this.visible = Boolean(image && corners);
    this.corners = this.visible ? corners.map((corner) => new THREE.Vector3(...corner)) : [];
    if (!this.visible) return;
    const [topLeft, topRight, bottomRight, bottomLeft] = this.corners;
    this.geometry.setFromPoints([topLeft, topRight, bottomLeft, bottomRight]);
    if (image === this.#shown.image && String(box) === this.#shown.box) return;
    this.#shown = { image, box: String(box) };
    this.material.map?.dispose();
    this.material.map = Object.assign(new THREE.CanvasTexture(drawn(image, box)), {
      colorSpace: THREE.SRGBColorSpace,
      anisotropy: 4,
    });
    this.material.needsUpdate = true;
  }
}

function drawn(image, box) {
  const scale = MAX_PIXELS / Math.max(image.width, image.height);
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0, width, height);
  if (box) {
    const line = MAX_PIXELS / 200;
    const [x0, y0, x1, y1] = box.map((share, index) => share * (index % 2 ? height : width));
    const outline = new Path2D();
    outline.roundRect(x0 - 2 * line, y0 - 2 * line, x1 - x0 + 4 * line, y1 - y0 + 4 * line, 3 * line);
    const outside = new Path2D(outline);
    outside.rect(0, 0, width, height);
    Object.assign(pen, { fillStyle: MARK.shade, strokeStyle: MARK.color, lineWidth: line });
    pen.fill(outside, "evenodd");
    pen.stroke(outline);
  }
  Object.assign(pen, { strokeStyle: BEZEL.color, lineWidth: 2 * BEZEL.share * MAX_PIXELS });
  pen.strokeRect(0, 0, width, height);
  return canvas;
}
