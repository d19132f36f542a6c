// Ties the parts together. The server sends the whole state after every change to the file, whoever made it.

import { Connection, get } from "./connection.js";
import { $, addressOf } from "./dom.js";
import { Gallery } from "./gallery.js";
import { Handles } from "./handles.js";
import { Inspector } from "./inspector.js";
import { OutputPanel } from "./output.js";
import { PicturePanel } from "./picture.js";
import { Player } from "./player.js";
import { reveal, showProblems, showSource } from "./source.js";
import { Timeline } from "./timeline.js";
import { View, speechAt } from "./view.js";
import { Words } from "./words.js";

let state, selected, picked, tab, word;
/** A behaviour that an edit has made, which is selected as soon as it plays. */
let awaited = null;
let stale = false;
/** What the page is waiting for, besides edits. */
const tasks = [];
const isDrawn = () => view.drawn?.split("-")[0] === String(state.take?.number);
const selection = () => state.take?.events.find(({ id }) => id === selected);

const player = new Player(redraw);
const view = openView();
const handles = new Handles(view, {
  onPick: (address) => ((picked = address), openTab("inspector")),
  onMove: (revision, details) => edit("point", details, revision),
});
const timeline = new Timeline({
  onSeek: (time) => player.seek(time),
  onSelect: (event) => select(event, "inspector"),
  onMove: (revision, { id }, to) => {
    [selected, picked] = [id, null];
    return edit("word", { id, ...addressOf(to) }, revision);
  },
  onEdge: (revision, details) => edit("edge", details, revision),
});
const inspector = new Inspector(edit);
const picture = new PicturePanel({ edit, busy });
const words = new Words({ edit, firstPicture: () => picture.first, onChange: showStatus });
const gallery = new Gallery({ edit, handles, revision: () => state.take.revision });
const output = new OutputPanel({ edit, busy });
const choices = await get("choices");
const connection = new Connection({ onState: receive, onChange: () => (showStatus(), redraw()) });

function openView() {
  try {
    return new View($("canvas"), { onChange: redraw, onError: (error) => connection.connected && notify(error.message) });
  } catch (error) {
    notify("The studio needs WebGL. Switch on graphics acceleration in the browser's settings.");
    throw error;
  }
}

/** A notice stays until it is dismissed, or the user begins another edit. */
function notify(text) {
  $("#notice span").textContent = text;
  $("#notice").hidden = !text;
}

/** Resolves to the server's answer, or to nothing if the edit was not made. */
async function edit(action, details = {}, revision = state.take?.revision) {
  if (!connection.pending.length) notify("");
  try {
    const answer = await connection.edit(revision, action, details);
    if (answer.notices?.length) notify(answer.notices.join("\n"));
    if (action === "remove-point") picked = null;
    if (action === "add-point") picked = { hand: details.hand, stroke: details.stroke, point: details.point + 1 };
    if (answer.selected) awaited = answer;
    show();
    return answer;
  } catch (error) {
    notify(`Not saved: ${error.message}.`);
    show();
  }
}

async function busy(text, promise) {
  tasks.push(text);
  showStatus();
  const result = await promise.catch((error) => notify(error.message));
  tasks.splice(tasks.indexOf(text), 1);
  redraw();
  return result;
}

function select(event, inTab = tab) {
  [selected, picked] = [event?.id, null];
  openTab(inTab);
  if (!event) return;
  const { start, stroke, strokeEnd, ready, attackPeak, end } = event.times;
  player.preview(start, (event.beat ? stroke : strokeEnd) ?? ready ?? attackPeak ?? end);
}

function selectLine(line) {
  const event = state.take?.events.find(({ lines }) => lines[0] <= line && line <= lines[1]);
  if (event && !state.broken) select(event);
}

function openTab(name) {
  const opened = name !== tab;
  document.body.dataset.panel = tab = name;
  for (const button of $("#tabs").children) {
    button.ariaSelected = button.dataset.tab === name;
    $(`#${button.dataset.tab}`).hidden = button.dataset.tab !== name;
  }
  if (!state) return;
  show();
  if (opened && name === "source") reveal((state.broken ? state.problems[0].line : selection()?.lines[0]) ?? 1);
}

function receive(next) {
  const before = state;
  state = next;
  if (before && next.notice && next.notice.revision !== before.notice?.revision) notify(next.notice.text);
  if (next.take) player.load(next.take);
  view.show(next);
  const screens = (each) => String(each?.take?.speeches.map(({ screen }) => screen));
  if (screens(next) !== screens(before)) view.reframe();
  const line = next.broken && !next.updating && next.problems[0].line;
  if (line) (openTab("source"), reveal(line));
  else show();
}

function show() {
  if (awaited && state.take?.revision >= awaited.revision) {
    const event = state.take.events.find(({ id }) => id === awaited.selected);
    awaited = null;
    if (event) return select(event, "inspector");
  }
  const event = selection();
  document.title = `${state.file} · BML Studio`;
  $("#file").textContent = state.file;
  timeline.show(state.take, selected);
  if (!connection.pending.length && !state.updating) handles.show(state.broken ? null : event, picked, state.take?.revision);
  const goToLine = (line) => (openTab("source"), selectLine(line), reveal(line));
  showProblems(state, goToLine, (id) => edit("delete", { id }));
  words.show(state);
  output.show(state);
  if (tab === "inspector") inspector.show(state, event, picked, choices.shapes);
  if (tab === "source") showSource(state, event, selectLine);
  showAtWord();
  showStatus();
  redraw();
}

