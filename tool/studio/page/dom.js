// Builds elements. Text only ever becomes text nodes and attribute values, so a name is never markup.

/** @typedef {Record<string, any>} Props `onclick` listens, `style` holds CSS, and false omits. */

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child === null || child === undefined || child === false ? [] : [String(child)];
}

/** @template {HTMLElement | SVGElement} T @param {T} element @param {Props} props @param {Child} children */
function applyProps(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      for (const key in value) element.style.setProperty(key, value[key]);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Props} props @param {Child[]} children */
export function h(tag, props = {}, ...children) {
  return applyProps(document.createElement(tag), props, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Props} props @param {Child[]} children */
export function svg(tag, props, ...children) {
  return applyProps(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/** @param {string} selector of an element that is always there */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Replaces the children. The keyboard's focus moves to the new element with the same `id`.
 * @param {Element} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  parent.replaceChildren(...nodesOf(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * A part of the page that is drawn again only when what it shows has changed.
 * @param {HTMLElement} root
 */
export function region(root = h("div", { class: "region" })) {
  let shown = "";
  return {
    root,
    /** @param {unknown} state @param {() => Child} draw */
    show(state, draw) {
      const text = JSON.stringify([state]);
      if (text !== shown) fill(root, draw());
      shown = text;
    },
  };
}

/** @param {number} value */
export const commas = (value) => value.toLocaleString("en");

/** @param {number} share */
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** @param {Interval | null | undefined} interval */
export const between = (interval) => (interval ? interval.map((end) => percent(end)).join(" to ") : "");

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`);

/** @param {number} ms */
export const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The items of a field in which commas part them. */
export const listed = (text = "") => text.split(",").map((item) => item.trim()).filter(Boolean);

/** Formats the `commands` in a message as code. */
export const prose = (text = "") =>
  text.split(/`((?:janken|--|hil)[^`]*)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));

export const muted = (text = "") => h("p", { class: "muted" }, prose(text));

/** @param {"good" | "warn" | "bad"} tone */
export const note = (tone, text = "") => h("p", { class: `note ${tone}` }, prose(text));

/** @param {string[]} sentences */
export const bullets = (sentences) => h("ul", {}, sentences.map((text) => h("li", {}, prose(text))));

/**
 * A table's cell: a figure with a bar after it.
 * @param {string} figure @param {number} share
 */
export const measure = (figure, share) => h("td", { class: "measure" }, h("div", {}, figure, bar(share)));

/** @param {string} title @param {Child} aside @param {Child[]} children */
export function card(title, aside, ...children) {
  return h("section", { class: "card" },
    h("header", {}, h("h2", {}, title), h("div", { class: "aside" }, aside)), children);
}

/** @param {string} title @param {string} subtitle @param {Child[]} actions */
export function heading(title, subtitle, ...actions) {
  return h("header", { class: "heading" },
    h("div", {}, h("h1", {}, title), muted(subtitle)), h("div", { class: "row" }, actions));
}

/**
 * The placeholder for a view with nothing to show. It says what to do first.
 * @param {string} title @param {string} text @param {Child[]} actions
 */
export function empty(title, text, ...actions) {
  return h("section", { class: "card empty" },
    h("h2", {}, title), muted(text), h("div", { class: "row" }, actions));
}

/** @param {string} hash @param {string} title */
export const linkButton = (hash, title, kind = "primary") => h("a", { class: `button ${kind}`, href: hash }, title);

/**
 * A note with its next step beside it.
 * @param {"good" | "warn" | "bad"} tone @param {string} text @param {Child[]} actions
 */
export const notice = (tone, text, ...actions) =>
  h("div", { class: `note notice ${tone}` }, h("p", {}, prose(text)), h("div", { class: "row" }, actions));

/**
 * @param {Props} props @param {string[][]} options values, and their titles where those differ
 * @param {string} value @param {(value: string) => void} choose
 */
export function menu(props, options, value, choose) {
  const select = h("select", { ...props, onchange: () => choose(select.value) },
    options.map(([each, title = each]) => h("option", { value: each, selected: each === value }, title)));
  return select;
}

/** @param {string} id @param {string} title @param {boolean} checked @param {(checked: boolean) => void} change */
export function checkbox(id, title, checked, change) {
  const box = h("input", { id, type: "checkbox", checked, onchange: () => change(box.checked) });
  return h("label", { class: "check" }, box, title);
}

/** @param {[label: string, value: string, detail: string][]} figures */
export function tiles(figures) {
  return h("div", { class: "tiles" }, figures.map(([label, value, detail]) =>
    h("div", { class: "card tile" }, h("span", {}, label), h("b", {}, value), h("small", {}, detail))));
}

/**
 * A cell that is no `td` is wrapped in one.
 * @param {Child[]} titles @param {Child[][]} rows
 */
export function table(titles, rows, kind = "") {
  /** @param {Child} value */
  const cell = (value) => (value instanceof HTMLTableCellElement ? value : h("td", {}, value));
  return h("div", { class: "scrolls" }, h("table", { class: kind },
    h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", {}, rows.map(([title, ...values]) =>
      h("tr", {}, h("th", { scope: "row" }, title), values.map(cell))))));
}

/** @param {number} share */
export function bar(share, colour = "var(--accent)") {
  return h("span", { class: "bar", style: { "--share": share, "--colour": colour } });
}

/** @param {ClassInfo[]} classes @param {number | null} label */
export function classColour(classes, label) {
  return label === null || classes[label]?.is_none ? "var(--faint)" : `var(--class-${label % 6})`;
}

/** @param {ClassInfo[]} labels @param {string} name which need not be among them */
export function nameColour(labels, name) {
  const label = labels.findIndex((info) => info.name === name);
  return classColour(labels, label < 0 ? null : label);
}

/** @param {ClassInfo[]} labels @param {string} name */
export function nameTag(labels, name) {
  return h("span", { class: "tag", title: name, style: { "--colour": nameColour(labels, name) } }, name);
}

/** @param {ClassInfo[]} classes @param {number | null} label */
export function classTag(classes, label) {
  const name = classes[label ?? -1]?.name ?? "no class";
  return h("span", { class: "tag", title: name, style: { "--colour": classColour(classes, label) } }, name);
}
