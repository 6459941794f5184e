// Setup: the gestures, their postures, and a few more of the settings in janken.json.
import { get, post, toast } from "./api.js";
import { card, checkbox, classTag, counted, h, heading, linkButton, menu, muted, region } from "./dom.js";
import { countRecordings, isSimulated, unlearnable } from "./next_step.js";
import { isPoseOffered, postureEditor } from "./posture_editor.js";

/**
 * The name of the gesture that is open. Kept when the view closes, as it does after each change.
 * @type {string | undefined}
 */
let opened;

/** @param {Summary} summary @param {number} label */
function learntFrom(summary, label) {
  const { is_clip, is_none } = summary.project.labels[label], count = countRecordings(summary, label);
  const sources = [isSimulated(summary, label) && "simulated", count > 0 && counted(count, is_clip ? "clip" : "frame")].filter(Boolean);
  if (sources.length > 0 || is_none) return h("small", {}, sources.join(" + "));
  return h("small", { class: "suspicion" }, is_clip ? "needs clips" : "needs a posture");
}

/**
 * A field and its button, which Enter presses too.
 * @param {Record<string, any>} props of the field @param {string} title @param {(text: string) => void} submit
 */
function textForm(props, title, submit) {
  const field = h("input", { type: "text", autocomplete: "off", required: true, ...props });
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), submit(field.value.trim()));
  return h("form", { class: "row entry", onsubmit }, field, h("button", {}, title));
}

/** @param {"classes" | "motions"} list @param {Setup} setup @param {string[]} builtIn */
function addForm(list, { settings }, builtIn) {
  const noun = list === "classes" ? "posture" : "motion", names = settings?.[list] ?? [];
  return [
    textForm({ id: `new-${noun}`, list: `built-in-${list}`, placeholder: `A new ${noun}`, "aria-label": `A new ${noun}` }, "Add", async (name) => {
      if (await post("settings", { [list]: [...names, name] })) opened = name;
    }),
    h("datalist", { id: `built-in-${list}` }, builtIn.filter((name) => !names.includes(name)).map((value) => h("option", { value }))),
  ];
}

/** @param {ClassInfo} info @param {Setup} setup */
function remove({ name, is_clip }, { settings }) {
  if (!confirm(`Remove “${name}” from the project? Its recordings are kept, and return if you add it again.`)) return;
  const list = is_clip ? "motions" : "classes", names = (settings?.[list] ?? []).filter((each) => each !== name);
  post("settings", { [list]: names });
}

/** @param {ClassInfo} info @param {Summary} summary @param {Setup} setup */
function gestureCard(info, { project }, setup) {
  const { name, is_none, is_clip, is_built_in_motion } = info;
  const record = h("div", { class: "row" }, linkButton("#capture", "Record", ""), linkButton("#import", "Import", ""));
  if (is_none) {
    return card(name, null, muted("Everything that must not fire: no hand, other postures, and objects. Recordings of those make false events rarer."), record);
  }
  const rename = textForm({ id: "rename", value: name, "aria-label": "Name" }, "Rename", async (label) => {
    if (label !== name && (await post("edit", { action: "rename", from: name, label }))) opened = label;
  });
  return card(`${is_clip ? "Motion" : "Posture"} “${name}”`, [rename, h("button", { onclick: () => remove(info, setup) }, "Remove")],
    !is_clip ? postureEditor(info, project, setup) : [
      muted(is_built_in_motion ? "The simulator performs this motion, so it needs no clips. Clips of real people make it more reliable."
        : "The simulator does not know this motion. Record ten or more clips of it, or import a file for each performance."),
      record,
    ]);
}

/** @param {NonNullable<Setup["settings"]>} settings @param {Choices} choices @param {boolean} hasPostures */
function settingsCard({ sensor, cpu, train }, { cpus }, hasPostures) {
  /** @param {object} changes */
  const save = async (changes) => (await post("settings", changes)) && toast("good", "Saved in janken.json.");
  const epochs = h("input", {
    id: "epochs", type: "number", min: 1, placeholder: "auto", value: typeof train.epochs === "number" && train.epochs,
    onchange: () => save({ train: { epochs: epochs.value ? epochs.valueAsNumber : "auto" } }),
  });
  return card("Sensor, core and training", "janken.json has the other settings", h("div", { class: "row settings" },
    h("label", { class: "row" }, "Rotate the picture by",
      menu({ id: "rotate" }, ["0", "90", "180", "270"].map((each) => [each, `${each}°`]), String(sensor?.rotate_deg ?? 0), (value) => save({ sensor: { rotate_deg: Number(value) } }))),
    checkbox("mirror", "Mirror it", Boolean(sensor?.mirror), (mirror) => save({ sensor: { mirror } })),
    h("label", { class: "row" }, "Core", menu({ id: "cpu" }, cpus.map((name) => [name]), cpu ?? cpus[0], (value) => save({ cpu: value }))),
    hasPostures && h("label", { class: "row" }, "Epochs", epochs)),
    muted("To check the first two in Live, face the sensor and hold a hand high and to your right. It should be at the top left."));
}

/** @param {Summary} summary @returns {View} */
export function setupView(summary) {
  const { project } = summary, { labels } = project;
  const list = region(), detail = region(), others = region();
  /** @type {Setup | undefined} */
  let setup;
  if (isPoseOffered() && !project.classes.some(({ name, is_none }) => name === opened && !is_none)) {
    opened = [...unlearnable(summary), ...labels].find((info) => !info.is_clip && !info.is_none)?.name;
  }

  /** @param {ClassInfo} shown @param {boolean} areClips */
  const gestureButtons = (shown, areClips) => h("div", { class: "choices single" }, labels.map((info, label) =>
    info.is_clip === areClips && !(info.is_none && (areClips || !project.has_postures)) &&
    h("button", { id: `gesture-${label}`, "aria-pressed": String(info === shown), onclick: () => ((opened = info.name), draw()) },
      classTag(labels, label), learntFrom(summary, label))));

  function draw() {
    if (!setup?.settings) return;
    const read = setup, { choices, settings } = setup;
    const shown = labels.find(({ name }) => name === opened) ?? unlearnable(summary)[0] ?? labels.find((info) => !info.is_none) ?? labels[0];
    opened ??= shown.name;
    list.show([shown.name, labels.map((_, label) => countRecordings(summary, label))], () => [
      card("Postures", null, gestureButtons(shown, false), addForm("classes", read, Object.keys(choices.postures))),
      card("Motions", null, gestureButtons(shown, true), addForm("motions", read, choices.motions)),
    ]);
    detail.show([shown.name, settings.postures], () => gestureCard(shown, summary, read));
    others.show([settings.sensor, settings.cpu, settings.train], () => settingsCard(settings, choices, project.has_postures));
  }

  return {
    root: h("div", { class: "view" },
      heading("Setup", `What the project recognises, with a sensor of ${project.sensor.join("×")} zones.`),
      h("div", { class: "master" }, h("div", { class: "view" }, list.root), detail.root), others.root),
    async onSummary(latest) {
      summary = latest;
      setup = await get("setup").catch(() => setup);
      draw();
    },
  };
}
