// Deploy: what the model costs, its ways out, and what the board's flash holds.
import { commandBoard, get } from "./api.js";
import { connectButtons } from "./board.js";
import { arena } from "./charts.js";
import { costTiles, layerCards } from "./costs.js";
import { card, h, heading, muted, note, region, size, table } from "./dom.js";
import { jobButton, jobFailure } from "./jobs.js";
import { modelWarning, noModel, staleStage } from "./next_step.js";
import { downloadCard, earlierRuns, updateCard } from "./ship.js";

/**
 * The latest profile, kept after its job ends and the view closes.
 * @type {{sha256: string, counts: number[]} | undefined}
 */
let profile;
/**
 * The model that was built when the profile was started.
 * @type {string | undefined}
 */
let profiled;
/** The id of the run to ship, or "" for the built model. Kept when the view closes, until the model changes. */
let chosen = "";
/** @type {string | undefined} */
let builtWhenChosen;

/** @param {Bank} bank @param {"A" | "B"} slot */
function slotCell(bank, slot) {
  return bank.slot === slot
    ? h("td", { class: "active" }, `v${bank.version} · ${size(bank.bytes ?? 0)} · ${bank.state}`)
    : h("td", { class: "muted" }, bank.slot ? "spare" : "empty");
}

/** @param {Board | null} board @param {Model | undefined} model @returns {Child} */
function slotTable(board, model) {
  if (!board) return muted("Connect a board to see what its flash holds.");
  const { slots } = board;
  if (!slots) return muted("This board does not report its slots.");
  const kinds = /** @type {const} */ (["app", "model", "data"]);
  return [
    table(["", "Slot A", "Slot B"], kinds.map((kind) => [kind, slotCell(slots[kind], "A"), slotCell(slots[kind], "B")]), "heat slots"),
    kinds.map((kind) => {
      const { rejected } = slots[kind];
      return rejected && note("warn", `Version ${rejected.version} of the ${kind} was rolled back: ${rejected.reason}.`);
    }),
    board.model_origin === "ram" && slots.model.model_sha256 !== model?.sha256 && muted("The running model is in RAM. An update puts it in flash."),
    model && board.can_load && !board.runs_our_model &&
      h("div", {}, h("button", { onclick: () => commandBoard("load") }, "Load the model into RAM")),
  ];
}

/** @param {Summary} summary @returns {View} */
export function deployView(summary) {
  const costs = region(), warning = region(), files = region(), update = region(), flash = region(), details = region();
  /** @type {Job | null} */
  let job = null;
  /** @type {Live | undefined} */
  let live;
  /** @type {Releases | undefined} */
  let releases;
  /** @type {Run[]} */
  let runs = [];
  /** The latest job when another model was chosen. What it said is not about this one. */
  let outdatedJob = 0;

  /** @param {string} id */
  function choose(id) {
    chosen = id;
    builtWhenChosen = summary.model?.sha256;
    outdatedJob = job?.number ?? 0;
    draw();
  }

  async function readReleases() {
    [releases, runs] = await Promise.all([get("releases").catch(() => releases), get("runs").then(earlierRuns, () => runs)]);
    draw();
  }

  /** @param {Model} model */
  function instructions({ sha256 }) {
    if (job?.name === "profile" && job.state === "running") profiled = sha256;
    const layers = job?.name === "profile" && job.result?.layers;
    if (layers) profile = { sha256: profiled ?? sha256, counts: layers.map((layer) => layer.instructions) };
    return profile?.sha256 === sha256 ? profile.counts : undefined;
  }

  function draw() {
    const { model, hil, faults, stages } = summary, jobState = [job?.number, job?.state], board = live?.board ?? null;
    const isReady = !faults.gates && !staleStage(summary), known = releases;
    costs.show([model?.sha256, faults.model], () => (model ? costTiles(model) : noModel(summary, "Build one to see what it costs, and to put it on a board.")));
    warning.show([model?.sha256, faults.gates, stages, jobState], () => model && modelWarning(summary, job));
    files.show([model?.sha256, isReady], () => model && downloadCard(summary, isReady));
    const run = runs.find(({ id }) => id === chosen && builtWhenChosen === model?.sha256) ?? (model ? undefined : runs[0]);
    update.show([model?.sha256, hil, jobState, isReady, known, board, live?.state, runs, run?.id], () =>
      known && updateCard(summary, known, { runs, run, choose },
        { job: job?.number === outdatedJob ? null : job, board, isReady: isReady || Boolean(run), connect: live && connectButtons(live) }));
    flash.show([board, model?.sha256], () => model && card("Flash slots", board?.kind, slotTable(board, model)));
    details.show([model?.sha256, jobState], () => model && [
      jobFailure("profile", job),
      layerCards(model, instructions(model), jobButton("profile", "Count instructions", job)),
      arena(model),
    ]);
  }

  return {
    root: h("div", { class: "view" }, heading("Deploy", "What the model costs, and how it gets to a board."),
      warning.root, costs.root,
      h("div", { class: "columns uneven" }, update.root, h("div", { class: "view" }, files.root, flash.root)), details.root),
    onSummary(latest) {
      summary = latest;
      readReleases();
    },
    onStatus(status) {
      const hasChanged = status.job?.number !== job?.number || status.job?.state !== job?.state;
      job = status.job;
      if (hasChanged) readReleases();
      else draw();
    },
    onLive(latest) {
      live = latest;
      draw();
    },
  };
}
