(() => {
  // A notebook runs this once for each document that it shows.
  if (window.crfcorefListens) return;
  window.crfcorefListens = true;

  let shown = null;
  let held = null;
  let marks = [];

  const itemAt = (node) => node.closest?.(".crfcoref :is([data-chain], [data-tip])") ?? null;
  const cardOf = (item) => item.closest(".crfcoref").querySelector(".cc-card");
  const find = (item, selector) => [...item.closest("article").querySelectorAll(selector)];

  function mark(item, selector, name) {
    for (const element of find(item, selector)) {
      element.classList.add(name);
      marks.push([element, name]);
    }
  }

  function show(item) {
    if (item === shown) return;
    for (const [element, name] of marks) element.classList.remove(name);
    if (shown?.isConnected) cardOf(shown).hidden = true;
    [shown, marks] = [item, []];
    if (!item) return;
    const { chain, relation, tip } = item.dataset;
    if (chain) mark(item, `[data-chain="${chain}"]`, "cc-lit");
    if (relation) {
      mark(item, `[data-relation="${relation}"]`, "cc-lit");
      for (const role of [1, 2]) mark(item, `[data-roles~="${relation}:${role}"]`, `cc-arg${role}`);
    }
    if (item.tagName === "BUTTON") return;
    const listed = chain && find(item, `button[data-chain="${chain}"]`)[0];
    const card = cardOf(item);
    card.textContent = tip ?? `Chain ${chain}: ${listed.firstChild.data}\n${listed.lastChild.textContent}`;
    card.hidden = false;
    place(card, item);
  }

  function place(card, item) {
    // In a notebook, a fixed element may count from its cell and not from the window.
    card.style.left = card.style.top = "0";
    const origin = card.getBoundingClientRect();
    const box = item.getBoundingClientRect();
    const left = Math.max(4, Math.min(box.left, innerWidth - origin.width - 20));
    const fits = box.bottom + origin.height + 14 < innerHeight;
    card.style.left = `${left - origin.left}px`;
    card.style.top = `${(fits ? box.bottom + 10 : box.top - origin.height - 10) - origin.top}px`;
  }

  function nextMention(button) {
    const mentions = find(button, `span[data-chain="${button.dataset.chain}"]`);
    const next = mentions[(mentions.indexOf(held) + 1) % mentions.length];
    next?.scrollIntoView({ block: "center" });
    return next ?? null;
  }

  function hold(item) {
    held = item?.tagName === "BUTTON" ? nextMention(item) : item === held ? null : item;
    show(held);
  }

  for (const type of ["mouseover", "focusin"]) {
    document.addEventListener(type, (event) => show(itemAt(event.target) ?? held));
  }
  document.addEventListener("click", (event) => hold(itemAt(event.target)));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hold(null);
    if (event.key === "Enter" && event.target.tagName === "SPAN") hold(itemAt(event.target));
  });
  document.addEventListener("scroll", () => shown?.isConnected && place(cardOf(shown), shown), true);
})();
