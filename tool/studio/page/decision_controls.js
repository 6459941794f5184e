// A slider for each of the main decision settings.
import { card, fill, h, menu, nameTag } from "./dom.js";

/** @typedef {[key: keyof Decision, title: string, meaning: string, high: number, unit: string]} Setting */

/** @type {Setting[]} */
const POSTURE_SETTINGS = [
  ["enter", "Fires at", "The smoothed probability at which a posture fires", 1, ""],
  ["hold_ms", "After holding", "How long it must lead with that probability", 2000, "ms"],
  ["smoothing", "Smoothing", "The share that a score keeps of its value 100 ms ago", 0.9, ""],
  ["still_mm", "Still within", "How far the hand may stray. 0 lets a moving hand fire", 100, "mm"],
  ["still_ms", "Still for", "How long it must have stayed that still", 2000, "ms"],
  ["leave", "Released below", "A held posture is released under this probability", 0.8, ""],
  ["release_ms", "Released after", "How long it must stay under it", 2000, "ms"],
];
/** @type {Setting[]} */
const MOTION_SETTINGS = [
  ["motion_enter", "Fires at", "The probability at which a motion fires", 1, ""],
  ["motion_pause_ms", "Pause after", "Nothing fires for this long after a motion", 2000, "ms"],
];
/** @type {Setting} */
const PAUSE = ["pause_ms", "Pause after", "Nothing fires for this long after any event", 5000, "ms"];

/** @param {Setting} setting @param {Child} title @param {string} name @param {number} value @param {(value: number) => void} move */
function slider([key, , meaning, high, unit], title, name, value, move) {
  const output = h("span", { class: "muted" });
  const show = (/** @type {number} */ shown) => (output.textContent = unit ? `${shown} ${unit}` : shown.toFixed(2));
  const input = h("input", {
    type: "range", min: unit || key === "smoothing" ? 0 : 0.01, max: Math.max(high, value), step: { ms: 10, mm: 1 }[unit] ?? 0.01, value, "aria-label": name,
    oninput: () => (show(input.valueAsNumber), move(input.valueAsNumber)),
  });
  show(value);
  return h("label", { title: `${meaning} (decision.${key}).` }, title, input, output);
}

/**
 * @param {Setup} setup @param {ClassInfo[]} labels @param {Record<string, any>} changes so far
 * @param {(key: string, value: unknown) => void} change
 */
export function decisionControls({ decision, settings }, labels, changes, change) {
  const written = { ...settings?.decision, ...changes };

  /** @param {Setting} setting @returns {Child} */
  function control(setting) {
    const [key, title] = setting, inForce = decision?.[key] ?? 0;
    if (typeof inForce === "number") return slider(setting, title, key, written[key] ?? inForce, (value) => change(key, value));

    // The file's own numbers come first, since those in force are rounded.
    const values = new Map(Object.entries(inForce).map(([name, value]) =>
      [name, typeof written[key] === "number" ? written[key] : new Map(Object.entries(written[key] ?? {})).get(name) ?? value]));
    const root = h("div", { class: "region" });
    /** @param {string} text @param {() => void} onclick */
    const toggle = (text, onclick) => values.size > 1 && h("button", { id: `each-${key}`, class: "quiet each", "aria-label": `Set ${key} ${text}`, onclick }, text);
    /** @param {number} value */
    const setAll = (value) => (values.forEach((_, name) => values.set(name, value)), change(key, value));
    const first = () => [...values.values()][0], areAlike = () => new Set(values.values()).size === 1;

    function showCommon() {
      if (!areAlike()) setAll(first());
      fill(root, slider(setting, title, key, first(), setAll), toggle("for each gesture", showEach));
    }

    function showEach() {
      fill(root, h("span", {}, title), [...values].map(([name, value]) =>
        slider(setting, nameTag(labels, name), `${key} of ${name}`, value, (moved) => change(key, Object.fromEntries(values.set(name, moved))))),
      toggle("for all alike", showCommon));
    }

    (areAlike() ? showCommon : showEach)();
    return root;
  }

  /** @param {string} title @param {Child} children */
  const group = (title, children) => card(title, null, h("div", { class: "sliders single decision" }, children));
  const gestures = labels.filter((info) => !info.is_none);
  return h("div", { class: "view" },
    gestures.some((info) => !info.is_clip) && group("Postures", POSTURE_SETTINGS.map(control)),
    gestures.some((info) => info.is_clip) && group("Motions", MOTION_SETTINGS.map(control)),
    group("Any event", [
      control(PAUSE),
      h("label", { title: "The others fire only soon after this gesture (decision.arm)." }, "Armed by",
        menu({ id: "arm" }, [["", "nothing"], ...gestures.map(({ name }) => [name])], written.arm ?? "", (name) => change("arm", name || null))),
      h("small", {}, "Only your own streams are played with these two."),
    ]));
}
