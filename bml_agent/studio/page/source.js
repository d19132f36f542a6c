// The plan's text, and what is wrong with it.

import { $, element } from "./dom.js";

const TOKENS = /(<!--.*?(?:-->|$)|<\/?[\w:.-]+|\/?>|"[^"]*")/;
const KINDS = [
  [/^<!--/, "comment"],
  [/^"/, "value"],
  [/^<|>$/, "tag"],
];
let shown = [];

export function showSource({ source, problems, broken, updating }, event, onLine) {
  const [list, lines] = [$("#source ol"), source.trimEnd().split(/\r?\n/)];
  const [first, last] = (!broken && !updating && event?.lines) || [0, 0];
  const faulty = new Set(problems.map(({ line }) => line));
  updateRows(list, lines).forEach((node, index) => {
    node.classList.toggle("selected", first <= index + 1 && index + 1 <= last);
    node.classList.toggle("faulty", faulty.has(index + 1));
    node.onclick = () => getSelection().isCollapsed && onLine(index + 1);
  });
}

/** A behaviour that does not play has no bar, so it is deleted from its warning. */
export function showProblems({ problems, broken, take }, onLine, onDelete) {
  $("#problems").hidden = !problems.length;
  $("#problems h2").textContent = broken ? "Error" : "Warnings";
  const rows = problems.map((problem) => {
    const dropped = !broken && take.dropped.find(({ lines }) => lines[0] <= problem.line && problem.line <= lines[1]);
    const remove = dropped && element("button", { className: "remove", onclick: () => onDelete(dropped.id) }, "Delete");
    return element("p", {}, warning(problem, onLine), remove);
  });
  $("#problems div").replaceChildren(...rows);
}

export function reveal(line) {
  const list = $("#source ol");
  list.scrollTop = list.children[Math.max(0, line - 3)]?.offsetTop ?? list.scrollHeight;
}

/** Lines that have not changed are left in place, which spares the browser laying them out again. */
function updateRows(list, lines) {
  const common = Math.min(lines.length, shown.length);
  let [head, tail] = [0, 0];
  while (head < common && lines[head] === shown[head]) head++;
  while (head + tail < common && lines.at(-1 - tail) === shown.at(-1 - tail)) tail++;
  for (const node of [...list.children].slice(head, shown.length - tail)) node.remove();
  const added = new DocumentFragment();
  for (const line of lines.slice(head, lines.length - tail)) added.append(row(line));
  list.insertBefore(added, list.children[head] ?? null);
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
  const onclick = () => line && onLine(line);
  return element("button", { onclick }, line && element("b", {}, `Line ${line}`), element("span", {}, message));
}
