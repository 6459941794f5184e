// How the model's events did in streams, as the build measured it.
import { between, card, commas, counted, h, measure, muted, nameTag, percent, table } from "./dom.js";

/** @param {EventScore} score */
function overall({ hit_rate, interval, median_delay_ms, false_events, false_events_per_10_minutes: rate }) {
  return [
    hit_rate !== null && `${percent(hit_rate)} hit${interval ? ` (${between(interval)})` : ""}`,
    median_delay_ms !== null && `median delay ${median_delay_ms} ms`,
    rate === null ? counted(false_events, "false event") : `${rate.toFixed(1)} false events in 10 minutes`,
  ].filter(Boolean).join(" · ");
}

/** @param {Summary} summary @returns {Child} */
export function eventScoreCards({ contract, project: { labels } }) {
  const scores = [contract, ...(contract?.gate_recordings ?? [])].flatMap((scored) => scored?.events ?? []);
  const cards = scores.map((score) => card(`Events of ${score.kind}`, `in ${score.source}`,
    muted(overall(score)),
    table(["Gesture", "Shown", "False", "Hit", "95% interval"], Object.entries(score.classes).map(([name, { gestures, false_events, hit_rate, interval }]) =>
      [nameTag(labels, name), commas(gestures), commas(false_events), hit_rate === null ? "–" : measure(percent(hit_rate), hit_rate), between(interval)]), "breakdown")));
  return cards.length > 0 && h("div", { class: "columns" }, cards);
}
