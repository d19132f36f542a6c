// Ties the parts together. The server sends the whole state after every change to the file, whoever made it.

import { $ } from "./dom.js";
import { Handles } from "./handles.js";
import { inspect } from "./inspector.js";
import { Player } from "./player.js";
import { reveal, showSource } from "./source.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

let state, newest, revision, selected, picked;
let queue = Promise.resolve();
let stale = true;
const redraw = () => (stale = true);
const selection = () => state.take?.events.find(({ id }) => id === selected);
const editSelection = (action, details) => edit(action, { id: selected, ...details });

const player = new Player(redraw);
const stage = openStage();
const handles = new Handles($("#handles"), stage, {
  onPick: (address) => inspect(state, selection(), (picked = address), editSelection),
  onMove: (address, to) => editSelection("point", { ...address, to }),
  onChange: redraw,
});
const timeline = new Timeline({
  onSeek: (time) => player.seek(time),
  onSelect: select,
  onMove: ({ id }, { speech, offset }) => {
    [selected, picked] = [id, null];
    editSelection("word", { speech_id: speech, offset });
  },
});

function openStage() {
  try {
    return new Stage($("canvas"), redraw);
  } catch (error) {
    announce("The studio needs WebGL. Switch on graphics acceleration in the browser's settings.");
    throw error;
  }
}

function announce(message) {
  Object.assign($("#alert"), { textContent: message, hidden: !message });
}

function setStatus(kind, text) {
  document.body.dataset.status = kind;
  $("#status").textContent = text;
}

function select(event) {
  [selected, picked] = [event?.id, null];
  show();
  if (!event) return;
  if (!player.playing) player.seek(event.times.strokeEnd ?? event.times.ready ?? event.times.end);
  if (!state.broken) reveal(event.lines[0]);
}

function selectLine(line) {
  const event = state.take?.events.find(({ lines }) => lines[0] <= line && line <= lines[1]);
  if (event && event.id !== selected && !state.broken) select(event);
}

/** Edits go one at a time, so that each applies to the revision that the last one made. */
function edit(action, details = {}) {
  setStatus("busy", "Saving…");
  queue = queue.then(() => send(action, details)).catch(disconnected);
}

async function send(action, details) {
  const sent = revision;
  const response = await fetch(action, { method: "POST", body: JSON.stringify({ revision, ...details }) });
  const reply = await response.text();
  if (response.ok && revision === sent) revision = reply;
  if (response.ok && reply !== sent) return; // The new state is on its way.
  show();
  if (!response.ok) announce(`Not saved: ${reply}.`);
}

async function receive(next) {
  newest = next;
  if (next.take && next.take.motion !== state?.take?.motion) {
    // A later save may have replaced this motion; its own state follows.
    const gltf = await Stage.fetch(next.take).catch((error) => console.warn(error));
    if (!gltf || next !== newest) return;
    stage.load(next.take, gltf);
  }
  if (next.take) player.load(next.take);
  [state, revision] = [next, next.revision];
  show();
  if (state.broken && state.problems[0].line) reveal(state.problems[0].line);
}

function show() {
  const [event, count] = [selection(), state.problems.length];
  document.title = `${state.file} · BML Studio`;
  $("#file").textContent = state.file;
  $("#undo").disabled = !state.undo;
  $("#redo").disabled = !state.redo;
  if (state.broken) setStatus("broken", "The plan has an error");
  else if (count) setStatus("warned", `Saved, with ${count} warning${count > 1 ? "s" : ""}`);
  else setStatus("good", "Saved");
  announce(state.broken && state.take ? "The file has an error, so this is its last good version." : "");
  timeline.show(state.take, selected);
  handles.show(state.broken ? null : event, picked);
  inspect(state, event, picked, editSelection);
  showSource(state, event, selectLine);
}

function disconnected() {
  setStatus("broken", "Disconnected");
  announce("bml-studio has stopped. Start it again, and open the address that it prints.");
}

function onKey(event) {
  if (!state || event.target.matches("input[type=number]")) return;
  const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const step = { arrowleft: -1, arrowright: 1 }[key];
  if (command && (key === "z" || key === "y")) $(key === "y" || event.shiftKey ? "#redo" : "#undo").click();
  else if (command || event.target.matches("input, select")) return;
  else if (key === " ") player.toggle();
  else if (key === "home") player.seek(0);
  else if (step && state.take) player.seek(player.time + step / (event.shiftKey ? 1 : state.take.fps));
  else return;
  event.preventDefault();
}

function frame() {
  requestAnimationFrame(frame);
  player.tick();
  if (!stale || !state) return;
  stale = false;
  stage.draw(player.time);
  handles.place();
  timeline.point(player.time);
  $("#clock").textContent = `${player.time.toFixed(2)} / ${player.seconds.toFixed(2)} s`;
  $("#play").ariaLabel = player.playing ? "Pause" : "Play";
  Object.assign(document.body.dataset, { revision: state.revision, motion: state.take?.motion });
}

$("#play").onclick = () => player.toggle();
$("#loop").onchange = ({ target }) => (player.loop = target.checked);
$("#speed").onchange = ({ target }) => (player.speed = Number(target.value));
$("#views").onclick = ({ target }) => target.dataset.view && stage.look(target.dataset.view);
$("#undo").onclick = () => edit("undo");
$("#redo").onclick = () => edit("redo");
addEventListener("keydown", onKey);
Object.assign(new EventSource("state"), { onmessage: ({ data }) => receive(JSON.parse(data)), onerror: disconnected });
frame();
