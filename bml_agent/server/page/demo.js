// The server's own page. It uses <bml-agent> as any other page would.

import "./agent.js";

const WAVE = `<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="hello">
  <speech id="s"><text>Hello! <sync id="nice"/>Nice to meet you.</text></speech>
  <gesture id="g" lexeme="WAVE" stroke="s:nice"/>
</bml>`;

const MODES = {
  ask: {
    title: "Show a picture, and ask about it",
    help: "Drop a picture anywhere on this page. The chat model answers, and the hands show what it describes. Send a new question at any moment to cut in.",
    placeholder: "Ask something…",
    suggestions: ["What do you see in this picture?", "How big is Jupiter, next to the Earth?", "Describe a lighthouse to me."],
  },
  say: {
    title: "Type, and watch the hands",
    help: "The gestures come from what the words mean. Drop a picture anywhere on this page and talk about it: the hands then draw what is really there.",
    placeholder: "Type what the agent should say…",
    suggestions: [
      "{wave} Hello! Jupiter is huge, but its moons are tiny.",
      "The tower has a pointed roof, and a round window above the door.",
      "Prices rose for three years, and then they fell sharply.",
    ],
  },
  play: {
    title: "Perform a plan",
    help: "Paste a BML plan, and send it.",
    placeholder: "Paste BML…",
    suggestions: [WAVE],
  },
};

const $ = (selector) => document.querySelector(selector);
const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const [agent, form] = [$("bml-agent"), $("aside form")];
const state = { isConnected: false, isWaiting: false, pictures: 0 };
/** The entry of the answer that is playing. */
let answer = null;

class Answer {
  #said = element("span");
  #unsaid = element("span", { className: "unsaid" });
  #gestures = element("summary", { textContent: "BML" });
  #bml = element("pre");
  #before = "";
  #sentence = "";

  constructor() {
    const details = element("details");
    details.append(this.#gestures, this.#bml);
    log("agent").append(this.#said, this.#unsaid, details);
  }

  begin({ text, bml }) {
    this.#before += this.#sentence && `${this.#sentence} `;
    this.#sentence = text;
    this.hear("");
    this.#bml.append(bml);
    const plan = new DOMParser().parseFromString(bml, "application/xml");
    for (const gesture of plan.querySelectorAll("gesture:not([lexeme=BEAT]), pointing")) {
      const name = gesture.getAttribute("lexeme")?.toLowerCase().replaceAll("_", " ") ?? "point";
      const thing = gesture.querySelector("form")?.getAttribute("object");
      this.#gestures.append(element("b", { textContent: thing ? `${name}: ${thing}` : name }));
    }
    scrollToEnd();
  }

  hear(said) {
    this.#said.textContent = this.#before + said;
    this.#unsaid.textContent = this.#sentence.slice(said.length);
  }

  end(interrupted) {
    if (interrupted) this.#unsaid.textContent = " …";
    else this.hear(this.#sentence);
  }
}

function log(kind, text = "") {
  const entry = element("li", { className: kind, textContent: text });
  $("#log").append(entry);
  scrollToEnd();
  return entry;
}

function scrollToEnd() {
  $("#scroll").scrollTop = $("#scroll").scrollHeight;
}

function update(change = {}) {
  const { isConnected, isWaiting, pictures } = Object.assign(state, change);
  const [text, kind] = [
    [!isConnected, "Reconnecting…", "lost"],
    [agent.speaking, "Speaking", "ready"],
    [pictures > 0, "Looking at the picture…", "busy"],
    [isWaiting, "Thinking…", "busy"],
    [true, "Listening", "ready"],
  ].find(([holds]) => holds).slice(1);
  $("#status").textContent = text;
  $("#status").dataset.state = kind;
  $("#stop").disabled = !(isWaiting || agent.speaking);
}

/** A text that fails comes back into the box, so that it need not be typed again. */
function send(text) {
  const mode = form.mode.value;
  agent.interrupt();
  $("#welcome").hidden = true;
  if (mode === "ask") log("user", text);
  agent[mode](text).catch(() => (form.text.value ||= text));
  update({ isWaiting: true });
}

async function show(file) {
  update({ pictures: state.pictures + 1 });
  await agent.show(file).then(() => ($("#remove").hidden = !file), () => {}); // The error event has told why.
  update({ pictures: state.pictures - 1 });
}

function setMode(mode) {
  const { title, help, placeholder, suggestions } = MODES[(form.mode.value = mode)];
  $("#welcome h2").textContent = title;
  $("#welcome p").textContent = help;
  form.text.placeholder = placeholder;
  const label = (text) => (mode === "play" ? "A plan that waves and says hello" : text);
  const choose = (text) => (mode === "play" && (form.text.value = text), send(text));
  $("#suggestions").replaceChildren(
    ...suggestions.map((text) => element("button", { textContent: label(text), onclick: () => choose(text) })),
  );
}

const on = (type, listener) => agent.addEventListener(type, ({ detail }) => listener(detail));
on("connect", () => update({ isConnected: true }));
on("disconnect", () => update({ isConnected: false, isWaiting: false }));
on("start", () => update());
on("sentence", (sentence) => (answer ??= new Answer()).begin(sentence));
on("word", ({ said }) => answer?.hear(said));
on("end", ({ interrupted }) => (answer?.end(interrupted), (answer = null), update({ isWaiting: false })));
for (const kind of ["warning", "error"]) {
  on(kind, ({ message }) => $("#log").lastChild?.textContent !== message && log(kind, message));
}

form.onchange = ({ target }) => target.name === "mode" && setMode(target.value);
form.onsubmit = (event) => {
  event.preventDefault();
  const text = form.text.value.trim();
  if (form.mode.value !== "play") form.text.value = "";
  if (text) send(text);
};
form.text.onkeydown = (event) => {
  const sends = form.mode.value === "play" ? event.ctrlKey || event.metaKey : !event.shiftKey;
  if (event.key === "Enter" && sends && !event.isComposing) event.preventDefault(), form.requestSubmit();
};
$("#stop").onclick = () => agent.interrupt();
addEventListener("keydown", ({ key }) => key === "Escape" && !$("dialog").open && agent.interrupt());

$("#choose").onclick = () => $("#file").click();
$("#remove").onclick = () => show(null);
$("#file").onchange = ({ target }) => (target.files[0] && show(target.files[0]), (target.value = ""));
addEventListener("paste", ({ clipboardData }) => clipboardData.files[0] && show(clipboardData.files[0]));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer.files[0]) return;
  event.preventDefault();
  show(event.dataTransfer.files[0]);
});

$("dialog pre").textContent = `<script type="module" src="${new URL("agent.js", location)}"></script>
<bml-agent id="agent" captions></bml-agent>
<button onclick="agent.say('Hello! Jupiter is huge.')">Speak</button>`;
$("#embed").onclick = () => $("dialog").showModal();

const { plans, chats } = await (await fetch("about.json")).json();
$("[value=ask]").parentElement.hidden = !chats;
$("[value=say]").parentElement.hidden = !plans;
setMode(chats ? "ask" : plans ? "say" : "play");
