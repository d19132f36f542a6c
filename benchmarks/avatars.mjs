// Plays written files in three.js for avatars.py. Usage: node avatars.mjs TOOLS JOB.json
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [tools, jobFile] = process.argv.slice(2);
const from = (file) => import(pathToFileURL(path.join(tools, "node_modules", file)));
globalThis.self = globalThis;
const THREE = await from("three/build/three.module.js");
const { GLTFLoader } = await from("three/examples/jsm/loaders/GLTFLoader.js");
const { MeshoptDecoder } = await from("three/examples/jsm/libs/meshopt_decoder.module.js");
const { VRMLoaderPlugin } = await from("@pixiv/three-vrm/lib/three-vrm.module.js");
const animations = await from("@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js");
const validator = createRequire(path.join(tools, "index.js"))("gltf-validator");
const job = JSON.parse(fs.readFileSync(jobFile));
console.warn = () => {};

/** Node has no images, so every texture is blank. */
function load(file, ...plugins) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register((parser) => ((parser.loadTextureImage = async () => new THREE.Texture()), { name: "blank" }));
  for (const Plugin of plugins) loader.register((parser) => new Plugin(parser));
  return loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
}

async function errors(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
  return report.issues.numErrors;
}

/** For each frame, the world matrices of the job's nodes. */
async function played(gltf, clip, update = () => {}) {
  const nodes = await Promise.all(job.nodes.map((index) => gltf.parser.getDependency("node", index)));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(clip).play();
  return job.times.map((time) => {
    mixer.setTime(time);
    update();
    return nodes.map((node) => (node.updateWorldMatrix(true, false), node.matrixWorld.toArray()));
  });
}

const glb = await load(job.glb);
const result = { frames: { glb: await played(glb, glb.animations.at(-1)) } };
result.errors = (await errors(job.glb)) - (await errors(job.avatar)) + (await errors(job.vrma));
const avatar = await load(job.avatar, VRMLoaderPlugin);
if (avatar.userData.vrm) {
  const { vrm } = avatar.userData;
  const [animation] = (await load(job.vrma, animations.VRMAnimationLoaderPlugin)).userData.vrmAnimations;
  result.frames.vrma = await played(avatar, animations.createVRMAnimationClip(animation, vrm), () => vrm.update(0));
}
fs.writeFileSync(jobFile, JSON.stringify(result));
