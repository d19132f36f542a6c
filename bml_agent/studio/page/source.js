// The plan's text, and what is wrong with it.

import { $, element } from "./dom.js";

const TOKENS = /(<!--.*?(?:-->|$)|<\/?[\w:.-]+|\/?>|"[^"]*")/;
const KINDS = [
  [/^<!--/, "comment"],
  [/^"/, "value"],
  [/^<|>$/, "tag"],
];
let shown = [];

export function showSource({ source, problems, broken }, event, onLine) {
  const [list, lines] = [$("#source ol"), source.trimEnd().split(/\r?\n/)];
  const rows = updateRows(list, lines);
  const [first, last] = (!broken && event?.lines) || [0, 0];
  const faulty = new Set(problems.map(({ line }) => line));
  rows.forEach((node, index) => {
    node.classList.toggle("selected", first <= index + 1 && index + 1 <= last);
    node.classList.toggle("faulty", faulty.has(index + 1));
    node.onclick = () => getSelection().isCollapsed && onLine(index + 1);
  });

  $("#problems").hidden = !problems.length;
  $("#problems h2").textContent = broken ? "Error" : "Warnings";
  $("#problems div").replaceChildren(...problems.map((problem) => warning(problem, onLine)));
}

export function reveal(line) {
  const list = $("#source ol");
  list.scrollTop = list.children[Math.max(0, line - 3)]?.offsetTop ?? list.scrollHeight;
}

/** Lines that have not changed are left in place, which spares the browser laying them out again. */
function updateRows(list, lines) {
  lines.forEach((line, index) => {
    if (index >= shown.length) list.append(row(line));
    else if (line !== shown[index]) list.children[index].replaceWith(row(line));
  });
  while (list.children.length > lines.length) list.lastChild.remove();
  shown = lines;
  return [...list.children];
}

function row(line) {
  const spans = line.split(TOKENS).map((text) => {
    const [, className] = KINDS.find(([pattern]) => pattern.test(text)) ?? [];
    return className ? element("span", { className }, text) : text;
  });
  return element("li", {}, ...spans);
}

function warning({ line, message }, onLine) {
  const onclick = () => line && (onLine(line), reveal(line));
  return element("button", { onclick }, line && element("b", {}, `Line ${line}`), element("span", {}, message));
}
