// The video's portrait lighting (realizer/output/lighting.py) as a shader, so that the figure looks the same in both.
// Directions are along the camera's right, up and back: the lights turn with the camera.

import { THREE } from "./three.js";

const KEY = new THREE.Vector3(-0.48, 0.45, 0.75).normalize();
const SHADOW_PIXELS = 1024;
const SHADOW_METRES = 1.8;
const MIN_ROUGHNESS = 0.3;

const PORTRAIT = `
const vec3 KEY = vec3(${KEY.toArray()}), KEY_COLOR = vec3(0.82, 0.79, 0.74), KEY_IN_SHADOW = vec3(0.34, 0.26, 0.24);
const vec3 FILL = normalize(vec3(0.65, -0.05, 0.75)), FILL_COLOR = vec3(0.17, 0.17, 0.20);
const vec3 RIM = normalize(vec3(0.75, 0.40, -0.55)), RIM_COLOR = vec3(0.55, 0.66, 0.85);
const vec3 SKY_COLOR = vec3(0.24, 0.25, 0.28), GROUND_COLOR = vec3(0.17, 0.13, 0.11);
const vec3 WRAP = vec3(0.32, 0.18, 0.14);
const float UNLIT_SHARE = 0.72, HIGHLIGHT = 7.0 / 255.0, GAMMA = 2.2;
uniform float roughness, unlit;

vec3 portrait(vec3 color, vec3 normal, float lit) {
  vec3 key = max((dot(normal, KEY) + WRAP) / (1.0 + WRAP), 0.0) * mix(KEY_IN_SHADOW, vec3(1.0), lit);
  float fill = max(dot(normal, FILL) + 0.2, 0.0);
  float rim = max(dot(normal, RIM) + 0.1, 0.0) * (1.0 - abs(normal.z));
  vec3 ambient = mix(GROUND_COLOR, SKY_COLOR, (1.0 + normal.y) / 2.0);
  vec3 light = key * KEY_COLOR + fill * FILL_COLOR + 2.0 * rim * RIM_COLOR + ambient;
  float offPeak = 1.0 - dot(normal, normalize(KEY + vec3(0.0, 0.0, 1.0)));
  float lobe = 1.0 / pow2(1.0 + offPeak / pow4(roughness));
  float occlusion = min(1.0, 4.0 * max3(color));
  float highlight = HIGHLIGHT / pow(roughness, 1.5) * lobe * lit * occlusion * (1.0 - unlit);
  return pow(max(color * mix(light, vec3(1.0), unlit * UNLIT_SHARE), 0.0), vec3(1.0 / GAMMA)) + highlight;
}
`;

/** A material with the colours and textures of one that glTF's loader made. */
export function portraitMaterial(source) {
  const { map, vertexColors, side, transparent, opacity, alphaTest } = source;
  const material = new THREE.MeshLambertMaterial({ map, vertexColors, side, transparent, opacity, alphaTest });
  material.onBeforeCompile = (shader) => {
    shader.uniforms.roughness = { value: Math.max(source.roughness ?? 1, MIN_ROUGHNESS) };
    shader.uniforms.unlit = { value: source.isMeshBasicMaterial ? 1 : 0 };
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `#include <shadowmask_pars_fragment>\n${PORTRAIT}\nvoid main() {`)
      .replace("#include <colorspace_fragment>", "gl_FragColor.rgb = portrait(diffuseColor.rgb, normal, getShadowMask());");
  };
  return material;
}

/** The shader has the light itself. This one only casts its shadows. */
export class KeyLight extends THREE.DirectionalLight {
  constructor() {
    super();
    this.castShadow = true;
    this.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.shadow.radius = 4;
  }

  /** `chest` is a place in the world, and `scale` the figure's size against the standard one's. */
  follow(camera, chest, scale) {
    const reach = (SHADOW_METRES * scale) / 2;
    this.position.copy(KEY).applyQuaternion(camera.quaternion).multiplyScalar(2 * reach).add(chest);
    this.target.position.copy(chest);
    this.target.updateMatrixWorld();
    Object.assign(this.shadow, { normalBias: 0.012 * scale, bias: -0.004 });
    Object.assign(this.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach });
    this.shadow.camera.updateProjectionMatrix();
  }
}