/** The panels that depend on where the playhead is. */
function showAtWord() {
  if (!state.take) return;
  word = wordAt(player.time);
  const speech = state.take.speeches.find(({ id }) => id === word?.speech) ?? speechAt(state.take, player.time);
  picture.show(state, speech, word);
  if (tab === "gallery") gallery.show(state, word, choices.lexemes);
}

const wordAt = (time) => state.take.words.findLast(({ start }) => start <= time + 0.001) ?? state.take.words[0];

/** It is worked out afresh each time, so it never says more than is known. */
function status() {
  const count = state?.problems.length;
  if (connection.connected === false) return ["broken", "Disconnected"];
  if (!state?.take && (!state || state.updating)) return ["busy", "Loading the voice and the solver…"];
  if (connection.pending.some((action) => ["plan", "correct"].includes(action))) return ["busy", "Planning…"];
  if (connection.pending.length) return ["busy", "Saving…"];
  if (tasks.length) return ["busy", tasks[0]];
  if (words.unsaved) return ["warned", "The typed words are not saved yet"];
  if (state.updating || state.revision < connection.revision) return ["busy", "Updating…"];
  if (state.broken) return ["broken", "The plan has an error"];
  if (!isDrawn()) return ["busy", "Updating…"];
  if (state.new) return ["good", "A new plan"];
  if (count) return ["warned", `Saved, with ${count} warning${count > 1 ? "s" : ""}`];
  return ["good", "Saved"];
}

function showStatus() {
  const [[kind, text], offline] = [status(), connection.connected === false];
  document.body.dataset.status = kind;
  if ($("#status").textContent !== text) $("#status").textContent = text;
  $("#undo").disabled = offline || !state?.undo;
  $("#redo").disabled = offline || !state?.redo;
  const outdated = state?.broken && state.take && "The file has an error, so this is its last good version.";
  const alert = offline ? "bml-studio has stopped. Start it again, and open the address that it prints." : outdated;
  if (($("#alert").hidden = !alert) === false) $("#alert").textContent = alert;
}

/** The keys drive the player wherever the focus is, except in what is being typed. */
function onKey(event) {
  if (!state) return;
  const [key, command, { target }] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey, event];
  const step = { arrowleft: -1, arrowright: 1 }[key];
  const typesText = target.matches("textarea, input[type=text]");
  if (command && (key === "z" || key === "y") && !(typesText && (words.unsaved || target.matches("input")))) {
    target.blur?.();
    if (key === "y" || event.shiftKey) edit("redo", {}, state.revision);
    else edit("undo", {}, state.revision);
  } else if (typesText || target.matches("input[type=number]")) return;
  else if (command && key === "d" && selection()) edit("copy", { id: selected });
  else if (command || event.altKey) return;
  else if (key === " ") player.toggle();
  else if (key === "home") player.seek(0);
  else if (step) player.step(step, event.shiftKey);
  else if (key === "escape") (handles.takePencil(), select(null));
  else if (["delete", "backspace"].includes(key) && selection()) edit("delete", { id: selected });
  else return;
  event.preventDefault();
}

function onDrop(event) {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  const isAvatar = /\.(vrm|glb)$/i.test(file.name);
  openTab(isAvatar ? "output" : "picture");
  (isAvatar ? output : picture).open(file);
}

/** Nothing is drawn while nothing changes. */
function redraw() {
  if (!stale) requestAnimationFrame(frame);
  stale = true;
}

function frame() {
  stale = false;
  if (!state) return;
  player.tick();
  handles.place();
  view.draw(player.time, player.playing);
  handles.place();
  if (isDrawn()) player.loadSound(state.take); // After the motion, since a long plan's sound is large.
  timeline.point(player.time);
  if (state.take && wordAt(player.time) !== word) showAtWord();
  $("#clock").textContent = `${player.time.toFixed(2)} / ${player.seconds.toFixed(2)} s`;
  $("#play").ariaLabel = player.playing ? "Pause" : "Play";
  showStatus();
  if (view.drawn) document.body.dataset.motion = view.drawn;
  if (document.body.dataset.status !== "busy") document.body.dataset.revision = state.revision;
}

$("#play").onclick = () => player.toggle();
$("#loop").onchange = ({ target }) => (player.loop = target.checked);
$("#speed").onchange = ({ target }) => (player.speed = Number(target.value));
$("#views").onclick = ({ target }) => target.dataset.view && view.look(target.dataset.view);
$("#tabs").onclick = ({ target }) => target.dataset.tab && openTab(target.dataset.tab);
$("#notice button").onclick = () => notify("");
$("#undo").onclick = () => edit("undo", {}, state.revision);
$("#redo").onclick = () => edit("redo", {}, state.revision);
addEventListener("keydown", onKey);
addEventListener("keyup", (event) => event.key === " " && event.target.matches("button, [type=checkbox]") && event.preventDefault());
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", onDrop);
addEventListener("beforeunload", (event) => (words.unsaved || connection.pending.length) && event.preventDefault());
output.offer(choices);
openTab("words");
