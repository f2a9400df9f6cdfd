// The chain editor's commands. The server answers each with a whole view, and keeps nothing about the page.

import {
  $,
  ask,
  greet,
  isSecondClick,
  keyName,
  onClick,
  queue,
  recall,
  remember,
  say,
  send,
  start,
} from "./common.js";
import { draw, drawDocuments, propose } from "./drawing.js";
import { selectedSpan, spanOf } from "./offsets.js";

const PROMPTS = {
  move: (words) => `Move “${words}” to…`,
  merge: (words) => `Merge the chain of “${words}” with…`,
  speaker: () => "Who says this?",
};

let view = null;
// The change that waits for the user to pick a chain.
let picking = null;
// What the search box held when the last request for it was queued. The box itself may be further on.
let query = "";

const here = (place = view.place) => ({ ...place, query, picking: Boolean(picking) });

function show(answer) {
  view = answer;
  remember(view.place);
  draw(view, picking && PROMPTS[picking](view.selection.words));
  for (const button of document.querySelectorAll("[data-key]"))
    button.disabled = !applies(commands[button.dataset.key]);
}

const look = async (name, request) => show(await ask(name, { ...here(), ...request }));

async function change(name, request) {
  try {
    show(await send(name, { ...here(), ...request }, view));
  } catch (error) {
    await refresh().catch(() => {});
    throw error;
  }
}

async function refresh(place = view.place) {
  const { documents } = await ask("documents");
  const first = documents.find(({ done }) => !done) ?? documents[0];
  drawDocuments(documents);
  const isThere = documents.some(({ id }) => id === place.document);
  if (!isThere) stopPicking();
  show(await ask("view", here(isThere ? place : { document: first.id })));
}

// The focus moves at once and not in the queue, so that letters of a name are never taken for commands.
function focusOn(node) {
  $("search").value = "";
  node.focus();
}

const enterSearch = () => focusOn($("search"));
const leaveSearch = () => focusOn(document.querySelector("article"));

function stopPicking() {
  picking = null;
  query = "";
}

async function startPicking(name) {
  picking = name;
  query = "";
  await look("view");
}

function cancel() {
  stopPicking();
  return look("view");
}

async function pick(target) {
  const name = picking;
  stopPicking();
  await change(name, { target });
}

async function openDocument(at) {
  const option = $("documents").options[at];
  stopPicking();
  if (option) show(await ask("view", { document: option.value }));
}

const targetOf = ({ dataset }) => (dataset.span ? spanOf(dataset.span) : Number(dataset.chain));
const isKind =
  (...kinds) =>
  () =>
    kinds.includes(view.selection?.kind);
const inChain = () => Boolean(view.selection?.position);
const isWords = isKind("mention", "pronoun", "words");
const isMarked = isKind("mention", "pronoun", "quotation");
const applies = (command) => !picking && (command.when?.() ?? true);

// A command that `decides` acts once for a double click, or for a key that is held down.
const decision = (name, when, request) => ({ run: () => change(name, request), when, decides: true });
const withPick = (name, when) => ({ run: () => startPicking(name), when, picks: true });
const step = (unit, by) => ({ run: () => look("step", { unit, by }) });
const resize = (unit, by) => ({
  run: () => (inChain() ? change("resize", { unit, by }) : look("step", { unit, by })),
  when: isWords,
});
const runnerUp = (choice) => decision("choose", () => view.selection?.choices.length >= choice, { choice });
const neighbour = (by) => ({ run: () => openDocument($("documents").selectedIndex + by) });
const undo = decision("undo", () => Boolean(view.last));
const remove = decision("remove", () => inChain() || isKind("quotation")());

