// A list that holds only a run of its rows, and fetches more as it is scrolled.

import { element, queue } from "./common.js";

const ROWS = 200;

export class Pane {
  rows = [];
  start = 0;
  total = 0;
  at = -1;
  // The names of the marked rows, by id. Marks outlast the rows.
  marks = new Map();

  constructor(list, { fetch, draw, onChoose, onMark }) {
    Object.assign(this, { list, fetch, draw, onChoose, onMark });
    list.addEventListener("click", ({ target }) => {
      const item = target.closest("li");
      if (!item) return;
      list.focus();
      queue(() => {
        const at = [...list.children].indexOf(item);
        if (at >= 0) return target.type === "checkbox" ? this.mark(at) : this.choose(at);
      });
    });
    list.addEventListener("scroll", () => queue(() => this.#fill()));
  }

  get row() {
    return this.rows[this.at];
  }

  // Chooses the row with the id. With `keep`, the list stays where it is, and so does the next pane.
  async load({ keep = false, id = keep ? this.row?.id : undefined, next = { keep } } = {}) {
    const range = keep ? { start: this.start, count: Math.max(this.rows.length, ROWS) } : {};
    const { rows, start, total } = await this.fetch({ ...range, including: id });
    const found = rows.findIndex((row) => row.id === id);
    Object.assign(this, { rows, start, total });
    this.list.replaceChildren(...this.#items(rows, start));
    await this.choose(found >= 0 ? found : keep ? this.at : 0, next);
  }

  async choose(at, next = {}) {
    if (at >= this.rows.length - 1) await this.#fetchLater();
    if (at < 0) at += await this.#fetchEarlier();
    this.list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.at = Math.min(Math.max(at, 0), this.rows.length - 1);
    const item = this.list.children[this.at];
    item?.setAttribute("aria-selected", "true");
    item?.scrollIntoView({ block: "nearest" });
    this.list.setAttribute("aria-activedescendant", item?.id ?? "");
    await this.onChoose(next);
  }

  mark(at = this.at) {
    const row = this.rows[at];
    if (!row || "settled" in row) return;
    if (!this.marks.delete(row.id)) this.marks.set(row.id, row.name);
    this.onMark();
  }

  showMarks() {
    this.list
      .querySelectorAll("input")
      .forEach((box, at) => (box.checked = this.marks.has(this.rows[at].id)));
  }

  async #fill() {
    const { scrollTop, clientHeight, scrollHeight } = this.list;
    if (scrollTop + 2 * clientHeight > scrollHeight) await this.#fetchLater();
    if (scrollTop < clientHeight) await this.#fetchEarlier();
  }

  async #fetchLater() {
    const start = this.start + this.rows.length;
    if (start >= this.total) return;
    const { rows } = await this.fetch({ start });
    this.list.append(...this.#items(rows, start));
    this.rows.push(...rows);
  }

  // Returns the number of rows that were added.
  async #fetchEarlier() {
    const count = Math.min(this.start, ROWS);
    if (!count) return 0;
    const { rows, start } = await this.fetch({ start: this.start - count, count });
    const height = this.list.scrollHeight;
    this.list.prepend(...this.#items(rows, start));
    this.list.scrollTop += this.list.scrollHeight - height;
    Object.assign(this, { rows: [...rows, ...this.rows], start, at: this.at + rows.length });
    return rows.length;
  }

  #items(rows, start) {
    return rows.map((row, at) => {
      const box = {
        type: "checkbox",
        tabIndex: -1,
        checked: this.marks.has(row.id),
        ariaLabel: `Mark ${row.name}`,
      };
      return element(
        "li",
        { id: `${this.list.id}-${start + at}`, className: row.settled ? "settled" : "", role: "option" },
        "settled" in row ? element("span", {}) : element("input", box),
        ...this.draw(row),
      );
    });
  }
}
