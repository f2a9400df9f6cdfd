// Puts a view on the page. Its text and its list come as markup, in which the viewer has escaped the corpus.

import { $, element } from "./common.js";

const NONE = { pronoun: "No antecedent", quotation: "No speaker" };
const article = document.querySelector("article");
let passageShown = "";
let chainsShown = "";

const titleOf = ({ id, done }) => `${done ? "✓ " : ""}${id}`;

export function drawDocuments(documents) {
  const option = ({ id, done }) => element("option", { value: id, data: { done } }, titleOf({ id, done }));
  $("documents").replaceChildren();
  for (const item of documents) $("documents").append(option(item));
}

export function draw(view, prompt) {
  document.body.classList.toggle("picking", Boolean(prompt));
  $("search").placeholder = prompt ? "Or type its words, then Enter" : "Search chains  /";
  drawProgress(view);
  drawText(view);
  drawSelection(view.selection, prompt);
  drawChains(view, prompt);
}

function drawProgress({ place, done, unchecked, last }) {
  $("documents").value = place.document;
  const [option] = $("documents").selectedOptions;
  Object.assign(option, { textContent: titleOf({ id: place.document, done }) }).dataset.done = done;
  const finished = $("documents").querySelectorAll('[data-done="true"]').length;
  $("progress").textContent =
    `${unchecked.toLocaleString("en")} unchecked · ${finished} of ${$("documents").length} done`;
  $("done").ariaChecked = done;
  $("undo").title = last ?? "";
}

function drawText({ place, passage, length, language, text }) {
  const isNew = passageShown !== (passageShown = `${place.document} ${passage}`);
  $("text").lang = language;
  $("text").innerHTML = text;
  $("earlier").hidden = passage[0] === 0;
  $("later").hidden = passage[1] === length;
  const chosen = $("text").querySelector(".cc-chosen");
  if (!chosen && isNew) article.scrollTop = passage[0] && (article.scrollHeight - article.clientHeight) / 2;
  if (!chosen) return;
  const [box, frame] = [chosen.getBoundingClientRect(), article.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom || isNew) chosen.scrollIntoView({ block: "center" });
}

function drawSelection(selection, prompt) {
  const { kind, words, answer, sureness, chain, position, choices = [] } = selection ?? {};
  const facts = [sureness, position && `mention ${position} in chain ${chain}`];
  $("question").textContent =
    prompt ?? (selection ? `${words} → ${answer}` : "Click a mention, or drag over words");
  $("facts").textContent = prompt
    ? "Click a chain or mention, or drag over words"
    : facts.filter(Boolean).join(" · ");
  $("none").textContent = NONE[kind] ?? "Own chain";
  for (const key of [1, 2, 3]) {
    const button = $("answers").querySelector(`[data-key="${key}"]`);
    button.title = button.lastChild.textContent = choices[key - 1] ?? "—";
  }
}

function drawChains({ chains, occurrences, selection }, prompt) {
  const shown = JSON.stringify([chains, occurrences]);
  if (shown !== chainsShown) {
    const asMention = ({ span, words }) =>
      element("button", { data: { span: span.join("-") } }, `“${words}”, as a new mention`);
    $("chains").innerHTML = chains;
    $("chains").append(...occurrences.map(asMention));
    chainsShown = shown;
  }
  for (const button of $("chains").children)
    button.classList.toggle("cc-lit", button.dataset.chain === String(selection?.chain));
  propose(prompt && $("chains").querySelector(":scope > :not(.cc-lit)"));
}

// Shows the entry of the list that Enter would choose.
export function propose(entry) {
  $("chains").querySelector(".proposed")?.classList.remove("proposed");
  entry?.classList.add("proposed");
  entry?.scrollIntoView({ block: "nearest" });
}
