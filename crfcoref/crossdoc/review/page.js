// The corpus reaches the page only as text nodes and attribute values, never as markup.

const $ = (id) => document.getElementById(id);
const marks = { entities: new Map(), references: new Map() };
let status = {};
let work = Promise.resolve();

function element(tag, properties, ...children) {
  const { data, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.dataset, data);
  node.append(...children);
  return node;
}

const counted = (number, one, many = `${one}s`) => `${number.toLocaleString()} ${number === 1 ? one : many}`;
const settling = () => $("view").value === "differences";

function say(text, failed = false) {
  $("message").textContent = text;
  $("message").classList.toggle("failed", failed);
}

async function ask(name, request = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "X-Review-Key": location.hash.slice(1) },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("The server does not answer, so nothing more is saved. Start crfcoref review again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// One thing at a time, so that a quickly typed key acts on what the one before it chose.
function queue(task) {
  document.body.ariaBusy = "true";
  const done = (work = work.then(task).catch((error) => say(error.message, true)));
  done.then(() => (document.body.ariaBusy = String(done !== work)));
}

class Pane {
  rows = [];
  total = 0;
  at = -1;

  constructor(list, { marked, fetch, draw, chosen }) {
    Object.assign(this, { list, marked, fetch, draw, chosen });
    list.addEventListener("click", ({ target }) => {
      const at = [...list.children].indexOf(target.closest("li"));
      if (at < 0) return;
      list.focus();
      queue(() => (target.type === "checkbox" ? this.mark(at) : this.choose(at)));
    });
    list.addEventListener("scroll", () => queue(() => this.nearEnd() && this.more()));
  }

  get row() {
    return this.rows[this.at];
  }

  nearEnd() {
    return this.list.scrollTop + 2 * this.list.clientHeight > this.list.scrollHeight;
  }

  // Keeps the place in the list if `keep` is set, and stays on the same row if that is still there.
  async load({ keep = false, id = keep ? this.row?.id : undefined } = {}) {
    const page = await this.fetch({ count: keep ? this.rows.length : 0 });
    const found = page.rows.findIndex((row) => row.id === id);
    this.rows = [];
    this.list.replaceChildren();
    this.add(page);
    await this.choose(found >= 0 ? found : keep ? this.at : 0, keep);
  }

  async more() {
    if (this.rows.length < this.total) this.add(await this.fetch({ start: this.rows.length }));
  }

  add(page) {
    this.total = page.total;
    for (const row of page.rows) {
      const checked = this.marked.has(row.id);
      const box = element("input", { type: "checkbox", tabIndex: -1, checked, ariaLabel: `Mark ${row.name}` });
      const id = `${this.list.id}-${this.rows.length}`;
      const className = row.settled ? "settled" : "";
      this.list.append(element("li", { id, className, role: "option" }, "settled" in row ? element("span", {}) : box, ...this.draw(row)));
      this.rows.push(row);
    }
  }

  async choose(at, keep = false) {
    if (at >= this.rows.length - 1) await this.more();
    this.list.children[this.at]?.removeAttribute("aria-selected");
    this.at = Math.min(Math.max(at, 0), this.rows.length - 1);
    const item = this.list.children[this.at];
    item?.setAttribute("aria-selected", "true");
    item?.scrollIntoView({ block: "nearest" });
    this.list.setAttribute("aria-activedescendant", item?.id ?? "");
    await this.chosen(keep);
  }

  mark(at = this.at) {
    const row = this.rows[at];
    if (!row || "settled" in row) return;
    if (!this.marked.delete(row.id)) this.marked.set(row.id, row.name);
    showMarks();
  }
}

const badge = (type) => element("span", { data: { type } }, type);
const side = (...children) => element("span", { className: "side" }, ...children);

const names = new Pane($("names"), {
  marked: marks.entities,
  async fetch(range) {
    const request = { query: $("search").value, order: $("view").value, ...range };
    const page = await ask(settling() ? "differences" : "names", request);
    $("names-note").textContent = settling()
      ? `${counted(page.total, "difference")}, ${status.open} open · alpha ${status.alpha.toFixed(3)}`
      : counted(page.total, "entity", "entities");
    return page;
  },
  draw: (row) => [
    element("b", {}, row.settled ? "✓ " : "", row.name),
    side(badge(row.type), element("span", {}, row.size.toLocaleString())),
    element("small", {}, row.aliases.join(" · ")),
  ],
  chosen: (keep) => chain.load({ keep }),
});

const chain = new Pane($("chain"), {
  marked: marks.references,
  async fetch(range) {
    const id = names.row?.id;
    let page = { name: "Nothing found", total: 0, rows: [] };
    if (id) page = await (settling() ? ask("difference", { case: id, ...range }) : ask("chain", { entity: id, ...range }));
    const legend = settling() ? `· chains by ${status.reviewers.join(", ")}, and now` : `· ${id ?? ""}`;
    $("chain-title").textContent = page.name;
    $("chain-note").textContent = `${counted(page.total, "reference")} ${legend}`;
    $("choices").hidden = !(settling() && id);
    return page;
  },
  draw(row) {
    const [before, mention, after] = row.snippet;
    const numbers = row.chains?.map((number) => element("span", { data: { chain: number % 5 } }, number));
    return [
      element("span", {}, element("b", {}, row.name), ` · ${row.document}`),
      side(...(numbers ?? [badge(row.type)])),
      element("small", {}, `…${before}`, element("b", {}, mention), `${after}…`),
    ];
  },
  chosen: showDocument,
});

async function showDocument() {
  const id = chain.row?.id;
  const shown = id === undefined ? { id: "", pieces: [], cut: [] } : await ask("document", { reference: id });
  const nodes = shown.pieces.map(({ text, ...data }) =>
    data.type ? element("mark", { data, title: data.type, className: data.id === id ? "current" : "" }, text) : text,
  );
  $("document-title").textContent = shown.id;
  $("document").replaceChildren(shown.cut[0] ? "[…] " : "", ...nodes, shown.cut[1] ? " […]" : "");
  $("document").querySelector(".current")?.scrollIntoView({ block: "center" });
}

function showMarks() {
  const marked = [...marks.entities.values(), ...marks.references.values()];
  $("marked").textContent = marked.length ? `${marked.length} marked: ${[...new Set(marked)].join(", ")}` : "";
  $("clear").disabled = !marked.length;
  $("merge").disabled = !marked.length || settling();
  for (const pane of [names, chain]) {
    pane.list.querySelectorAll("input").forEach((box, at) => (box.checked = pane.marked.has(pane.rows[at].id)));
  }
}

function clearMarks() {
  marks.entities.clear();
  marks.references.clear();
  showMarks();
}

async function refresh(options) {
  status = await ask("status");
  $("undo").disabled = !status.last;
  $("undo").title = status.last ?? "";
  await names.load(options);
  showMarks();
}

async function change(name, request) {
  try {
    const undone = status.last;
    const { last, file } = await ask(name, { revision: status.revision, ...request });
    say(`${name === "undo" ? `Undone: ${undone}` : last}. Saved in ${file}.`);
    clearMarks();
  } finally {
    await refresh({ keep: true });
  }
}

const marked = () => ({ entities: [...marks.entities.keys()], references: [...marks.references.keys()] });
const merge = () => names.row && !settling() && change("merge", { ...marked(), into: names.row.id });
const undo = () => change("undo");

function split() {
  const { references } = marked();
  return chain.row && change("split", { references: references.length ? references : [chain.row.id] });
}

async function settle(reviewer) {
  if (!settling() || !names.row) return;
  await change("settle", { case: names.row.id, reviewer });
  await names.choose(names.at + 1);
}

async function follow({ entity, id }) {
  $("search").value = entity;
  if (settling()) $("view").value = "size";
  await names.load({ id: entity });
  await chain.load({ id: Number(id) });
}

const panes = [$("names"), $("chain"), $("document")];
const step = (by) => panes[Math.min(Math.max(panes.indexOf(document.activeElement) + by, 0), 2)].focus();

function onKey(event) {
  const { key, target } = event;
  if (target === $("search")) {
    if (event.isComposing || !["Enter", "Escape", "ArrowDown"].includes(key)) return;
    event.preventDefault();
    return $("names").focus();
  }
  const command = event.ctrlKey || event.metaKey;
  if (target === $("view") || event.altKey || (command && (key !== "z" || event.shiftKey))) return;
  const pane = target === $("chain") ? chain : names;
  const move = (by) => () => pane.choose(pane.at + by);
  const inList = target === document.body || target === pane.list;
  const moves = { ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(10), PageUp: move(-10), " ": () => pane.mark() };
  const tasks = { j: move(1), k: move(-1), m: merge, s: split, u: undo, Escape: clearMarks, 0: () => settle(null) };
  status.reviewers?.forEach((_, at) => (tasks[at + 1] = () => settle(at)));
  const focus = { "/": () => $("search").select(), ArrowLeft: () => step(-1), ArrowRight: () => step(1) }[key];
  const task = command ? undo : ((inList && moves[key]) || tasks[key] || tasks[key.toLowerCase()]);
  if (focus || task) event.preventDefault();
  if (focus) focus();
  else if (task) queue(task);
}

async function start() {
  status = await ask("status");
  $("corpus").textContent = status.corpus;
  document.title = `${status.corpus} · crfcoref review`;
  if (status.reviewers.length) {
    $("view").append(element("option", { value: "differences", selected: true }, "Differences"));
    const choice = (text, key, reviewer) =>
      element("button", { onclick: () => queue(() => settle(reviewer)) }, `${text} `, element("kbd", {}, key));
    const choices = status.reviewers.map((name, at) => choice(`Take ${name}`, at + 1, at));
    $("choices").append(...choices, choice("Keep as it is now", 0, null));
  }
  say(`${counted(status.decisions, "decision")} so far. Each is saved at once in ${status.file}.`);
  await refresh();
  $("names").focus();
}

for (const [id, task] of Object.entries({ merge, split, undo, clear: clearMarks })) {
  $(id).addEventListener("click", () => queue(task));
}
$("search").addEventListener("input", () => queue(() => names.load()));
$("view").addEventListener("change", () => queue(refresh));
$("document").addEventListener("click", ({ target }) => target.dataset.entity && queue(() => follow(target.dataset)));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", () => location.reload());
queue(start);
