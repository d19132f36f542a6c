// Any rig, from the file that `browser_glb` writes, in any pose.

import { GLTFLoader, THREE } from "./three.js";
import { portraitMaterial } from "./lighting.js";
import { JOINTS } from "./motion.js";

export class Figure extends THREE.Group {
  /** SMPL-X's joints, in order. */
  joints;
  /** The figure's size against the standard one's. */
  size;
  #meshes = [];
  #pelvis;
  #shoulders;

  static async load(address) {
    return new Figure((await new GLTFLoader().loadAsync(String(address))).scene);
  }

  constructor(model) {
    super();
    this.add(model).traverse((node) => node.isSkinnedMesh && this.#meshes.push(node));
    for (const mesh of this.#meshes) {
      mesh.material = portraitMaterial(mesh.material);
      mesh.material.shadowSide = THREE.DoubleSide;
      Object.assign(mesh, { frustumCulled: false, castShadow: !mesh.material.transparent, receiveShadow: true });
    }
    const { floor, crown, shoulders, scale } = model.userData;
    this.joints = this.#meshes[0].skeleton.bones.slice(0, JOINTS);
    this.size = scale;
    /** Metres from between the shoulders to the top of the head. */
    this.headHeight = crown - shoulders[1];
    this.#pelvis = this.joints[0].position.clone();
    this.#shoulders = new THREE.Vector3(...shoulders).sub(this.#pelvis);
    this.joints[0].position.y -= floor;
  }

  /** Between the shoulders, in the world, leaving aside how the body leans. */
  get shoulders() {
    return this.#shoulders.clone().add(this.joints[0].position);
  }

  set pose({ rotations, shift, face }) {
    this.joints.forEach((joint, index) => joint.quaternion.copy(rotations[index]));
    this.joints[0].position.addVectors(this.#pelvis, shift);
    for (const mesh of this.#meshes) {
      for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
        mesh.morphTargetInfluences[index] = face[name] ?? 0;
      }
    }
  }

  dispose() {
    for (const { geometry, material, skeleton } of this.#meshes) {
      for (const part of [geometry, material.map, material, skeleton]) part?.dispose();
    }
  }
}
