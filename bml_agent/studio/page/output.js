// The avatar, the voice, and saving what they perform.

import { post, upload } from "./connection.js";
import { $, element } from "./dom.js";

const KINDS = {
  ".mp4": "Video (.mp4)",
  ".gif": "Animated picture (.gif)",
  ".npz": "SMPL-X motion (.npz)",
  ".glb": "Figure with motion (.glb)",
  ".bvh": "Motion (.bvh)",
  ".vrma": "VRM motion (.vrma)",
  ".csv": "Face weights (.csv)",
  ".wav": "Sound (.wav)",
  ".srt": "Subtitles (.srt)",
  ".vtt": "Subtitles (.vtt)",
  greta: "Export for Greta",
  smartbody: "Export for SmartBody",
  asap: "Export for ASAP",
};

export class OutputPanel {
  #avatars = new Set();
  #state;

  constructor({ edit, busy }) {
    this.busy = busy;
    $("#voice").onchange = ({ target }) => edit("voice", { voice: target.value });
    $("#avatar").onchange = ({ target }) => this.#loadAvatar(post("avatar", { name: target.value }));
    $("#choose-avatar").onclick = () => $("#avatar-file").click();
    $("#avatar-file").onchange = ({ target }) => this.open(target.files[0]).then(() => (target.value = ""));
    $("#save").onclick = () => this.#save();
  }

  offer({ outputs, voices, avatars }) {
    const kinds = [...new Set([...Object.keys(KINDS), ...outputs])].filter((kind) => outputs.includes(kind));
    $("#kind").replaceChildren(...kinds.map((kind) => new Option(KINDS[kind] ?? kind, kind)));
    $("#voices").replaceChildren(...voices.map((voice) => new Option(voice)));
    this.#avatars = new Set(avatars);
  }

  open(file) {
    return this.#loadAvatar(upload("avatar", file));
  }

  show(state) {
    const { avatar, fixedVoice, take, saving = null, broken } = (this.#state = state);
    if (avatar) this.#avatars.add(avatar);
    if ($("#avatar").length !== this.#avatars.size + 1) {
      const options = [...this.#avatars].map((path) => new Option(path.split(/[\\/]/).at(-1), path));
      $("#avatar").replaceChildren(new Option("The default figure", ""), ...options);
    }
    $("#avatar").value = avatar ?? "";
    const silent = !take?.speeches.length;
    Object.assign($("#voice"), { disabled: Boolean(fixedVoice) || silent || broken, title: fixedVoice ? "Set by --voice" : "" });
    if (document.activeElement !== $("#voice")) $("#voice").value = fixedVoice ?? take?.speeches[0]?.voice ?? "";
    $("#save").disabled = saving !== null || broken || !take;
    $("#progress").hidden = saving === null;
    if (saving) $("#progress").value = saving;
    else $("#progress").removeAttribute("value");
  }

  async #loadAvatar(loading) {
    await this.busy("Loading the avatar…", loading);
    this.show(this.#state);
  }

  async #save() {
    $("#saved").replaceChildren();
    const lines = await this.busy("Writing the output…", post("save", { kind: $("#kind").value }));
    $("#saved").replaceChildren(...(lines ?? []).map((line) => element("p", {}, line)));
  }
}
