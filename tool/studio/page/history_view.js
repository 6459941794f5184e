// History: the runs that `janken runs` lists, and a comparison of two of them.
import { get, messageOf, post } from "./api.js";
import { comparisonCards } from "./comparison.js";
import { between, card, empty, h, heading, linkButton, muted, note, percent, region, size, table } from "./dom.js";

/**
 * The ids that were picked. Kept when the view closes, until there is a new run.
 * @type {{a?: string, b?: string, newest?: string}}
 */
let picked = {};
/**
 * The hash of a model that is to be compared with the last one packaged.
 * @type {string | undefined}
 */
let refused;

/**
 * Opens the view on the last model that was packaged, and this one.
 * @param {string} sha256
 */
export function compareWithPackaged(sha256) {
  refused = sha256;
  location.hash = "#history";
}

/** @param {Run[]} runs */
function pickUsual(runs) {
  const sound = runs.filter((run) => !run.fault), newest = sound.at(-1)?.id;
  const isListed = [picked.a, picked.b].every((id) => sound.some((run) => run.id === id));
  if (isListed && newest === picked.newest && !refused) return;
  const b = sound.filter((run) => run.model_sha256 === refused).at(-1)?.id ?? newest, others = sound.filter((run) => run.id !== b);
  const lastVersion = (/** @type {Run} */ run) => Math.max(0, ...run.packages.map(({ version }) => version));
  if (refused) others.sort((one, other) => lastVersion(one) - lastVersion(other));
  picked = { a: others.at(-1)?.id, b, newest };
  refused = undefined;
}

/** @param {Run} run @returns {Child} */
function scoreOf({ balanced_accuracy: accuracy, interval, score }) {
  return accuracy === null ? h("small", {}, score) : [percent(accuracy), h("small", {}, between(interval))];
}

/** @param {Run} run */
const badges = ({ built, passed, packages }) => h("div", { class: "badges" },
  built && h("span", {}, "built now"), !passed && h("span", { class: "bad" }, "did not pass"),
  packages.map(({ type, version }) => h("span", { class: "good" }, `${type} v${version}`)));

/** @param {string[]} changes */
const changeList = (changes) => h("small", { title: changes.join("\n") },
  changes.slice(0, 3).join("; "), changes.length > 3 && `; and ${changes.length - 3} more`);

/** @param {Summary} summary @returns {View} */
export function historyView(summary) {
  const list = region(), comparison = region(h("div", { id: "comparison", class: "view" }));
  /** @type {Run[]} */
  let runs = [];
  let jobState = "";

  /** @param {Run} run @param {"a" | "b"} side */
  const radio = ({ id, fault }, side) => h("input", {
    id: `${side}-${id}`, type: "radio", name: side, checked: picked[side] === id, disabled: Boolean(fault), "aria-label": `${id} as ${side.toUpperCase()}`,
    onchange: () => ((picked[side] = id), compare()),
  });

  /** @param {Run} run */
  function nameField({ id, name }) {
    const field = h("input", {
      id: `name-${id}`, type: "text", value: name ?? "", placeholder: id, title: `Run ${id}. A run with a name is never pruned.`, "aria-label": `Name of ${id}`, autocomplete: "off",
      async onchange() {
        if (!(await post("name", { id, name: field.value.trim() }))) field.value = name ?? "";
        load();
      },
    });
    return field;
  }

  /** @param {Run} run @returns {Child[]} */
  function row(run) {
    const { fault, cost } = run;
    if (fault) return [run.id, "", "", h("td", { colspan: 4, class: "suspicion" }, fault)];
    const when = new Date(run.created_utc).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    return [
      [nameField(run), h("small", {}, when)], radio(run, "a"), radio(run, "b"), scoreOf(run),
      [size(cost.total_flash_bytes), h("small", {}, `${size(cost.ram_bytes)} RAM`)], changeList(run.changes), badges(run),
    ];
  }

  function compare() {
    const { a, b } = picked;
    comparison.show([a, b, summary.data, summary.clips.length], () => {
      if (!a || !b) return runs.length > 0 && muted("Build again after a change, and the two models are compared here on the same frames.");
      if (a === b) return muted("Pick two different runs to compare.");
      const waiting = h("div", { class: "card" }, muted("Scoring both on the same frames…"));
      get("compare", { a, b }).then((answer) => comparisonCards(answer, summary), (error) => note("bad", error.message))
        .then((cards) => waiting.replaceWith(cards));
      return waiting;
    });
  }

  async function load() {
    try {
      runs = await get("runs");
    } catch (error) {
      return list.show(null, () => note("bad", messageOf(error)));
    }
    pickUsual(runs);
    list.show(runs, () => runs.length === 0 ? empty("No runs yet", "Each model that you build is kept here.", linkButton("#train", "Go to Train"))
      : card("Runs", "Each score is on that day's test set. Type over an id to name its run.",
        table(["Name", "A", "B", "Score", "Flash", "What changed", ""], runs.map(row).reverse(), "runs")));
    compare();
  }

  return {
    root: h("div", { class: "view" }, heading("History", "Every model that was built, and what changed between two of them."), list.root, comparison.root),
    onSummary(latest) {
      summary = latest;
      load();
    },
    onStatus({ job }) {
      const state = `${job?.number} ${job?.state}`;
      if (jobState && state !== jobState) load();
      jobState = state;
    },
  };
}
