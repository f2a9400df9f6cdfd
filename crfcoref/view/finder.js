// Keeps track of the document that is being read, and finds others by their ids or words.
addEventListener("DOMContentLoaded", () => {
  const MOST_LISTED = 500;
  const ENOUGH_IN_SIGHT = 120;
  const articles = [...document.querySelectorAll("article")];
  const finder = document.querySelector(".cc-finder");
  const [search, index] = finder.children;
  let current = null;
  let entries = null;

  const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const addressOf = (article) => `#${encodeURIComponent(article.id)}`;

  function choose(article) {
    if (!article || article === current) return;
    current?.classList.remove("cc-current");
    current = article;
    current.classList.add("cc-current");
    if (articles.length > 1)
      document.title = `${current.id} (${articles.indexOf(current) + 1} of ${articles.length})`;
  }

  function open(article) {
    if (!article) return;
    history.pushState(null, "", addressOf(article));
    document.activeElement.blur();
    index.hidden = true;
    choose(article);
    article.scrollIntoView();
  }

  function followScroll() {
    const { top, bottom, height } = current.getBoundingClientRect();
    const inSight = Math.min(bottom, innerHeight) - Math.max(top, finder.offsetHeight);
    if (inSight >= Math.min(height - 1, ENOUGH_IN_SIGHT)) return;
    choose(
      articles.find(
        (article) => article.getBoundingClientRect().bottom > finder.offsetHeight + ENOUGH_IN_SIGHT,
      ),
    );
  }

  function link({ article, text }, word) {
    const at = Math.max(text.toLowerCase().indexOf(word) - 20, 0);
    const item = element("a", { href: addressOf(article), textContent: article.id });
    item.append(element("small", { textContent: (at ? "…" : "") + text.slice(at, at + 150) }));
    item.addEventListener("click", (event) => {
      event.preventDefault();
      open(article);
    });
    return item;
  }

  // Documents whose id has the words come before those whose text has.
  function list() {
    entries ??= articles.map((article) => {
      const text = article.querySelector(".cc-text").textContent;
      return { article, text, id: plain(article.id), words: plain(text) };
    });
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const having = (field) => entries.filter((entry) => words.every((word) => entry[field].includes(word)));
    const found = [...new Set([...having("id"), ...having("words")])];
    index.replaceChildren(...found.slice(0, MOST_LISTED).map((entry) => link(entry, words[0] ?? "")));
    const note = found.length ? `and ${found.length - MOST_LISTED} more` : "Nothing found";
    if (!found.length || found.length > MOST_LISTED) index.append(element("span", { textContent: note }));
    index.hidden = false;
  }

  function onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const neighbour = (by) => () => open(articles[articles.indexOf(current) + by]);
    const outside = { "/": () => search.select(), j: neighbour(1), k: neighbour(-1) };
    const inside = {
      Enter: target === search && (() => index.firstChild.click()),
      ArrowDown: () => (target === search ? index.firstChild : target.nextSibling)?.focus(),
      ArrowUp: () => (target.previousElementSibling ?? search).focus(),
      Escape: () => target.blur(),
    };
    const task = (finder.contains(target) ? inside : outside)[key];
    if (!task) return;
    event.preventDefault();
    task();
  }

  const followAddress = () =>
    choose(
      articles.find((article) => addressOf(article) === location.hash) ??
        document.querySelector("article:target"),
    );

  choose(articles[0]);
  if (articles.length < 2) return;
  followAddress();
  finder.hidden = false;
  search.placeholder = `Find one of ${articles.length} documents  /`;
  for (const type of ["focus", "input"]) search.addEventListener(type, list);
  finder.addEventListener(
    "focusout",
    ({ relatedTarget }) => (index.hidden = !finder.contains(relatedTarget)),
  );
  // Some browsers give a clicked link no focus, which would close the list before the click.
  index.addEventListener("mousedown", (event) => event.preventDefault());
  addEventListener("hashchange", followAddress);
  addEventListener("scroll", followScroll);
  addEventListener("keydown", onKey);
  for (const type of ["click", "crfcoref:hold"])
    addEventListener(type, ({ target }) => choose(target.closest("article")));
});
