// Data: browse the recordings, and relabel or exclude them. Edits are a log, so all can be undone.
import { get, post, toast } from "./api.js";
import { bar, card, classColour, classTag, commas, counted, empty, fill, h, heading, linkButton, menu, muted, note, percent, region } from "./dom.js";
import { frameAndCrop, thumbnail } from "./frames.js";

const PAGE = 60;

/** @type {Record<string, string>} */
const PARTS = { train: "Training part", validation: "Validation part", test: "Test part", withheld: "Withheld as a near copy", new: "Not yet in a part", unused: "In no part" };
/** @type {Record<string, string>} */
const CROPS = { whole: "Hand in full view", clipped: "Hand cut off by the edge", empty: "No hand found" };

/** Kept when the view closes. */
const query = { show: "", class: "", person: "", burst: "", part: "", crop: "", offset: 0, limit: PAGE };

/** @param {Frame} frame @param {ClassInfo[]} classes @returns {Child} */
function particulars(frame, classes) {
  const facts = [frame.person, frame.distance_mm && `${frame.distance_mm} mm`, frame.simulated && "simulated"];
  return [
    frameAndCrop(frame),
    h("p", { id: "facts", class: "muted" }, facts.filter(Boolean).join(" · "), h("br"), `${PARTS[frame.part ?? "new"]} · ${CROPS[frame.crop]}`),
    frame.suspicion && note("warn", frame.suspicion),
    h("div", { class: "scores" }, frame.scores.map((score, label) =>
      [h("span", {}, classes[label]?.name), bar(score, classColour(classes, label)), h("span", {}, percent(score, 0))])),
  ];
}

