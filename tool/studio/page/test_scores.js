// How the model did: as int8 and as float, and a confusion matrix whose cells open their frames.
import { between, bullets, card, classTag, commas, fill, h, measure, muted, note, percent, table, tiles } from "./dom.js";
import { thumbnailGrid } from "./frames.js";

const NARROW_CLASSES = 4; // whose matrix fits half of the page

/** @typedef {(precision: Precision, label: number, predicted: number) => Promise<Gallery | undefined>} CellSource */

/** @param {Score} score @param {ClassInfo[]} classes @param {(label: number, predicted: number) => void} open */
function confusion(score, classes, open) {
  const intervals = new Map(Object.entries(score.per_class_interval));
  const precisions = classes.map((_, predicted) => {
    const said = score.confusion.reduce((sum, row) => sum + row[predicted], 0);
    return h("td", { class: "margin" }, said ? percent(score.confusion[predicted][predicted] / said) : "–");
  });
  return table(["true ↓  said →", ...classes.map((_, label) => classTag(classes, label)), "Recall"],
    [...score.confusion.map((row, label) => {
      const total = row.reduce((sum, count) => sum + count);
      const cells = row.map((count, predicted) => h("td", {
        class: label === predicted ? "right" : "wrong",
        style: { "--heat": count && 0.04 + 0.5 * Math.sqrt(count / total) },
      }, count === 0 ? "·" : h("button", {
        "aria-label": `${count} of ${classes[label].name} taken for ${classes[predicted].name}`,
        onclick: () => open(label, predicted),
      }, commas(count))));
      return [classTag(classes, label), ...cells, total ? [percent(row[label] / total), h("small", {}, between(intervals.get(classes[label].name)))] : "–"];
    }), [h("small", {}, "Precision"), ...precisions, ""]], "heat matrix");
}

/** @param {string} title @param {Record<string, GroupScore>} groups */
function breakdown(title, groups) {
  return card(`Accuracy by ${title.toLowerCase()}`, "int8", table([title, "Frames", "Balanced accuracy", "95% interval"],
    Object.entries(groups).map(([name, { frames, balanced_accuracy: accuracy, interval }]) =>
      [name, commas(frames), measure(percent(accuracy), accuracy), between(interval)]), "breakdown"));
}

/** @param {Summary} summary @param {NonNullable<Summary["test"]>} test */
function headline({ contract }, { int8 }) {
  const float = contract?.float_test_macro_accuracy ?? null;
  const change = float !== null && 100 * (Number(contract?.test_macro_accuracy) - float);
  return tiles([
    ["Balanced accuracy, int8", percent(int8.balanced_accuracy), `95% interval: ${between(int8.interval)}`],
    ["As float", float === null ? "–" : percent(float), contract?.float_test_interval ? `95% interval: ${between(contract.float_test_interval)}` : "before quantisation"],
    ["Quantisation", typeof change === "number" ? `${change > 0 ? "+" : ""}${change.toFixed(1)}` : "–", "points of balanced accuracy"],
    ["Judged on", commas(int8.frames), `${int8.part} frames`],
  ]);
}

/** @param {Summary} summary @param {CellSource} source @returns {Child} */
export function testScoreCards(summary, source) {
  const { test, faults, project: { classes } } = summary;
  const isSplit = summary.stages.every(({ name, stale }) => name !== "split" || !stale);
  const warnings = isSplit && faults.test && note("warn", faults.test);
  if (!test) {
    const built = summary.contract;
    return [warnings, built?.test_macro_accuracy !== undefined && muted(`When it was built, its balanced accuracy was ${percent(built.test_macro_accuracy)}${built.test_interval ? ` (${between(built.test_interval)})` : ""} on the ${built.test_part} frames.`)];
  }

  const opened = h("div", { class: "region", id: "cell" });
  const matrix = h("div", { class: "region" });
  /** @param {Precision} precision */
  const showMatrix = (precision) => fill(matrix, card(`Confusion, ${precision}`,
    ["a cell opens its frames", test.float && h("button", { id: "precision", class: "quiet small", onclick: () => showMatrix(precision === "int8" ? "float" : "int8") },
      precision === "int8" ? "Show float" : "Show int8")],
    confusion(test[precision] ?? test.int8, classes, async (label, predicted) => {
      const gallery = await source(precision, label, predicted);
      const title = `“${classes[label].name}” taken for “${classes[predicted].name}”`;
      fill(opened, gallery && card(title, precision, thumbnailGrid(gallery, classes)));
      opened.firstElementChild?.scrollIntoView({ block: "nearest" });
    })));
  showMatrix("int8");
  const { int8 } = test;
  return [
    warnings,
    headline(summary, test),
    muted(int8.meaning),
    h("div", { class: classes.length > NARROW_CLASSES ? "view" : "columns" },
      matrix, int8.record_next.length > 0 && card("What would help", null, bullets(int8.record_next))),
    opened,
    h("div", { class: "columns" }, breakdown("Person", int8.per_person), breakdown("Distance", int8.per_distance)),
  ];
}
