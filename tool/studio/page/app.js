// The page's shell. It polls the server, and passes the latest state and key presses to the open view.
import { get } from "./api.js";
import { boardBadge } from "./board.js";
import { captureView } from "./capture_view.js";
import { dataView } from "./data_view.js";
import { deployView } from "./deploy_view.js";
import { fill, find, h, note, region } from "./dom.js";
import { droppedFiles } from "./files.js";
import { historyView } from "./history_view.js";
import { importView } from "./import_view.js";
import { liveView } from "./live_view.js";
import { newProjectView } from "./new_project_view.js";
import { nextStepLink } from "./next_step.js";
import { replayView } from "./replay_view.js";
import { setupView } from "./setup_view.js";
import { trainView } from "./train_view.js";
import { tuneView } from "./tune_view.js";

const VIEWS = [
  { key: "1", hash: "#setup", title: "Setup", make: setupView },
  { key: "2", hash: "#live", title: "Live", make: liveView },
  { key: "3", hash: "#capture", title: "Capture", make: captureView },
  { key: "4", hash: "#import", title: "Import", make: importView },
  { key: "5", hash: "#data", title: "Data", make: dataView },
  { key: "6", hash: "#train", title: "Train", make: trainView },
  { key: "7", hash: "#tune", title: "Tune", make: tuneView },
  { key: "8", hash: "#history", title: "History", make: historyView },
  { key: "9", hash: "#deploy", title: "Deploy", make: deployView },
  { key: "0", hash: "#replay", title: "Replay", make: replayView },
];
const USUAL_VIEW = VIEWS[1];
const STATUS_MS = 300, RETRY_MS = 1000;

/** @type {{summary?: Summary, status?: Status, live?: Live, view?: View}} */
const state = {};
const banner = region(), badge = region(), next = region();

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function openView() {
  const chosen = VIEWS.find(({ hash }) => hash === location.hash) ?? USUAL_VIEW;
  fill(find("nav"), VIEWS.map(({ key, hash, title }) =>
    h("a", { id: `to-${title}`, href: hash, "aria-current": hash === chosen.hash && "page" }, title, h("kbd", {}, key))));
  const { summary, status, live } = state;
  if (!summary) return;
  document.title = `${chosen.title} · ${summary.project.name} · janken`;
  find("#project").textContent = summary.project.name;
  const view = (state.view = chosen.make(summary));
  fill(find("#view"), view.root);
  view.onSummary?.(summary);
  if (status) view.onStatus?.(status);
  if (live) view.onLive?.(live);
}

/** @param {Summary} summary */
function takeSummary(summary) {
  const isSameProject = JSON.stringify(summary.project) === JSON.stringify(state.summary?.project);
  state.summary = summary;
  if (isSameProject) state.view?.onSummary?.(summary);
  else openView();
}

/** @param {boolean} hasProject */
function offerNewProject(hasProject) {
  if (hasProject === !document.body.classList.contains("no-project")) return;
  document.body.classList.toggle("no-project", !hasProject);
  find("nav").inert = !hasProject;
  if (hasProject) return;
  state.summary = undefined;
  state.view = newProjectView();
  fill(find("#view"), state.view.root);
}

async function followStatus() {
  for (let revision = 0; ; await sleep(STATUS_MS)) {
    /** @type {Status | null} */
    const status = await get("status").catch(() => null);
    if (status) offerNewProject(status.has_project);
    const fault = status ? status.has_project && status.fault : "The studio has stopped. Run `janken studio` again, and open the new address that it prints.";
    banner.show(fault, () => fault && note("bad", fault));
    document.body.classList.toggle("behind", Boolean(status?.is_behind));
    if (!status) {
      revision = 0;
      await sleep(RETRY_MS);
      continue;
    }
    if (!status.has_project) revision = 0;
    const summary = status.has_project && status.revision !== revision && !status.fault && (await get("summary").catch(() => null));
    if (summary) {
      revision = status.revision;
      takeSummary(summary);
    }
    state.status = status;
    state.view?.onStatus?.(status);
    next.show([revision, status.job?.number, status.job?.state], () => state.summary && nextStepLink(state.summary, status.job));
  }
}

/** The server answers when there is a newer frame. A hidden page asks for none. */
async function followBoard() {
  for (;;) {
    /** @type {Live | null} */
    const live = document.hidden ? null : await get("live", { seen: state.live?.sequence ?? 0 }).catch(() => null);
    if (!live) {
      await sleep(STATUS_MS);
      continue;
    }
    state.live = live;
    badge.show([live.state, live.board?.kind], () => boardBadge(live));
    state.view?.onLive?.(live);
  }
}

/**
 * Whether the focused control needs this key: a text field needs all, and a slider or checkbox a few.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLInputElement && ["range", "radio"].includes(target.type)) return key.length > 1;
  if (target instanceof HTMLInputElement && target.type === "checkbox") return key === " ";
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  const isArrow = event.key.startsWith("Arrow");
  if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event) || (event.repeat && !isArrow)) return;
  const key = (event.shiftKey && isArrow ? "shift+" : "") + event.key.toLowerCase();
  const named = VIEWS.find((view) => view.key === key);
  if (state.view?.onKey?.(key)) event.preventDefault();
  else if (named) location.hash = named.hash;
}

/**
 * Files that are dropped on a view with no use for them go to Import.
 * @param {DragEvent} event
 */
async function takeDrop(event) {
  event.preventDefault();
  const files = await droppedFiles(event);
  if (files.length === 0 || !state.summary) return;
  if (!state.view?.onFiles) {
    history.pushState(null, "", "#import");
    openView();
  }
  state.view?.onFiles?.(files);
}

/**
 * Null follows the system.
 * @param {string | null} theme
 */
function setTheme(theme) {
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (theme) localStorage.setItem("theme", (document.documentElement.style.colorScheme = theme));
  find("#theme").textContent = isDark ? "Light" : "Dark";
  find("#theme").onclick = () => setTheme(isDark ? "light" : "dark");
}

find("#banner").append(banner.root);
find("#next").append(next.root);
find("#board").append(badge.root);
addEventListener("hashchange", () => (scrollTo(0, 0), openView()));
addEventListener("keydown", takeKey);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", takeDrop);
setTheme(localStorage.getItem("theme"));
openView();
followStatus();
followBoard();
