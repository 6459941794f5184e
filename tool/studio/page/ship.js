// The ways out for a built model: as a file, or as a signed update that is sent to the board.
import { download } from "./api.js";
import { hilResults } from "./costs.js";
import { card, h, menu, muted, note, size, table } from "./dom.js";
import { compareWithPackaged } from "./history_view.js";
import { jobButton, jobFailure, startJob } from "./jobs.js";

const LAYOUTS = [["cmake", "CMake"], ["arduino", "Arduino"], ["zephyr", "Zephyr"], ["esp-idf", "ESP-IDF"]];

/** Kept when the view closes. */
let layout = LAYOUTS[0][0];

/** @param {Summary} summary @param {boolean} isReady */
export function downloadCard({ project, model }, isReady) {
  /** @param {string} id @param {string} title @param {() => void} onclick */
  const button = (id, title, onclick, kind = "") => h("button", { id, class: kind, disabled: !isReady, onclick }, title);
  return card("For your own firmware", model?.cpu,
    muted("The library holds the model that is built now, the code that runs it, and an example."),
    h("div", { class: "row" },
      menu({ "aria-label": "Build system" }, LAYOUTS, layout, (value) => (layout = value)),
      button("library", "Download the library", () => download(`gestures-${layout}.zip`, { kind: layout }), "primary")),
    h("div", { class: "row" }, h("span", { class: "muted" }, "Or a network alone:"),
      project.has_postures && button("tflite", "model.tflite", () => download("model.tflite", { kind: "tflite" })),
      project.labels.some((info) => info.is_clip) && button("motion-tflite", "motion.tflite", () => download("motion.tflite", { kind: "motion_tflite" }))));
}

/** @param {string} title @param {boolean} isDone @param {Child} action @param {Child[]} children */
const step = (title, isDone, action, ...children) =>
  h("li", { class: isDone && "done" }, h("header", {}, h("b", {}, title), h("div", { class: "row" }, action)), children);

/** @param {Job["name"]} name @param {Job | null} job @returns {Child} */
function warningsOf(name, job) {
  const lines = job?.name === name && job.state === "done" ? job.log.match(/(?<=^warning: ).*/gm) : null;
  return lines?.map((line) => note("warn", line));
}

/** @param {Job | null} job @param {string} sha256 @param {(details: object) => void} startPackage */
function refusedAsWorse(job, sha256, startPackage) {
  if (job?.name !== "package" || job.state !== "failed" || !job.log.includes("--allow-worse")) return null;
  return [
    note("bad", job.log.match(/^janken: (.*)/m)?.[1]),
    h("div", { class: "row" },
      h("button", { class: "primary", onclick: () => compareWithPackaged(sha256) }, "See the comparison"),
      h("button", { onclick: () => startPackage({ allows_worse: true }) }, "Package it all the same")),
  ];
}

/** @param {Package[]} packages newest first @param {string} sha256 @param {Job | null} job @param {Board | null} board */
function packageTable(packages, sha256, job, board) {
  const installed = board?.slots?.model;
  return table(["Package", "Model", "For", ""], packages.map(({ version, model_sha256, target, image_bytes }) => [
    h("span", { title: size(image_bytes) }, `Version ${version}`),
    model_sha256 === sha256 ? "this one" : model_sha256.slice(0, 12),
    target,
    h("div", { class: "row end" },
      h("button", { id: `download-${version}`, class: "quiet", onclick: () => download(`model-${version}.n6fw`, { kind: "package", version: String(version) }) }, "Download"),
      installed?.version === version && installed.model_sha256 === model_sha256 ? h("span", { class: "muted" }, "on the board")
        : h("button", { id: `install-${version}`, disabled: !board || job?.state === "running", onclick: () => startJob("update", version) }, "Update the board")),
  ]), "packages");
}

/**
 * The runs that can ship in place of the built model, newest first.
 * @param {Run[]} runs
 */
export const earlierRuns = (runs) => runs.filter(({ passed, built, fault }) => passed && !built && !fault).reverse();

