// Poses the simulated hand, and saves that as a class's posture. It needs no board.
import { coalesced, post, send, toast } from "./api.js";
import { screen } from "./board.js";
import { checkbox, h, menu, muted, note } from "./dom.js";
import { jointSliders } from "./posed_hand.js";

const JOINTS = ["thumb", "index", "middle", "ring", "little", "spread", "pinch", "roll_deg"];

/**
 * A pose from Live. Whichever class is opened starts from it, until it is saved or Setup is left.
 * @type {Pose | undefined}
 */
let offered;

/** @param {Pose} pose */
export function offerPose(pose) {
  offered = pose;
  location.hash = "#setup";
}

export const isPoseOffered = () => offered !== undefined;

addEventListener("hashchange", () => location.hash === "#setup" || (offered = undefined));

/** @param {Record<string, unknown>} description */
const inWords = (description) => Object.entries(description).map(([key, value]) =>
  value === true ? key : `${key} ${Array.isArray(value) ? value.join(" to ") : value}`).join(" · ");

/** @param {string} title @param {HTMLElement} picture */
const captioned = (title, picture) => h("figure", {}, picture, h("figcaption", {}, h("small", {}, title)));

/** @param {ClassInfo} info @param {Project} project @param {Setup} setup @returns {Child} */
export function postureEditor({ name, pose: saved }, project, { choices, settings }) {
  const postures = settings?.postures ?? {};
  const written = Object.hasOwn(postures, name) ? postures[name] : undefined;
  let pose = offered ?? saved ?? project.rest_pose;
  let keepsDirection = /"direction":"(up|down|left|right)"/.test(JSON.stringify(written) ?? "") || Boolean(saved?.roll_deg);
  const closeUp = screen("The posed hand"), depth = screen("As the sensor sees it"), input = screen("The network's input");
  const words = h("p", { id: "description", class: "muted" });
  const saveButton = h("button", { id: "save-posture", class: "primary", disabled: Boolean(saved && !offered), onclick: save }, "Save the posture");
  const sliders = jointSliders((joint) => JOINTS.includes(joint), (joint, value) => change({ ...pose, [joint]: value }));

  /** @returns {Promise<PostureDraft>} */
  const draft = () => send("posture", { pose, keeps_direction: keepsDirection });
  const redraw = coalesced(async () => {
    const drawn = await draft();
    closeUp.draw(drawn.close_up);
    depth.draw(drawn.depth);
    input.draw(drawn.input);
    words.textContent = saveButton.disabled ? "Move a slider to change it." : `Saves as: ${inWords(drawn.description)}`;
  });

  /** @param {Pose} next */
  function change(next) {
    pose = next;
    saveButton.disabled = false;
    sliders.show(pose);
    redraw();
  }

  /** @param {unknown} description @param {string} done */
  async function store(description, done) {
    if (!(await post("settings", { postures: { [name]: description } }))) return;
    offered = undefined;
    toast("good", done);
  }

  async function save() {
    await draft().then(({ description }) => store(description, `Saved the posture of “${name}”.`), (error) => toast("bad", error.message));
  }

  const startFrom = menu({ "aria-label": "Start from" }, [["", "Start from…"], ...Object.keys(choices.postures).map((each) => [each])], "", (chosen) => {
    offered = undefined;
    if (chosen) change(choices.postures[chosen]);
    startFrom.value = "";
  });
  sliders.show(pose);
  redraw();
  return [
    offered && note("warn", "This is the hand from Live. Save it here, or first choose or add another class."),
    h("div", { class: "poser" },
      captioned("The posed hand", closeUp.root),
      h("div", { class: "sliders single" }, sliders.labels, h("small", {}, "A finger at 0 is straight, and at 1 folded.")),
      h("div", { class: "view" }, captioned("Sensor", depth.root), captioned("Network input", input.root))),
    h("div", { class: "row spread" },
      checkbox("direction", "Only while it points this way", keepsDirection, (checked) => ((keepsDirection = checked), change(pose))), startFrom),
    words,
    !project.simulates && muted("This project simulates no frames (synth.frames is 0), so training does not use postures."),
    h("div", { class: "row" }, saveButton,
      written !== undefined && Object.hasOwn(choices.postures, name) &&
        h("button", { onclick: () => store(null, `“${name}” has its built-in posture again.`) }, "Use the built-in one"),
      saved && h("button", { onclick: () => store(false, `“${name}” is now learnt from recordings alone.`) }, "Use recordings alone")),
  ];
}
