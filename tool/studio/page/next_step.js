// Where the project stands, and what to do next.
import { countClips } from "./coverage.js";
import { empty, h, linkButton, notice } from "./dom.js";
import { jobButton } from "./jobs.js";

/** @param {Summary} summary @param {number} label @returns {number} of real frames, or of clips */
export const countRecordings = ({ project, clips, data }, label) =>
  project.labels[label].is_clip ? countClips(clips, label) : data?.coverage.all.frames[label] ?? 0;

/** @param {Summary} summary @param {number} label */
export function isSimulated({ project }, label) {
  const { pose, is_built_in_motion } = project.labels[label];
  return is_built_in_motion || (pose !== null && project.simulates);
}

/**
 * The gestures that a build would have nothing to learn from.
 * @param {Summary} summary
 */
export const unlearnable = (summary) => summary.project.labels.filter(({ is_none }, label) =>
  !is_none && !isSimulated(summary, label) && countRecordings(summary, label) === 0);

/**
 * A missed gate stops the build, so the stages after it do not count.
 * @param {Summary} summary
 */
export const staleStage = ({ stages, faults }) => (faults.gates ? undefined : stages.find((stage) => stage.stale));

/** @param {Summary} summary */
export const hasPassedHil = ({ hil, model }) => Object.values(hil).some((run) => run.model_sha256 === model?.sha256);

/** @param {Summary} summary @param {Job | null} job @returns {[hash: string, text: string, tone: string]} */
function nextStep(summary, job) {
  const [lacking] = unlearnable(summary), build = job?.name === "build" && job.state;
  if (build === "running") return ["#train", "Wait for the build", ""];
  if (lacking?.is_clip) return ["#capture", `Record clips of “${lacking.name}”`, "warn"];
  if (lacking) return ["#setup", `Pose or record “${lacking.name}”`, "warn"];
  if (summary.faults.gates) return ["#train", "See which gate the model missed", "bad"];
  if (build === "failed" && staleStage(summary)) return ["#train", "See why the build failed", "bad"];
  if (!summary.model) return ["#train", "Build a model", ""];
  if (staleStage(summary)) return ["#train", "Build again: the model is out of date", "warn"];
  return ["#deploy", hasPassedHil(summary) ? "Download the model, or update a board" : "Check the model on a board", ""];
}

/** @param {Summary} summary @param {Job | null} job */
export function nextStepLink(summary, job) {
  const [href, text, tone] = nextStep(summary, job);
  return h("a", { href, class: tone }, h("small", {}, "Next"), text);
}

/**
 * For a view that needs a model, when there is none.
 * @param {Summary} summary @param {string} purpose
 */
export const noModel = ({ faults }, purpose) =>
  empty(faults.model ? "The model no longer fits the project" : "No model yet", faults.model ?? purpose, linkButton("#train", "Go to Train"));

/**
 * The message's first line is advice for a terminal, and each of the others is a gate.
 * @param {string} message @param {Child[]} actions
 */
export function gateNotice(message, ...actions) {
  const missed = message.split("\n").slice(1).map((line) => `• ${line.trim()}`);
  return notice("bad", missed.length > 0 ? ["The model missed a gate, so it cannot ship:", ...missed].join("\n") : message, actions);
}

/**
 * Says so if the built model is out of date, or missed a gate.
 * @param {Summary} summary @param {Job | null} job @returns {Child}
 */
export function modelWarning(summary, job) {
  const stale = staleStage(summary), build = job?.name === "build" && job.state;
  if (summary.faults.gates) return gateNotice(summary.faults.gates, linkButton("#train", "See its scores", ""));
  if (!stale) return null;
  if (build === "running") return notice("warn", `Building: ${stale.name}…`, jobButton("build", "Build", job));
  return notice("warn", `The model is out of date (${stale.name}: ${stale.stale}).`,
    build === "failed" && linkButton("#train", "See why the last build failed", ""), jobButton("build", "Build", job, "primary"));
}
