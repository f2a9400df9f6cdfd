// The corpus reaches this page only as text nodes and attribute values, never as markup.

import { $, ask, counted, element, greet, keyButton, keyName, onClick } from "./common.js";
import { queue, recall, remember, send, start } from "./common.js";
import { Pane } from "./pane.js";

let status = {};

const settling = () => $("view").value === "differences";
const badge = (type) => element("span", { data: { type } }, type);
const side = (...children) => element("span", { className: "side" }, ...children);

const names = new Pane($("names"), {
  async fetch(range) {
    const request = { query: $("search").value, order: $("view").value, ...range };
    const part = await ask(settling() ? "differences" : "names", request);
    $("names-note").textContent = settling()
      ? `${counted(part.total, "difference")}, ${status.open} open · alpha ${status.alpha.toFixed(3)}`
      : counted(part.total, "entity", "entities");
    return part;
  },
  draw: (row) => [
    element("b", {}, row.settled ? "✓ " : "", row.name),
    side(badge(row.type), element("span", {}, row.size.toLocaleString("en"))),
    element("small", {}, row.aliases.join(" · ")),
  ],
  onChoose: (options) => chain.load(options),
  onMark: showMarks,
});

const chain = new Pane($("chain"), {
  async fetch(range) {
    const id = names.row?.id;
    const [question, request] = settling() ? ["difference", { case: id }] : ["chain", { entity: id }];
    const nothing = { name: "Nothing found", total: 0, start: 0, rows: [] };
    const part = id ? await ask(question, { ...request, ...range }) : nothing;
    const legend = settling() ? `chains by ${status.reviewers.join(", ")}, and now` : (id ?? "");
    $("chain-title").textContent = part.name;
    $("chain-note").textContent = `${counted(part.total, "reference")} · ${legend}`;
    $("choices").hidden = !(settling() && id);
    return part;
  },
  draw(row) {
    const [before, mention, after] = row.snippet;
    const numbers = row.chains?.map((number) => element("span", { data: { group: number % 5 } }, number));
    return [
      element("span", {}, element("b", {}, row.name), ` · ${row.document}`),
      side(...(numbers ?? [badge(row.type)])),
      element("small", {}, `…${before}`, element("b", {}, mention), `${after}…`),
    ];
  },
  onChoose: showDocument,
  onMark: showMarks,
});

async function showDocument() {
  const id = chain.row?.id;
  remember({ query: $("search").value, view: $("view").value, name: names.row?.id, reference: id });
  const shown = id === undefined ? { id: "", pieces: [], cut: [] } : await ask("document", { reference: id });
  const nodes = shown.pieces.map(({ text, ...data }) =>
    data.type
      ? element("mark", { data, title: data.type, className: data.id === id ? "current" : "" }, text)
      : text,
  );
  $("document-title").textContent = shown.id;
  $("document").replaceChildren(shown.cut[0] ? "[…] " : "", ...nodes, shown.cut[1] ? " […]" : "");
  $("document").querySelector('[data-quoted="true"]')?.scrollIntoView({ block: "center" });
}

function showMarks() {
  const marked = [...names.marks.values(), ...chain.marks.values()];
  $("marked").textContent = marked.length
    ? `${marked.length} marked: ${[...new Set(marked)].join(", ")}`
    : "";
  $("clear").disabled = $("merge").disabled = !marked.length;
  names.showMarks();
  chain.showMarks();
}

function clearMarks() {
  names.marks.clear();
  chain.marks.clear();
  showMarks();
}

async function refresh(options = { keep: true }) {
  const { reopenings } = status;
  status = await ask("status");
  // A corpus that was read again may number its references anew.
  if (status.reopenings !== reopenings) clearMarks();
  $("undo").disabled = !status.last;
  $("undo").title = status.last ?? "";
  await names.load(options);
}

async function change(name, request) {
  try {
    await send(name, request, status);
    clearMarks();
  } finally {
    await refresh();
  }
}

const undo = () => change("undo");

// Among the differences, the left list holds no entities, so the chosen reference tells which is meant.
function merge() {
  const into = settling() ? chain.row?.entity : names.row?.id;
  return (
    into && change("merge", { entities: [...names.marks.keys()], references: [...chain.marks.keys()], into })
  );
}

function split() {
  const references = chain.marks.size ? [...chain.marks.keys()] : chain.row && [chain.row.id];
  return references && change("split", { references });
}

async function settle(reviewer) {
  if (!settling() || !names.row) return;
  await change("settle", { case: names.row.id, reviewer });
  await names.choose(names.at + 1);
}

function follow({ entity, id }) {
  $("search").value = "";
  if (settling()) $("view").value = "size";
  return names.load({ id: entity, next: { id: Number(id) } });
}

const panes = [$("names"), $("chain"), $("document")];
const focusPane = (by) => panes[Math.min(Math.max(panes.indexOf(document.activeElement) + by, 0), 2)].focus();
const focusKeys = {
  "/": () => $("search").select(),
  ArrowLeft: () => focusPane(-1),
  ArrowRight: () => focusPane(1),
};
const decisionKeys = { m: merge, s: split, u: undo, "Control+z": undo, 0: () => settle(null) };

function onKey(event) {
  const [key, target] = [keyName(event), event.target];
  if (target === $("search")) {
    if (event.isComposing || !["Enter", "Escape", "ArrowDown"].includes(key)) return;
    event.preventDefault();
    return $("names").focus();
  }
  if (target === $("view")) return;
  const pane = target === $("chain") ? chain : names;
  const move = (by) => () => pane.choose(pane.at + by);
  const inList = target === document.body || target === pane.list;
  const listKeys = {
    ArrowDown: move(1),
    ArrowUp: move(-1),
    PageDown: move(10),
    PageUp: move(-10),
    " ": () => pane.mark(),
  };
  const task = { j: move(1), k: move(-1), Escape: clearMarks, ...decisionKeys, ...(inList ? listKeys : {}) }[
    key
  ];
  if (task || key in focusKeys) event.preventDefault();
  focusKeys[key]?.();
  if (task && !(event.repeat && key in decisionKeys)) queue(task);
}

function offerReviewers() {
  $("view").append(element("option", { value: "differences", selected: true }, "Differences"));
  status.reviewers.forEach((name, at) => {
    decisionKeys[at + 1] = () => settle(at);
    $("choices").append(keyButton(`Take ${name}`, at + 1, decisionKeys[at + 1]));
  });
  $("choices").append(keyButton("Keep as it is now", 0, decisionKeys[0]));
}

async function open() {
  const { query = "", view, name, reference } = recall();
  status = await ask("status");
  greet(status);
  if (status.reviewers.length) offerReviewers();
  $("search").value = query;
  if (view) $("view").value = view;
  await refresh({ id: name, next: { id: reference } });
  showMarks();
  $("names").focus();
}

for (const [id, task] of Object.entries({ merge, split, undo, clear: clearMarks })) onClick($(id), task);
$("search").addEventListener("input", () => queue(() => names.load()));
$("view").addEventListener("change", () => queue(() => refresh({})));
$("document").addEventListener(
  "click",
  ({ target }) => target.dataset.entity && queue(() => follow(target.dataset)),
);
document.addEventListener("keydown", onKey);
start(open, async () => (await ask("status")).revision === status.revision || refresh());
