// Train: runs `janken build`, draws its curves as they come, and shows how the model did.
import { get, toast } from "./api.js";
import { curves } from "./charts.js";
import { empty, h, heading, linkButton, note, notice, region } from "./dom.js";
import { eventScoreCards } from "./event_scores.js";
import { jobButton, jobFailure } from "./jobs.js";
import { gateNotice, staleStage, unlearnable } from "./next_step.js";
import { testScoreCards } from "./test_scores.js";

/** A line of a progress bar, as a command prints it into a log: its label, and its percentage. */
const PROGRESS_LINE = /^(.*) \[[#-]+\] +(\d+%).*\n/gm;

/** @param {Summary["stages"]} stages @param {boolean} isBuilding @param {string} epochs @param {string} progress of any other stage */
function stageStrip(stages, isBuilding, epochs, progress) {
  const current = isBuilding && stages.find((stage) => stage.stale);
  return h("ol", { class: "stages" }, stages.map((stage) => {
    const state = stage === current ? "busy" : stage.stale ? "stale" : "fresh";
    const detail = { busy: stage.name === "train" ? epochs : progress, stale: stage.stale, fresh: "up to date" }[state];
    return h("li", { class: `card ${state}` }, h("b", {}, stage.name), h("small", { title: detail }, detail));
  }));
}

/** @param {Summary} summary */
function firstStep({ data }) {
  return empty("No model yet", `Press Build.${data?.frames ? "" : " Simulated hands are enough to start with."}`);
}

/** @param {Summary} summary @param {Job | null} build @returns {Child} */
function advice(summary, build) {
  const lacking = unlearnable(summary).map(({ name }) => `“${name}”`), stale = staleStage(summary);
  if (build?.state === "running") return null;
  if (lacking.length > 0) {
    return notice("warn", `There is nothing to learn ${lacking.join(", ")} from.`,
      summary.project.simulates && linkButton("#setup", "Go to Setup", ""), linkButton("#capture", "Record", ""), linkButton("#import", "Import", ""));
  }
  if (summary.faults.gates) return gateNotice(summary.faults.gates, linkButton("#capture", "Record more", ""), linkButton("#tune", "Tune events", ""));
  if (build?.state === "failed" && stale) return jobFailure("build", build);
  if (build?.state === "cancelled") return note("warn", "Cancelled. The next build goes on from the last finished epoch.");
  if (!summary.model) return summary.faults.model ? note("warn", summary.faults.model) : firstStep(summary);
  return stale ? note("warn", "The model and its scores are out of date. Press Build.")
    : build?.state === "done" && notice("good", "The model has passed its gates.", linkButton("#live", "Try it", ""), linkButton("#deploy", "Go to Deploy", ""));
}

/** @type {import("./test_scores.js").CellSource} */
const cellFrames = (model, label, predicted) =>
  get("cell", { model, label, predicted }).catch((error) => toast("bad", error.message));

/** @param {Summary} summary @returns {View} */
export function trainView(summary) {
  const button = region(), stages = region(), outcome = region(), charts = region(), test = region(), log = region();
  /** @type {Job | null} */
  let job = null;
  /** @type {Epoch[]} */
  let history = [];

  function draw() {
    const { model, faults } = summary, build = job?.name === "build" ? job : null;
    const isBuilding = build?.state === "running", text = build?.log.replace(PROGRESS_LINE, "");
    const epochs = history[0] ? `epoch ${history.length} of ${history[0].planned_epochs}` : "starting";
    const bar = [...(build?.log.matchAll(PROGRESS_LINE) ?? [])].at(-1);
    const progress = bar && build?.log.endsWith(bar[0]) ? `${bar[1].toLowerCase()}, ${bar[2]}` : "running";
    button.show([job?.name, job?.state], () => jobButton("build", "Build", job, "primary"));
    stages.show([summary.stages, isBuilding, epochs, progress], () =>
      faults.stages ? note("bad", faults.stages) : stageStrip(summary.stages, isBuilding, epochs, progress));
    outcome.show([build?.number, build?.state, !model, faults, summary.stages, unlearnable(summary)], () => advice(summary, build));
    charts.show(history, () => summary.project.has_postures && curves(history));
    test.show([summary.test, summary.contract, faults, summary.stages.find(({ name }) => name === "split")], () => [testScoreCards(summary, cellFrames), eventScoreCards(summary)]);
    log.show(text, () => Boolean(text) && h("pre", { class: "card" }, text));
  }

  return {
    root: h("div", { class: "view" },
      heading("Train", "A build runs only the stages that are out of date.", button.root),
      stages.root, outcome.root, charts.root, test.root, log.root),
    onSummary(latest) {
      summary = latest;
      draw();
    },
    async onStatus(status) {
      job = status.job;
      draw();
      history = await get("history").catch(() => history); // a build in a terminal shows too
      draw();
    },
  };
}
