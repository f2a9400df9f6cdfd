// What both review pages do alike: building elements, asking the server, and taking clicks and keys.

const DOUBLE_CLICK_MS = 400;
let work = Promise.resolve();

export const $ = (id) => document.getElementById(id);

export const counted = (number, one, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

// Children that are strings become text nodes, never markup.
export function element(tag, { data, ...properties }, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.dataset, data);
  node.append(...children);
  return node;
}

export function say(text, failed = false) {
  $("message").textContent = $("message").title = text;
  $("message").classList.toggle("failed", failed);
}

export function greet({ corpus, file, decisions, last }) {
  $("corpus").textContent = corpus;
  document.title = `${corpus} · crfcoref review`;
  const past = last ? `${counted(decisions, "decision")} so far. The last: ${last}. ` : "";
  say(`${past}Each decision is saved at once in ${file}.`);
}

export async function ask(name, request = {}) {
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

// Sends a change to the review as the page last saw it, and says what became of it.
export async function send(name, request, seen) {
  const answer = await ask(name, { ...request, revision: seen.revision });
  say(`${name === "undo" ? `Undone: ${seen.last}` : answer.last}. Saved in ${answer.file}.`);
  return answer;
}

// One thing at a time, so that a quickly typed key acts on what the one before it chose.
export function queue(task) {
  document.body.ariaBusy = "true";
  const done = (work = work.then(task).catch((error) => say(error.message, true)));
  done.then(() => (document.body.ariaBusy = String(done !== work)));
}

// A decision changes what is under the pointer, so the second half of a double click must not make another.
const lastClick = { time: -Infinity, x: 0, y: 0 };
export function isSecondClick({ detail, timeStamp, clientX, clientY }) {
  const near = Math.hypot(clientX - lastClick.x, clientY - lastClick.y) < 5;
  const soon = detail > 0 && timeStamp - lastClick.time < DOUBLE_CLICK_MS;
  Object.assign(lastClick, { time: timeStamp, x: clientX, y: clientY });
  return detail > 1 || (near && soon);
}

export function onClick(button, task, { repeats = false } = {}) {
  // The keys stay with the pane that had them.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => (repeats || !isSecondClick(event)) && queue(task));
  return button;
}

export const keyButton = (text, key, task) =>
  onClick(element("button", {}, element("kbd", {}, key), " ", text), task);

// Names a key as "m", "Shift+ArrowLeft" or "Control+z". A sign such as "/" is itself, however it is typed.
export function keyName({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const modifiers = [
    (ctrlKey || metaKey) && "Control",
    altKey && "Alt",
    shiftKey && /^[a-z]/i.test(key) && "Shift",
  ];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toLowerCase() : key].join("+");
}

// A reload returns to the same place.
export const remember = (place) => sessionStorage.setItem(location.hash, JSON.stringify(place));
export const recall = () => JSON.parse(sessionStorage.getItem(location.hash)) ?? {};

export function start(open, refreshIfChanged) {
  addEventListener("hashchange", () => location.reload());
  // Another program may have added documents meanwhile.
  addEventListener("focus", () => queue(refreshIfChanged));
  queue(open);
}