/** @param {Run[]} runs @param {Run | undefined} run @param {Model | undefined} model @param {Job | null} job @param {(id: string) => void} choose */
function runMenu(runs, run, model, job, choose) {
  const options = runs.map(({ id, name, score }) => [id, `${name ?? id}: ${score}`]);
  return runs.length > 0 && menu({ id: "shipped", "aria-label": "Model to ship", disabled: job?.state === "running" },
    model ? [["", "The model that is built now"], ...options] : options, run?.id ?? "", choose);
}

/**
 * Ships `run`, or else the built model.
 * @param {Summary} summary @param {Releases} releases
 * @param {{runs: Run[], run: Run | undefined, choose: (id: string) => void}} choice
 * @param {{job: Job | null, board: Board | null, isReady: boolean, connect: Child}} now
 */
export function updateCard(summary, releases, { runs, run, choose }, { job, board, isReady, connect }) {
  const sha256 = run?.model_sha256 ?? summary.model?.sha256;
  if (!sha256) return null;
  const boards = run?.hil ?? Object.keys(summary.hil).filter((kind) => summary.hil[kind].model_sha256 === sha256);
  const { has_private_key, has_public_key } = releases, isChecked = boards.length > 0;
  const chooser = runMenu(runs, run, summary.model, job, choose);
  const packages = [...releases.packages].sort((a, b) => b.version - a.version);
  const isPackaged = packages.some((each) => each.model_sha256 === sha256);
  const isInstalled = board?.slots?.model.model_sha256 === sha256;
  const nextVersion = Math.max(releases.next_version, (board?.slots?.model.highest_version ?? 0) + 1);
  const version = h("input", { id: "version", type: "number", min: 1, value: nextVersion, "aria-label": "Version" });
  const startPackage = (details = {}) => startJob("package", version.value, { run: run?.id, ...details });
  /** @param {Job["name"]} name */
  const isRunning = (name) => job?.name === name && job.state === "running";
  /** @param {boolean} isDone */
  const emphasis = (isDone) => (isDone ? "" : "primary");

  const check = step("Check that the board equals the host", isChecked,
    isRunning("hil") || (board && isReady) ? jobButton("hil", "Check the board", job, emphasis(isChecked), () => startJob("hil", "", { run: run?.id })) : !board && connect,
    jobFailure("hil", job), run ? isChecked && note("good", `This run passed on ${boards.join(" and ")}.`) : hilResults(summary));
  if (isChecked && !releases.targets.some((target) => boards.includes(target))) {
    return card("On the board", null, chooser, h("ol", { class: "procedure" }, check),
      muted("Download the library, and flash it with your own firmware. Signed updates are for janken's own firmware, which runs on a Cortex-M55."));
  }
  return card("As a signed update", "the key never reaches the browser", chooser, h("ol", { class: "procedure" }, check,
    step("Have a signing key", has_private_key, !has_private_key && !has_public_key && jobButton("keygen", "Make a key", job, emphasis(!isChecked)),
      jobFailure("keygen", job),
      has_private_key ? muted("Back up keys/signing.pem. A real board trusts it after `janken bootstrap`.")
        : has_public_key && muted("This project has only the public key. Sign with `janken package --key`, or with `janken sign`.")),
    step("Package the model", isPackaged,
      isReady && isChecked && has_private_key && [version, jobButton("package", "Package", job, emphasis(isPackaged), () => startPackage())],
      has_private_key && nextVersion === 1 && muted("No earlier package was found. If one was ever shipped, choose a version above it."),
      refusedAsWorse(job, sha256, startPackage) ?? jobFailure("package", job), warningsOf("package", job)),
    step("Update the board", isInstalled, isRunning("update") && jobButton("update", "", job),
      jobFailure("update", job), warningsOf("update", job),
      job?.name === "update" && job.state === "done" && note("good", job.log.match(/^(Installed|The board already has) .*/m)?.[0]),
      packages.length > 0 && packageTable(packages, sha256, job, board))));
}
