// Tune: moves the decision settings, and scores the built model's events under them at once.
import { coalesced, get, messageOf, post, send, toast } from "./api.js";
import { decisionControls } from "./decision_controls.js";
import { between, card, commas, counted, h, heading, listed, muted, nameTag, note, percent, region, table } from "./dom.js";
import { describeFiles, filePickers, upload } from "./files.js";
import { modelWarning, noModel } from "./next_step.js";

/** @typedef {"gates" | "postures" | "motions" | "streams"} Source */
/** @typedef {Trial & {fault?: string}} Outcome */
/** @typedef {{batch: number, title: string, shows_nothing: boolean, rate: string, map: string, ignore: string}} Streams */

/**
 * What has been moved and not yet saved, as keys of "decision". Kept when the view closes, like `streams`.
 * @type {Record<string, unknown>}
 */
let changes = {};
/** @type {Streams | undefined} */
let streams;

/**
 * A figure, and how it differs from the one under the saved settings.
 * @param {number | null} now @param {number | null | undefined} saved @param {(value: number) => string} format @param {1 | -1} better
 * @returns {Child}
 */
function compared(now, saved, format, better) {
  if (now === null) return "–";
  const isSame = saved === null || saved === undefined || format(saved) === format(now);
  return [format(now), !isSame && h("small", { class: `change ${(now - saved) * better > 0 ? "good" : "bad"}` }, `was ${format(saved)}`)];
}

/** @param {EventScore} now @param {EventScore | undefined} saved @param {ClassInfo[]} labels */
function scoreCard(now, saved, labels) {
  /** @param {string} title @param {Child} value */
  const figure = (title, value, detail = "") => h("div", {}, h("span", { class: "muted" }, title), h("b", {}, value), h("small", {}, detail));
  const rate = now.false_events_per_10_minutes, length = now.minutes ? `, ${now.minutes.toFixed(1)} minutes` : "";
  return card(`${now.kind === "motions" ? "Motions" : "Postures"} in ${now.source}`, counted(now.gestures, "gesture") + length,
    h("div", { class: "figures" },
      figure("Hit", compared(now.hit_rate, saved?.hit_rate, (share) => percent(share), 1), between(now.interval)),
      rate === null ? figure("False events", compared(now.false_events, saved?.false_events, commas, -1))
        : figure("False in 10 minutes", compared(rate, saved?.false_events_per_10_minutes, (value) => value.toFixed(1), -1), `${commas(now.false_events)} in all`),
      figure("Median delay", compared(now.median_delay_ms, saved?.median_delay_ms, (ms) => `${ms} ms`, -1))),
    table(["Gesture", "Shown", "Hit", "False"], Object.entries(now.classes).map(([name, { gestures, hits, false_events }]) => [
      nameTag(labels, name), commas(gestures),
      compared(hits, saved?.classes[name]?.hits, commas, 1), compared(false_events, saved?.classes[name]?.false_events, commas, -1),
    ]), "even"));
}

/**
 * The scores on one source, under the saved settings and under the changed ones.
 * @param {Source} on @param {ClassInfo[]} labels
 */
function scorer(on, labels) {
  const shown = region(h("div", { id: `scores-${on}`, class: "view" }));
  /** @type {Outcome | undefined} */
  let saved;

  /** @param {object} decision @returns {Promise<Outcome>} */
  const attempt = (decision) => send(`tune?${new URLSearchParams({ batch: String(streams?.batch), rate: streams?.rate ?? "" })}`,
    { on, decision, shows_nothing: streams?.shows_nothing, map: listed(streams?.map), ignore: listed(streams?.ignore) })
    .catch((error) => ({ rows: [], notes: [], fault: error.message }));
  const score = coalesced(async () => {
    shown.root.setAttribute("aria-busy", "true");
    const before = (saved ??= await attempt({})), asked = changes;
    const now = Object.keys(asked).length > 0 ? await attempt(asked) : before;
    shown.show([now, before], () => [
      now.fault && note("bad", now.fault),
      now.notes.map((text) => note("warn", text)),
      now.rows.map((row) => scoreCard(row, before.rows.find(({ source, kind }) => source === row.source && kind === row.kind), labels)),
      !now.fault && now.rows.length === 0 && on !== "gates" && muted(`There is nothing to score the ${on} on. Record clips of them, or drop a stream here.`),
    ]);
    shown.root.setAttribute("aria-busy", String(asked !== changes));
  });
  shown.show(null, () => on !== "gates" && h("div", { class: "card" }, muted(`Playing the ${on}…`)));
  score();
  return { root: shown.root, score };
}