/** @param {Summary} summary @returns {View} */
export function dataView(summary) {
  const { classes } = summary.project;
  /** @type {Gallery} */
  let gallery = { total: 0, frames: [], bursts: [] };
  let cursor = 0, anchor = 0, latestRequest = 0, isWholeBurst = false;
  /**
   * The frame that the cursor does not follow when the list changes.
   * @type {string | null | undefined}
   */
  let releasedId;

  const filters = h("div", { class: "filters" }), pager = h("div", { class: "row pager" }), body = region();
  const grid = h("div", { id: "frames", class: "thumbs", role: "listbox", tabindex: 0, "aria-label": "Frames", "aria-multiselectable": "true" });
  const inspector = h("div", { class: "inspector" }), totals = h("span", { class: "muted" });
  const undoButton = h("button", { onclick: undo }, "Undo edit", h("kbd", {}, "u"));
  const browser = [filters, h("div", { class: "browser" }, h("div", { class: "view" }, grid, pager), inspector)];

  const selected = () => gallery.frames.slice(Math.min(anchor, cursor), Math.max(anchor, cursor) + 1);

  async function undo() {
    if (await post("edit", { action: "undo" })) toast("good", "Undid the latest edit.");
  }

  /** @param {"relabel" | "exclude" | "include"} action @param {string} [label] */
  async function edit(action, label) {
    const targets = [...new Set(selected().map((frame) => (isWholeBurst ? frame.burst : frame.id)))];
    const what = counted(targets.length, isWholeBurst ? "burst" : "frame");
    const done = { relabel: `Relabelled ${what} as ${label}.`, exclude: `Excluded ${what}.`, include: `Included ${what}.` };
    releasedId = gallery.frames[cursor]?.id;
    if (targets.length > 0 && (await post("edit", { action, targets, label }))) toast("good", done[action]);
  }

  const toggleExclusion = () => edit(gallery.frames[cursor]?.excluded ? "include" : "exclude");
  const exclusionKey = classes.some((info) => info.key === "x") ? "delete" : "x";

  /** @param {Frame} frame @returns {Child} */
  function actions(frame) {
    return [
      h("div", { class: "choices" }, classes.map(({ name, key }, label) =>
        h("button", { id: `relabel-${label}`, "aria-label": `Relabel as ${name}`, "aria-pressed": String(label === frame.label), onclick: () => edit("relabel", name) },
          key && h("kbd", {}, key), classTag(classes, label)))),
      h("div", { class: "row" },
        h("button", { id: "exclude", onclick: toggleExclusion }, frame.excluded ? "Include" : "Exclude", h("kbd", {}, exclusionKey)),
        h("button", { id: "its-burst", class: "quiet", onclick: () => browse({ show: "recorded", class: "", part: "", crop: "", burst: frame.burst }) }, "Show its burst")),
      h("label", { class: "row muted" },
        h("input", { id: "whole", type: "checkbox", checked: isWholeBurst, onchange: () => (isWholeBurst = !isWholeBurst) }),
        "Edit the whole burst"),
    ];
  }

  /** @param {number} index @param {boolean} widens the selection */
  function choose(index, widens) {
    cursor = Math.max(0, Math.min(index, gallery.frames.length - 1));
    if (!widens) anchor = cursor;
    const frame = gallery.frames[cursor], chosen = selected();
    gallery.frames.forEach((each, i) => grid.children[i].setAttribute("aria-selected", String(chosen.includes(each))));
    grid.setAttribute("aria-activedescendant", `frame-${cursor}`);
    fill(inspector, frame && card(chosen.length > 1 ? `${chosen.length} frames` : "Frame", "shift selects several", particulars(frame, classes), actions(frame)));
  }

  /** @param {"show" | "class" | "person" | "burst" | "part" | "crop"} name @param {string[][]} options values and titles */
  function filter(name, options) {
    const isListed = options.some(([value]) => value === query[name]);
    return menu({ id: `filter-${name}`, "aria-label": name }, isListed ? options : [...options, [query[name]]], query[name],
      (value) => browse({ burst: name === "class" || name === "person" ? "" : query.burst, [name]: value }));
  }

  function draw() {
    const { frames, total, bursts } = gallery, { offset } = query;
    fill(filters,
      filter("show", [["", "Likely mislabels first"], ["recorded", "As recorded"], ["mislabels", "Only likely mislabels"], ["excluded", "Only excluded"]]),
      filter("class", [["", "Every class"], ...classes.map(({ name }) => [name])]),
      filter("person", [["", "Everybody"], ...(summary.data?.coverage.people ?? []).map(({ name }) => [name])]),
      filter("part", [["", "Every part"], ...Object.entries(PARTS)]),
      filter("crop", [["", "Every crop"], ...Object.entries(CROPS)]),
      filter("burst", [["", "Every burst"], ...bursts.map(({ name, person, label }) => [name, `${person} · ${classes[label ?? -1]?.name ?? "no class"} · ${name.slice(-6)}`])]));
    fill(grid, frames.map((frame, i) => thumbnail(frame, classes, {
      id: `frame-${i}`, role: "option", onclick: (/** @type {MouseEvent} */ event) => choose(i, event.shiftKey),
    })));
    fill(pager, total === 0 ? muted("No frame fits these filters.") : [
      h("button", { id: "previous", disabled: offset === 0, onclick: () => turn(-1) }, "Previous"),
      h("span", { class: "muted" }, `${commas(offset + 1)} to ${commas(offset + frames.length)} of ${commas(total)}`),
      h("button", { id: "next-page", disabled: offset + PAGE >= total, onclick: () => turn(1) }, "Next"),
    ]);
    choose(cursor, false);
  }

  /** @returns {Promise<void>} */
  async function load() {
    const request = ++latestRequest;
    const answer = await get("frames", query).catch((error) => toast("bad", error.message));
    if (!answer || request !== latestRequest) return;
    if (answer.frames.length === 0 && query.offset > 0) return browse({});
    // An edited frame may leave its place to the next one. Any other stays under the cursor.
    const current = gallery.frames[cursor]?.id;
    gallery = answer;
    const place = gallery.frames.findIndex(({ id }) => id === current);
    if (place >= 0 && current !== releasedId) cursor = place;
    draw();
  }

  /** @param {Partial<typeof query>} change */
  function browse(change) {
    Object.assign(query, { offset: 0 }, change);
    cursor = 0;
    releasedId = gallery.frames[0]?.id;
    return load();
  }

  /** @param {number} pages */
  function turn(pages) {
    const offset = query.offset + pages * PAGE;
    if (offset >= 0 && offset < gallery.total) browse({ offset });
  }

  /** @param {string} key */
  function move(key) {
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const step = { arrowleft: -1, arrowright: 1, arrowup: -columns, arrowdown: columns }[key.replace("shift+", "")];
    if (!step) return false;
    choose(cursor + step, key.startsWith("shift+"));
    grid.children[cursor]?.scrollIntoView({ block: "nearest" });
    return true;
  }

  return {
    root: h("div", { class: "view" }, heading("Data", "Edits never touch the recordings, and can always be undone.", totals, undoButton), body.root),
    onSummary(latest) {
      summary = latest;
      const { data, faults } = latest;
      undoButton.disabled = !data?.edits;
      totals.textContent = data?.frames ? `${counted(data.frames, "frame")} · ${commas(data.mislabels)} likely mislabelled · ${commas(data.excluded)} excluded` : "";
      body.show([faults.data, Boolean(data?.frames), latest.clips.length > 0], () => {
        if (!data) return note("bad", faults.data);
        if (!data.frames && latest.clips.length > 0) {
          return empty("No frames of postures", "Clips of motions are in Replay.", linkButton("#replay", "Go to Replay"));
        }
        return data.frames ? browser : empty("No recordings yet", "Record some, or drop files that you already have.",
          linkButton("#capture", "Go to Capture"), linkButton("#import", "Go to Import", ""));
      });
      if (data?.frames) load();
    },
    onKey(key) {
      const chosen = classes.find((info) => info.key === key);
      if (chosen) edit("relabel", chosen.name);
      else if (key === exclusionKey || key === "delete") toggleExclusion();
      else if (key === "u") undo();
      else if (key === "pageup" || key === "pagedown") turn(key === "pageup" ? -1 : 1);
      else return move(key);
      return true;
    },
  };
}
