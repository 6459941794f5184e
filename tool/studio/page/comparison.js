// What `janken compare` found, with the frames and clips behind each change.
import { between, bullets, card, commas, counted, fill, h, muted, nameTag, note, percent, seconds, table } from "./dom.js";
import { frameAndCrop } from "./frames.js";
import { replayClip } from "./replay_view.js";

/** @type {Record<string, [text: string, tone: "good" | "warn" | "bad"]>} */
const VERDICTS = {
  better: ["B is better", "good"], worse: ["B is worse", "bad"], mixed: ["mixed", "warn"], chance: ["within chance", "warn"], too_few: ["too few to tell", "warn"],
};
const FIGURES = { balanced_accuracy: "balanced accuracy", hit_rate: "hits", false_events: "false events" };

/** @param {Measure} measure */
const titleOf = ({ kind, source }) => `${kind === "motions" ? "Motions" : "Postures"} in ${source}`;

/** @param {Measure} measure @param {"a" | "b"} side @returns {Child} */
function valueOf(measure, side) {
  const { value, interval } = measure[side];
  if (value === null) return "–";
  return measure.figure === "false_events" ? commas(value) : [percent(value), h("small", {}, between(interval))];
}

/** @param {Measure} measure @returns {Child} */
function verdictOf({ verdict, tests: [test] }) {
  const [text, tone] = VERDICTS[verdict];
  return [h("span", { class: tone === "warn" ? "" : `toned ${tone}` }, text),
    test && h("small", {}, `by ${test.unit}: ${commas(test.better)} of ${commas(test.count)} better, ${commas(test.worse)} worse`)];
}

/** @param {Change} change @param {Summary} summary */
function changeTile(change, { project: { labels }, clips }) {
  const { id, person, label, a, b, time_ms, picture } = change, clip = clips.find((each) => each.id === id);
  const answers = `${a ?? "nothing"} → ${b ?? "nothing"}`;
  return h("figure", { class: "thumb", title: `${id ?? "simulated"}\n${answers}` },
    picture && frameAndCrop(change),
    h("figcaption", {}, nameTag(labels, label ?? "no gesture"), h("small", {}, person), h("small", {}, answers),
      clip ? h("button", { class: "quiet", onclick: () => replayClip(clip) }, "Replay")
        : !picture && h("small", {}, id, typeof time_ms === "number" && ` at ${seconds(time_ms)}`)));
}

/** @param {Measure} measure @param {Summary} summary @returns {Child} */
const changeCards = (measure, summary) => /** @type {const} */ (["broken", "fixed"]).map((key) => {
  const { total, shown } = measure[key];
  return card(`${key === "fixed" ? "Fixed" : "Broken"} by B: ${commas(total)}`, total > 0 && "A's answer → B's",
    total > 0 && h("div", { id: key, class: "thumbs" }, shown.map((change) => changeTile(change, summary))),
    shown.length < total && muted(`These ${shown.length} are picked evenly from them. \`janken compare --json\` lists all.`));
});

/** @param {Comparison} comparison @param {Summary} summary */
export function comparisonCards({ a, b, verdict, conclusion, changes, notes, measures }, summary) {
  const details = h("div", { class: "columns top" });
  const buttons = measures.map((measure, i) => h("button", { id: `measure-${i}`, class: "quiet", onclick: () => open(i) },
    `${commas(measure.fixed.total)} fixed, ${commas(measure.broken.total)} broken`));

  /** @param {number} chosen */
  function open(chosen) {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
    fill(details, changeCards(measures[chosen], summary));
  }

  const firstChanged = measures.findIndex(({ fixed, broken }) => fixed.total + broken.total > 0);
  if (firstChanged >= 0) open(firstChanged);
  return h("div", { class: "view" },
    card(`From ${a.name ?? a.id} (A) to ${b.name ?? b.id} (B)`, "on what neither was trained on",
      note(VERDICTS[verdict][1], conclusion),
      measures.length > 0 && table(["Scored", "A", "B", "Is it more than chance?", ""], measures.map((measure, i) => [
        [titleOf(measure), h("small", {}, `${FIGURES[measure.figure]}, ${counted(measure.count, "sample")}`)],
        valueOf(measure, "a"), valueOf(measure, "b"), verdictOf(measure), buttons[i],
      ]), "measures"),
      changes.length + notes.length > 0 && h("div", { class: "muted" }, bullets([...changes, ...notes]))),
    details);
}
