// Sliders that pose the hand before an emulated sensor, and buttons that make it perform motions.
import { coalesced, commandBoard } from "./api.js";
import { card, classTag, h } from "./dom.js";

/** @type {[joint: string, title: string, low: number, high: number, unit: string][]} */
const SLIDERS = [
  ["thumb", "Thumb", 0, 1, ""],
  ["index", "Index", 0, 1, ""],
  ["middle", "Middle", 0, 1, ""],
  ["ring", "Ring", 0, 1, ""],
  ["little", "Little", 0, 1, ""],
  ["spread", "Spread", 0, 1, ""],
  ["pinch", "Pinch", 0, 1, ""],
  ["distance_mm", "Distance", 100, 900, " mm"],
  ["x_mm", "Right", -200, 200, " mm"],
  ["y_mm", "Up", -200, 200, " mm"],
  ["yaw_deg", "Turn", -180, 180, "°"],
  ["pitch_deg", "Tip", -90, 90, "°"],
  ["roll_deg", "Roll", -180, 180, "°"],
];

/** A pose is placed as the sensor sees it. These sliders go the other way, as the hand's owner does. */
const REVERSED = ["x_mm", "y_mm"];

/**
 * Kept when the view closes, so that the hand stays as it was left.
 * @type {Pose | undefined}
 */
let pose;
const sendPose = coalesced(() => commandBoard("pose", { pose }));

/**
 * @param {(joint: string) => boolean} isOffered @param {(joint: string, value: number) => void} move
 */
export function jointSliders(isOffered, move) {
  const sliders = SLIDERS.filter(([joint]) => isOffered(joint)).map(([joint, title, min, max, unit]) => {
    const output = h("span", { class: "muted" }), sign = REVERSED.includes(joint) ? -1 : 1;
    const input = h("input", {
      id: `joint-${joint}`, type: "range", min, max, step: unit ? 1 : 0.01, "aria-label": title,
      oninput: () => move(joint, sign * input.valueAsNumber),
    });
    /** @param {Pose} shown */
    const show = (shown) => {
      const value = sign * Number(shown[joint]) + 0; // never -0
      input.value = String(value);
      output.textContent = value.toFixed(unit ? 0 : 2) + unit;
    };
    return { root: h("label", {}, title, input, output), show };
  });
  return {
    labels: sliders.map((slider) => slider.root),
    show: (/** @type {Pose} */ shown) => sliders.forEach((slider) => slider.show(shown)),
  };
}

/** @param {Project} project @param {(pose: Pose) => void} keep */
export function poseSliders({ labels, rest_pose }, keep) {
  const sliders = jointSliders(() => true, (joint, value) => setPose({ ...pose, [joint]: value, in_view: true }));

  /** @param {Pose} next */
  function setPose(next) {
    pose = next;
    sliders.show(next);
    sendPose();
  }

  const actions = labels.map(({ pose: preset, is_built_in_motion }, label) =>
    preset ? () => setPose(preset) : is_built_in_motion && (() => commandBoard("perform", { label })));
  const buttons = actions.map((onclick, label) => onclick &&
    h("button", { onclick }, classTag(labels, label), labels[label].key && h("kbd", {}, labels[label].key)));
  setPose(pose ?? labels.find((info) => info.pose && !info.is_none)?.pose ?? rest_pose);
  return {
    root: card("Simulated hand", buttons, h("div", { class: "sliders" }, sliders.labels,
      h("button", { class: "quiet", onclick: () => pose && keep(pose) }, "Save as a posture…"))),
    /** @param {string} key */
    onKey(key) {
      const action = actions[labels.findIndex((info) => info.key === key)];
      if (action) action();
      return Boolean(action);
    },
  };
}
