// The script of `janken report`. report.c joins it to the modules that it imports.
import { arena, curves } from "./charts.js";
import { costTiles, hilResults, layerCards } from "./costs.js";
import { clipCard, coverageCards } from "./coverage.js";
import { bullets, card, counted, empty, fill, find, heading, muted, note } from "./dom.js";
import { eventScoreCards } from "./event_scores.js";
import { testScoreCards } from "./test_scores.js";
import { thumbnailGrid } from "./frames.js";

/** @param {ReportData} report @returns {Child} */
function modelPart({ summary, history, cells }) {
  const { model, faults } = summary;
  return [
    [faults.model, faults.gates].map((fault) => fault && note("warn", fault)),
    testScoreCards(summary, async (precision, label, predicted) => cells?.[precision][`${label},${predicted}`]),
    model ? [
      eventScoreCards(summary),
      summary.project.has_postures && curves(history),
      heading("On the board", "What the compiled model costs."),
      costTiles(model), layerCards(model), arena(model),
      card("Hardware in the loop", null, hilResults(summary)),
    ] : empty("No model", "Run `janken build`, and write the report again."),
  ];
}

/** @param {ReportData} report @returns {Child} */
function dataPart({ summary, mislabels }) {
  const { data, clips, faults, project } = summary;
  if (!data) return note("bad", faults.data);
  if (!project.has_postures) return [heading("Recordings", `${counted(clips.length, "clip")}.`), clipCard(summary)];
  return [
    heading("Recordings", `${counted(data.frames, "frame")} in ${counted(data.bursts, "burst")}: ${data.simulated} simulated, ${data.excluded} excluded.`),
    coverageCards(data.coverage, project.classes),
    clipCard(summary),
    data.coverage.next.length > 0 &&
      card("Record next", null, bullets(data.coverage.next.map(({ text }) => text))),
    card("Likely mislabels", null, mislabels?.total ? thumbnailGrid(mislabels, project.classes) : muted("None was found.")),
  ];
}

/** @param {ReportData} report */
function drawReport(report) {
  const { project, stages } = report.summary, stale = stages.find((stage) => stage.stale);
  document.title = `${project.name}: janken report`;
  fill(find("main"),
    heading(project.name, `Written by janken ${project.version} on ${report.written_utc.slice(0, 10)}, for a sensor of ${project.sensor.join("×")} zones.`),
    report.summary.model && stale && note("warn", `The model is out of date (${stale.name}: ${stale.stale}).`),
    modelPart(report),
    dataPart(report));
}

drawReport(JSON.parse(find("#report").textContent ?? ""));
