// Import: shows what `janken import --dry-run` makes of dropped files, and then stores them.
import { coalesced, messageOf, send } from "./api.js";
import { screen } from "./board.js";
import { bar, bullets, card, commas, counted, empty, h, heading, linkButton, listed, menu, muted, nameTag, note, notice, region, table } from "./dom.js";
import { describeFiles, filePickers, upload } from "./files.js";

/**
 * The command's options: name, title, and a hint or the choices. One with neither is a flag.
 * @type {[name: string, title: string, entry?: string | string[][]][]}
 */
const OPTIONS = [
  ["person", "Person", "from the folders"],
  ["person-level", "Person's folder", "levels down; 0 for none"],
  ["person-field", "Person is in", "a column or field"],
  ["label", "Class of all", "from the files"],
  ["label-field", "Class is in", "a column or field"],
  ["map", "Their labels", "theirs=ours, …"],
  ["clips", "Each file is a clip of a motion"],
  ["rate", "Clips' rate", "frames a second"],
  ["unit", "Unit", "mm, cm, m, in or 0.25"],
  ["no-return", "No return", "one more such value"],
  ["array", "Field", "its name, or all"],
  ["from-column", "First column", "of the distances"],
  ["valid-status", "Valid statuses", "5,9"],
  ["frame-axis", "Stacked as", [["", "(N, H, W)"], ["2", "(H, N, W)"], ["3", "(H, W, N)"]]],
  ["transpose", "Frames go column by column"],
  ["skip-bad", "Leave out what cannot be read"],
  ["unchecked", "Take what does not look like depth"],
];

/**
 * Kept when the view closes. `phase` is "sending", "reading", "storing" or "" for none of them.
 * @type {{files: NamedFile[], batch?: number, sent: number, phase: string, options: Record<string, string | true>, report?: ImportReport, fault?: string}}
 */
const state = { files: [], sent: 0, phase: "", options: {} };
let redraw = () => {};

/** @param {boolean} isDry */
async function runImport(isDry) {
  const { batch, options: { map, ...rest } } = state;
  if (batch === undefined) return;
  const options = { ...rest, ...(map && { map: listed(String(map)) }), ...(isDry && { "dry-run": true }) };
  state.phase = isDry ? "reading" : "storing";
  redraw();
  /** @type {{report?: ImportReport, fault?: string}} */
  const outcome = await send(`import?batch=${batch}`, { options }).then(
    (report) => ({ report, fault: report.result ? report.result.error : report.log || "The import stopped." }),
    (error) => ({ report: undefined, fault: error.message }));
  if (batch !== state.batch) return;
  Object.assign(state, outcome, { phase: "" });
  redraw();
}

const preview = coalesced(() => runImport(true));

/**
 * The last batch's options are dropped, since one person's name or unit is wrong for the next.
 * @param {NamedFile[]} files
 */
async function take(files) {
  Object.assign(state, { files, batch: undefined, sent: 0, phase: "sending", options: {}, report: undefined, fault: undefined });
  try {
    const batch = await upload("import", files, (sent) => state.files === files && ((state.sent = sent), redraw()));
    if (state.files === files) state.batch = batch;
    preview();
  } catch (error) {
    if (state.files === files) Object.assign(state, { phase: "", fault: messageOf(error) });
    redraw();
  }
}

/** @param {Project} project */
function optionControls({ labels }) {
  const names = [...new Set(labels.map((info) => (info.is_none ? "none" : info.name)))];
  return OPTIONS.map(([name, title, entry]) => {
    const id = `option-${name}`, value = state.options[name];
    /** @param {string | boolean} given */
    function set(given) {
      if (given) state.options[name] = given;
      else delete state.options[name];
      preview();
    }
    const choices = name === "label" ? [["", String(entry)], ...names.map((each) => [each])] : entry;
    const field = h("input", {
      id, type: entry ? "text" : "checkbox", placeholder: entry, autocomplete: "off", value: entry && value, checked: value === true,
      onchange: () => set(entry ? field.value.trim() : field.checked),
    });
    const text = h("span", {}, title, h("small", {}, `--${name}`));
    return h("label", { class: entry ? "option" : "option flag", "data-option": name }, text,
      Array.isArray(choices) ? menu({ id }, choices, String(value ?? ""), set) : field);
  });
}

/** @param {Counts} counts @param {ClassInfo[]} labels */
function countTable({ classes, people }, labels) {
  const names = Object.keys(classes), rows = Object.entries(people);
  /** @param {Record<string, number>} counts */
  const cells = (counts) => names.map((name) => (counts[name] ? commas(counts[name]) : "·"));
  return table(["Person or session", ...names.map((name) => nameTag(labels, name))],
    [...rows.map(([person, counts]) => [person, ...cells(counts)]), ...(rows.length > 1 ? [["All", ...cells(classes)]] : [])]);
}

