// An empty folder: choose the sensor and the gestures, as `janken init` does.
import { get, post, toast } from "./api.js";
import { card, fill, h, heading, menu, muted, region } from "./dom.js";

/**
 * Buttons that switch names on and off, and a field for names of one's own.
 * @param {string} noun @param {string[]} builtIn @param {string[]} initial
 * @param {(a: string, b: string) => boolean} areSame whether two built-in names mean one gesture
 */
function namePicker(noun, builtIn, initial, areSame) {
  let chosen = initial;
  const chips = region(h("div", { class: "row chips" }));
  const field = h("input", { id: `own-${noun}`, type: "text", autocomplete: "off", placeholder: `A ${noun} of your own`, "aria-label": `A ${noun} of your own` });

  /** @param {string} name */
  function toggle(name) {
    chosen = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen.filter((each) => !areSame(each, name)), name];
    draw();
  }

  function addTyped() {
    const name = field.value.trim();
    if (name && name !== "none" && !chosen.includes(name)) toggle(name);
    field.value = "";
  }

  const draw = () => chips.show(chosen, () => [...new Set([...builtIn, ...chosen])].map((name, i) =>
    h("button", { id: `${noun}-${i}`, "aria-pressed": String(chosen.includes(name)), onclick: () => toggle(name) }, name)));
  draw();
  return {
    root: [chips.root, h("form", { class: "row entry", onsubmit: (/** @type {Event} */ event) => (event.preventDefault(), addTyped()) }, field, h("button", {}, "Add"))],
    /** A name that was typed but not added counts too. */
    names: () => (addTyped(), chosen),
  };
}

/** @param {Setup} setup @returns {Child} */
function form({ folder, choices: { sensors, cpus, postures, motions } }) {
  const known = Object.entries(sensors).sort(([, a], [, b]) => b.width - a.width);
  let sensor = known[0][0], cpu = cpus[0];
  const zones = h("input", { id: "zones", type: "text", placeholder: "such as 16x16", "aria-label": "Zones", hidden: true });
  const posturePicker = namePicker("posture", Object.keys(postures), ["rock", "paper", "scissors"],
    (a, b) => Object.hasOwn(postures, a) && JSON.stringify(postures[a]) === JSON.stringify(postures[b]));
  const motionPicker = namePicker("motion", motions, [], () => false);

  async function create() {
    const choices = { sensor: sensor || zones.value.trim(), cpu, classes: ["none", ...posturePicker.names()], motions: motionPicker.names() };
    if (await post("init", choices)) location.hash = "#setup";
  }

  return [
    heading("New project", `It will be made in ${folder}`, h("button", { id: "create", class: "primary", onclick: create }, "Make the project")),
    card("Sensor and processor", null,
      h("div", { class: "fields" },
        h("label", { for: "sensor" }, "Sensor"),
        h("div", { class: "row" }, menu({ id: "sensor", class: "wide" }, [
          ...known.map(([name, { width, height, fov_x_deg }]) => [name, `${name.toUpperCase()} · ${width}×${height} zones · ${fov_x_deg}°`]),
          ["", "Another sensor"],
        ], sensor, (value) => (zones.hidden = Boolean((sensor = value)))), zones),
        h("label", { for: "cpu" }, "Core"),
        h("div", {}, menu({ id: "cpu" }, cpus.map((name) => [name]), cpu, (value) => (cpu = value)))),
      muted("The sensor is chosen once. Everything else can be changed later, and you need no board to start.")),
    h("div", { class: "columns" },
      card("Postures", "a hand that is held still", posturePicker.root,
        muted("Built-in ones need no recordings, and you can pose your own in the next step. The class “none” is added for everything else.")),
      card("Motions", "a hand that moves", motionPicker.root, muted("Built-in ones need no recordings. Your own need clips."))),
  ];
}

/** @returns {View} */
export function newProjectView() {
  const root = h("div", { class: "view" });
  get("setup").then((setup) => fill(root, form(setup)), (error) => toast("bad", error.message));
  return { root };
}
