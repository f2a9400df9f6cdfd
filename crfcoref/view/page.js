// Lights what a mark stands for, and leads from one mark to the next. marks.py lists the attributes.
(() => {
  // A notebook runs this once for each document that it shows.
  if (window.crfcorefListens === true) return;
  window.crfcorefListens = true;

  const MARKS = ":is([data-chain], [data-tip])";
  const GAP = 10;
  const lights = { chain: [], details: [], held: [] };
  const mentionsByEntry = new WeakMap();
  let held = null;
  let shown = null;
  let litChain = null;
  let underPointer = null;

  const markAt = (node) => node.closest?.(`.crfcoref ${MARKS}`) ?? null;
  const isListed = (mark) => mark.tagName === "BUTTON";
  const cardOf = (mark) => mark.closest(".crfcoref").querySelector(".cc-card");
  const find = (node, selector) => [...node.closest("article").querySelectorAll(selector)];
  const navOf = (node) => node.closest("article").lastElementChild;
  const listEntry = (mark) =>
    navOf(mark).querySelector(`[data-chain="${mark.dataset.chain ?? mark.dataset.speaker}"]`);

  // A mention may be cut into several elements.
  const piecesAt = (node, span) => find(node, `[data-span="${span}"]`);
  const piecesOf = (mark) => (mark.dataset.span ? piecesAt(mark, mark.dataset.span) : [mark]);

  function mentionsOf(entry) {
    if (!mentionsByEntry.has(entry)) {
      const pieces = find(entry, `span[data-chain="${entry.dataset.chain}"]`);
      const seen = new Set();
      mentionsByEntry.set(
        entry,
        pieces.filter(({ dataset }) => !seen.has(dataset.span) && seen.add(dataset.span)),
      );
    }
    return mentionsByEntry.get(entry);
  }

  // `groups` has the elements for each class. They take the place of what the layer had.
  function light(layer, groups = {}) {
    for (const [element, name] of lights[layer]) element.classList.remove(name);
    lights[layer] = Object.entries(groups).flatMap(([name, all]) => all.map((element) => [element, name]));
    for (const [element, name] of lights[layer]) element.classList.add(name);
  }

  // A held chain stays lit, whatever comes under the pointer.
  function show(pointed) {
    const entry = (held && listEntry(held)) ?? (pointed && listEntry(pointed));
    if (entry !== litChain)
      light("chain", entry ? { "cc-lit": find(entry, `[data-chain="${entry.dataset.chain}"]`) } : {});
    litChain = entry;
    if (shown?.isConnected) cardOf(shown).hidden = true;
    shown = pointed && !isListed(pointed) ? pointed : held;
    light("details", shown ? detailsOf(shown) : {});
    if (!shown) return;
    cardOf(shown).textContent = shown.dataset.tip ?? describe(listEntry(shown));
    placeCard();
  }

  const describe = (entry) =>
    `Chain ${entry.dataset.chain}: ${entry.firstChild.data}\n${entry.lastChild.textContent}`;

  function detailsOf(mark) {
    const { relation, antecedents } = mark.dataset;
    if (antecedents)
      return { "cc-antecedent": antecedents.split(" ").flatMap((span) => piecesAt(mark, span)) };
    if (!relation) return {};
    const argument = (number) => find(mark, `[data-roles~="${relation}:${number}"]`);
    return {
      "cc-lit": find(mark, `[data-relation="${relation}"]`),
      "cc-arg1": argument(1),
      "cc-arg2": argument(2),
    };
  }

  // The part of the window in which the mark's text can be seen.
  function viewOf(mark) {
    const list = navOf(mark).getBoundingClientRect();
    const text = mark.closest(".cc-text").getBoundingClientRect();
    if (mark.closest(".cc-embedded"))
      return { top: Math.max(text.top, 0), bottom: Math.min(text.bottom, innerHeight) };
    const isUnder = list.width > text.width && list.top > 0;
    return {
      top: document.querySelector(".cc-finder").offsetHeight,
      bottom: isUnder ? list.top : innerHeight,
    };
  }

  // The card goes under or over all that it speaks of, or else in the window's corner.
  function placeCard() {
    if (!shown?.isConnected) return;
    const [card, own, view] = [cardOf(shown), shown.getBoundingClientRect(), viewOf(shown)];
    card.hidden = own.bottom < view.top || own.top > view.bottom;
    // In a notebook, a fixed element may count from its cell and not from the window.
    card.style.left = card.style.top = "0";
    const origin = card.getBoundingClientRect();
    const boxes = [own, ...lights.details.map(([element]) => element.getBoundingClientRect())];
    const under = Math.max(...boxes.map((box) => box.bottom)) + GAP;
    const over = Math.min(...boxes.map((box) => box.top)) - GAP - origin.height;
    const floor = shown.closest(".cc-embedded") ? innerHeight : view.bottom;
    const top = [under, over].find((y) => y >= view.top && y + origin.height <= floor);
    const rightmost = document.documentElement.clientWidth - origin.width - GAP;
    card.style.left = `${(top === undefined ? rightmost : Math.min(own.left, rightmost)) - origin.left}px`;
    card.style.top = `${(top ?? floor - origin.height - GAP) - origin.top}px`;
  }

  function hold(mark) {
    const before = held?.isConnected && navOf(held).querySelector("output");
    if (before) before.value = before.dataset.idle;
    held = mark;
    light("held", mark ? { "cc-chosen": piecesOf(mark) } : {});
    if (mark?.dataset.chain) {
      const mentions = mentionsOf(listEntry(mark));
      navOf(mark).querySelector("output").value = `${placeAmong(mentions) + 1} of ${mentions.length}`;
    }
    mark?.dispatchEvent(new Event("crfcoref:hold", { bubbles: true }));
    show(mark);
  }

  const placeAmong = (mentions) =>
    mentions.findIndex((mention) => mention.dataset.span === held.dataset.span);

  function goTo(mark) {
    if (!mark) return;
    const [box, view] = [mark.getBoundingClientRect(), viewOf(mark)];
    if (box.top < view.top + 3 * GAP || box.bottom > view.bottom - 3 * GAP) {
      if (mark.closest(".cc-embedded"))
        mark.closest(".cc-text").scrollTop += box.top - (view.top + view.bottom) / 2;
      else mark.scrollIntoView({ block: "center" });
    }
    hold(mark);
  }

  function stepInChain(entry, by) {
    if (!entry) return;
    const mentions = mentionsOf(entry);
    const at = held?.dataset.chain && listEntry(held) === entry ? placeAmong(mentions) + by : Math.min(by, 0);
    goTo(mentions.at(at % mentions.length));
  }

  // With nothing held, it starts from the first mark in sight.
  function stepInText(article, by) {
    const marks = find(article, `.cc-text ${MARKS}`);
    if (article.contains(held)) return goTo(marks[marks.indexOf(held) + by]);
    const blocks = find(article, ".cc-text > div");
    const top = marks.length ? viewOf(marks[0]).top : 0;
    const block = blocks.find((one) => one.getBoundingClientRect().bottom > top);
    goTo(marks.find((mark) => block?.contains(mark) && mark.getBoundingClientRect().top >= top) ?? marks[0]);
  }

  function chosenEntry(article) {
    const focused = markAt(document.activeElement);
    const own = [held, focused].find((mark) => article.contains(mark) && listEntry(mark));
    return own ? listEntry(own) : navOf(article).querySelector("[data-chain]");
  }

  // "mouseover" would also come when text scrolls under a resting pointer, and take the card from a held mark.
  function onMove({ target }) {
    if (target !== underPointer) show(markAt(target));
    underPointer = target;
  }

  function onClick({ target, shiftKey }) {
    const [mark, step] = [markAt(target), target.closest?.(".crfcoref [data-step]")];
    if (step) stepInChain(chosenEntry(step.closest("article")), Number(step.dataset.step));
    else if (mark && isListed(mark)) stepInChain(mark, shiftKey ? -1 : 1);
    else if (!target.closest?.(".crfcoref nav")) hold(mark === held ? null : mark);
  }

  function onKey(event) {
    const { target, key } = event;
    const article = target.closest?.(".crfcoref")?.querySelector(".cc-current, .cc-embedded > article");
    if (!article || target.closest(".cc-finder") || event.ctrlKey || event.metaKey || event.altKey) return;
    const inList = target.matches(".cc-list button");
    const focus = (entry) => {
      entry?.focus();
      if (entry && held && entry !== listEntry(held)) hold(null);
      show(entry ?? null);
    };
    const task = {
      escape: () => hold(null),
      n: () => stepInChain(chosenEntry(article), 1),
      p: () => stepInChain(chosenEntry(article), -1),
      c: () => focus(chosenEntry(article)),
      arrowright: () => stepInText(article, 1),
      arrowleft: () => stepInText(article, -1),
      arrowdown: inList && (() => focus(target.nextElementSibling ?? target)),
      arrowup: inList && (() => focus(target.previousElementSibling ?? target)),
    }[key.toLowerCase()];
    if (!task) return;
    event.preventDefault();
    task();
  }

  document.addEventListener("mousemove", onMove);
  document.addEventListener("focusin", ({ target }) => show(markAt(target)));
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("scroll", placeCard, true);
})();