/** @param {Counts} counts */
const amount = ({ frames, clips }) => (clips === undefined ? counted(frames ?? 0, "frame") : counted(clips, "clip"));

/** @param {Understood} understood */
function readingFacts({ fields, other_fields, units, rejected_zones, lines_passed_over, notes, first_frame_mm }) {
  const distances = first_frame_mm.flat().filter((mm) => mm !== null).map(Number).sort((a, b) => a - b);
  return [
    units.length > 0 && `Distances are in ${units.join(", ")}${fields.length ? `, from ${fields.join(", ")}` : ""}.`,
    distances.length > 0 && `The first frame reaches from ${commas(distances[0])} to ${commas(distances[distances.length - 1])} mm.`,
    rejected_zones > 0 && `Dropped ${counted(rejected_zones, "zone")} with a bad status.`,
    lines_passed_over > 0 && `Passed over ${counted(lines_passed_over, "line")}.`,
    other_fields.length > 0 && `Left aside ${other_fields.join(", ")}.`,
    ...notes,
  ].filter(Boolean).map(String);
}

/** @param {ImportResult} result @param {Counts} stored */
function storedNotice({ added, duplicates, edits = [], kept, excluded }, stored) {
  const noun = stored.clips === undefined ? "frame" : "clip";
  const text = [
    `Added ${counted(added, noun)}.`,
    duplicates && `Skipped ${counted(duplicates, "duplicate")}.`,
    edits.length > 0 && `Corrected what was stored before, in ${counted(edits.length, "edit")}, which Data can undo.`,
    kept && `Kept the earlier label or person of ${counted(kept, noun)}.`,
    excluded && `Still excluded: ${counted(excluded, noun)}.`,
  ].filter(Boolean).join(" ");
  return notice("good", text, linkButton(noun === "clip" ? "#replay" : "#data", "See them", ""), linkButton("#train", "Go to Train"));
}

/** @param {ClassInfo[]} labels @returns {Child} */
function outcome(labels) {
  const { files, phase, sent, report, fault } = state, result = report?.result;
  if (phase === "sending") return [muted(`Sending ${counted(files.length, "file")}…`), bar(sent / files.length)];
  if (fault) return [note("bad", fault), muted("If this names an option, set it here, and the files are read again.")];
  if (!report || !result) return muted("Reading…");
  const picture = screen("The first frame"), { found, stored, understood } = result;
  if (report.picture) picture.draw(report.picture);
  return [
    stored ? storedNotice(result, stored) : notice("warn", `Found ${amount(found)}. Nothing is stored yet.`,
      h("button", { id: "store", class: "primary", disabled: Boolean(phase), onclick: () => runImport(false) }, phase === "storing" ? "Storing…" : `Store ${amount(found)}`)),
    h("div", { class: "understood" },
      h("figure", {}, picture.root, h("figcaption", {}, h("small", {}, "The first frame, upright"))), bullets(readingFacts(understood))),
    countTable(stored ?? found, labels),
    report.log && h("pre", {}, report.log),
  ];
}

/** @param {Summary} summary @returns {View} */
export function importView({ project }) {
  const body = region(), result = region(), actions = region();
  const options = h("div", { class: "options" });

  redraw = () => {
    const { files, fault, phase } = state, hasFiles = files.length > 0;
    actions.show(hasFiles, () => hasFiles && filePickers(take));
    body.show([hasFiles, phase === "sending"], () => {
      options.replaceChildren(...optionControls(project));
      return hasFiles ? h("div", { class: "browser wide" }, result.root, card("How to read them", null, options))
        : empty("Drop files or folders here",
          "Tables, logs, JSON, NPY, NPZ, PNG, TIFF, saved streams or sessions.\nThe class comes from a column, a PERSON/CLASS folder or the file's name.\nNothing is stored until you say so.",
          filePickers(take, "primary"));
    });
    result.show([describeFiles(files), state.sent, phase, fault, state.report], () =>
      card(describeFiles(files), phase === "reading" ? "reading…" : counted(files.length, "file"), outcome(project.labels)));
    const advice = [fault, state.report?.log, state.report?.result?.understood?.notes].join(" ");
    for (const label of options.querySelectorAll("label")) {
      label.classList.toggle("named", new RegExp(`--${label.dataset.option}(?![\\w-])`).test(advice));
    }
  };
  redraw();
  return {
    root: h("div", { class: "view" }, heading("Import", "Bring recordings that you already have.", actions.root), body.root),
    onFiles: take,
  };
}