const commands = {
  n: step("doubt", 1),
  p: step("doubt", -1),
  ArrowRight: step("mark", 1),
  ArrowLeft: step("mark", -1),
  ArrowDown: step("chain", 1),
  ArrowUp: step("chain", -1),
  ".": step("word", 1),
  ",": step("word", -1),
  "Shift+PageDown": step("passage", 1),
  "Shift+PageUp": step("passage", -1),
  j: neighbour(1),
  k: neighbour(-1),
  Enter: decision("confirm", isMarked),
  0: decision("detach", isMarked),
  1: runnerUp(1),
  2: runnerUp(2),
  3: runnerUp(3),
  m: withPick("move", isWords),
  g: withPick("merge", inChain),
  q: withPick("speaker", () => Boolean(view.selection)),
  s: decision("split", inChain),
  a: decision("add", () => isWords() && !inChain()),
  Delete: remove,
  Backspace: remove,
  "Shift+ArrowRight": resize("end", 1),
  "Shift+ArrowLeft": resize("end", -1),
  "Control+Shift+ArrowRight": resize("start", 1),
  "Control+Shift+ArrowLeft": resize("start", -1),
  d: decision("done"),
  u: undo,
  "Control+z": undo,
};

const run = (command) => applies(command) && command.run();

function onKey(event) {
  const [key, target] = [keyName(event), event.target];
  if (target === $("search") || (picking && key === "Escape")) return onSearchKey(event, key);
  if (target === $("documents") || (key === "Enter" && target.tagName === "BUTTON")) return;
  const command = commands[key];
  if (command || key === "/") event.preventDefault();
  if (key === "/" || command?.picks) enterSearch();
  if (command && !(event.repeat && command.decides)) queue(() => run(command));
}

function onSearchKey(event, key) {
  const proposed = () => $("chains").querySelector(".proposed");
  const proposeOther = (sibling) => () =>
    propose(proposed()?.[sibling] ?? proposed() ?? $("chains").firstChild);
  const task = {
    Escape: cancel,
    Enter: () => {
      const entry = proposed() ?? (picking ? null : $("chains").firstChild);
      query = "";
      return takeEntry(entry);
    },
    ArrowDown: proposeOther("nextSibling"),
    ArrowUp: proposeOther("previousSibling"),
  }[key];
  if (!task || event.isComposing) return;
  event.preventDefault();
  if (key === "Enter" || key === "Escape") leaveSearch();
  queue(task);
}

function takeEntry(entry, by = 1) {
  if (!entry) return cancel().then(() => say("Nothing was found by those words.", true));
  return picking ? pick(targetOf(entry)) : look("step", { unit: "chain", by, target: targetOf(entry) });
}

function onTextClick(event) {
  const dragged = selectedSpan($("text"), view.passage[0]);
  const isDrag = dragged && dragged[0] < dragged[1];
  const { span, quotation, choice } =
    (!isDrag && event.target.closest("[data-span], [data-sign]")?.dataset) || {};
  const target = span ? spanOf(span) : dragged;
  if (!isDrag && isSecondClick(event)) return;
  if (picking) leaveSearch();
  queue(() => {
    if (choice) return run(commands[choice]);
    if (quotation) return picking || look("view", { span: spanOf(quotation), quotation: true });
    if (target) return picking ? pick(target) : look("select", { target });
  });
}

for (const button of document.querySelectorAll("[data-key]")) {
  const command = commands[button.dataset.key];
  onClick(button, () => run(command), { repeats: !command.decides && !command.picks });
  if (command.picks) button.addEventListener("click", enterSearch);
}
onClick($("cancel"), cancel).addEventListener("click", leaveSearch);
$("text").addEventListener("click", onTextClick);
$("chains").addEventListener("mousedown", (event) => event.preventDefault());
$("chains").addEventListener("click", (event) => {
  const entry = event.target.closest("button");
  if (!entry || (picking && isSecondClick(event))) return;
  if (picking) leaveSearch();
  queue(() => takeEntry(entry, event.shiftKey ? -1 : 1));
});
$("search").addEventListener("input", ({ target: { value } }) =>
  queue(() => {
    query = value;
    return look("view");
  }),
);
$("documents").addEventListener("change", ({ target: { selectedIndex } }) => {
  leaveSearch();
  queue(() => openDocument(selectedIndex));
});
document.addEventListener("keydown", onKey);

start(
  async () => {
    await refresh(recall());
    greet(view);
    leaveSearch();
  },
  async () => (await ask("documents")).revision === view.revision || refresh(),
);