/** @param {Summary} summary @returns {View} */
export function tuneView(summary) {
  const { labels, has_postures } = summary.project;
  const warning = region(), body = region(), controls = region(), results = region(), buttons = region();
  /** @type {Setup | undefined} */
  let setup;
  /** @type {Job | null} */
  let job = null;
  /** @type {ReturnType<typeof scorer>[]} */
  let scorers = [];
  let resets = 0;

  /** @param {Record<string, unknown>} next */
  function change(next) {
    changes = next;
    for (const each of scorers) each.score();
    draw();
  }

  async function save() {
    if (!(await post("settings", { decision: changes }))) return;
    changes = {};
    toast("good", "Saved in janken.json. The next build applies them, and needs no training.");
  }

  /** @param {Streams | undefined} next */
  function play(next) {
    streams = next;
    draw();
  }

  /** @param {NamedFile[]} files */
  async function take(files) {
    try {
      play({ batch: await upload("streams", files, () => {}), title: describeFiles(files), shows_nothing: false, rate: "", map: "", ignore: "" });
    } catch (error) {
      toast("bad", messageOf(error));
    }
  }

  function streamCard() {
    const chosen = streams;
    if (!chosen) {
      return card("Your own streams", filePickers(take),
        muted("Drop recordings here to tune on them instead: each with its NAME.events.csv, or ones in which nothing should fire. To keep them, put them in a folder that gates.recordings names."));
    }
    /** @param {"rate" | "map" | "ignore"} name @param {string} title @param {string} placeholder */
    const option = (name, title, placeholder) => {
      const field = h("input", { id: `stream-${name}`, type: "text", placeholder, value: chosen[name], onchange: () => play({ ...chosen, [name]: field.value.trim() }) });
      return h("label", { class: "option" }, h("span", {}, title, h("small", {}, `--${name}`)), field);
    };
    const nothing = h("input", { id: "shows-nothing", type: "checkbox", checked: chosen.shows_nothing, onchange: () => play({ ...chosen, shows_nothing: nothing.checked }) });
    return card(chosen.title, h("button", { onclick: () => play(undefined) }, "Back to the build's streams"),
      h("div", { class: "options paired" },
        h("label", { class: "option flag" }, h("span", {}, "Nothing should fire in these", h("small", {}, "--events --label none")), nothing),
        option("rate", "Rate, Hz", "their own"), option("map", "Their labels", "theirs=ours, …"), option("ignore", "Ignore", "label, …")));
  }

  function scoreCards() {
    /** @type {(Source | false)[]} */
    const sources = streams ? ["streams"] : ["gates", has_postures && "postures", labels.some((info) => info.is_clip) && "motions"];
    scorers = sources.flatMap((on) => (on ? [scorer(on, labels)] : []));
    const cards = scorers.map((each) => each.root);
    return streams ? [streamCard(), cards] : [cards, streamCard()];
  }

  function draw() {
    const { model, faults, stages } = summary, read = setup, isChanged = Object.keys(changes).length > 0;
    warning.show([model?.sha256, faults.gates, stages, job?.name, job?.state], () => model && modelWarning(summary, job));
    body.show([Boolean(model), faults.model], () => model ? h("div", { class: "master tuner" }, controls.root, h("div", { class: "view" }, results.root))
      : noModel(summary, "These settings turn a model's scores into events."));
    buttons.show([Boolean(model), isChanged], () => model && [
      h("button", { id: "reset", disabled: !isChanged, onclick: () => (resets++, change({})) }, "Reset"),
      h("button", { id: "save-decision", class: "primary", disabled: !isChanged, onclick: save }, "Save"),
    ]);
    if (!model || !read) return;
    controls.show([read.settings?.decision, resets], () => decisionControls(read, labels, changes, (key, value) => change({ ...changes, [key]: value })));
    results.show([model.sha256, stages.find(({ name }) => name === "split"), read.settings?.decision, streams], scoreCards);
  }

  return {
    root: h("div", { class: "view" },
      heading("Tune", "When scores become events. Changing these needs no training.", buttons.root), warning.root, body.root),
    async onSummary(latest) {
      summary = latest;
      setup = await get("setup").catch(() => setup);
      draw();
    },
    onStatus(status) {
      job = status.job;
      draw();
    },
    onFiles: take,
  };
}
