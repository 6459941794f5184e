// How many frames there are of each class, by person and by distance.
import { card, classTag, commas, h, table } from "./dom.js";

/** @param {string} title @param {CoverageRow[]} rows @param {ClassInfo[]} classes @param {boolean} noneCounts */
function heatTable(title, rows, classes, noneCounts) {
  const most = Math.max(1, ...rows.map((row) => Math.max(...row.frames)));
  return table([title, ...classes.map((_, label) => classTag(classes, label))], rows.map((row) => [
    row.name,
    ...row.frames.map((count, label) => {
      const isThin = count < row.enough && (noneCounts || !classes[label].is_none);
      return h("td", {
        class: isThin && "thin", title: isThin && `Fewer than ${row.enough}`, style: { "--heat": (0.5 * count) / most },
      }, commas(count));
    }),
  ]), "heat");
}

/** @param {Coverage} coverage @param {ClassInfo[]} classes */
export function coverageCards(coverage, classes) {
  const key = () => h("span", { class: "thin key" }, "too few");
  return coverage.people.length > 0 && h("div", { class: "columns" },
    card("Coverage by person", key(), heatTable("Person", coverage.people, classes, true)),
    card("Coverage by distance", key(), heatTable("Hand at", coverage.distances, classes, false)));
}
