// Replay: plays a file or one of the project's clips through the built model, as `janken replay` does.
import { coalesced, get, post, send, toast } from "./api.js";
import { screen } from "./board.js";
import { card, commas, counted, empty, fill, h, heading, muted, note, region, seconds } from "./dom.js";
import { handPlace } from "./hand_place.js";
import { noModel } from "./next_step.js";
import { scoreboard } from "./scoreboard.js";
import { timeline } from "./timeline.js";

const LONGEST_WAIT_MS = 1000; // between two frames, when playing

/**
 * The latest choice, which is played again when the view opens or the model changes.
 * @type {File | Clip | undefined}
 */
let source;

/** @param {Clip} clip */
export function replayClip(clip) {
  source = clip;
  location.hash = "#replay";
}

/** @param {Timeline} played @param {string} title @param {Project} project @param {Child} actions */
function player(played, title, { labels, reach }, actions) {
  const depth = screen("The recorded frame"), scores = scoreboard(played, labels), place = handPlace(reach);
  const moment = h("span", { id: "moment" }), lanes = timeline(played, labels, seek), playTitle = h("span", {}, "Play");
  let frame = 0, timer = 0;

  const showFrame = coalesced(async () => {
    const index = frame;
    /** @type {{depth: Pixels, result: Result}} */
    const { depth: picture, result } = await get("replay", { number: played.number, frame: index });
    depth.draw(picture);
    scores.show(result, played.events.filter((event) => event.frame <= index).at(-1));
    if (result.track) place.show(result.track);
    moment.textContent = `frame ${commas(index)} · ${seconds(played.time_ms[index])}`;
  });

  /** @param {number} to */
  function seek(to) {
    frame = Math.max(0, Math.min(to, played.frames - 1));
    lanes.point(frame);
    showFrame();
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
    playTitle.textContent = "Play";
  }

  /** @param {number} from */
  function play(from) {
    seek(from);
    if (frame === played.frames - 1 || !lanes.root.isConnected) return pause();
    playTitle.textContent = "Pause";
    timer = setTimeout(() => play(frame + 1), Math.min(played.time_ms[frame + 1] - played.time_ms[frame], LONGEST_WAIT_MS));
  }

  const toggle = () => (timer ? pause() : play(frame === played.frames - 1 ? 0 : frame));
  /** @type {Record<string, () => void>} */
  const keys = {
    " ": toggle,
    arrowleft: () => seek(frame - 1),
    arrowright: () => seek(frame + 1),
    "shift+arrowleft": () => seek(played.events.filter((event) => event.frame < frame).at(-1)?.frame ?? 0),
    "shift+arrowright": () => seek(played.events.find((event) => event.frame > frame)?.frame ?? played.frames),
  };
  seek(played.events[0]?.frame ?? 0);
  return {
    keys,
    root: [
      played.assumed_rate_hz !== null &&
        note("warn", `The file has no times, so it plays at ${played.assumed_rate_hz} frames a second. Fill in the rate if that is wrong.`),
      card(title, [actions, h("button", { id: "play", class: "primary", onclick: toggle }, playTitle, h("kbd", {}, "space"))],
        muted(`${counted(played.events.length, "event")} in ${counted(played.frames, "frame")} (${seconds(played.duration_ms)}).${played.track.length ? "" : " No hand was found."}`),
        lanes.root),
      h("div", { class: "stage replayed" }, card("Sensor", moment, depth.root), place.root, card("Decision", null, scores.root)),
    ],
  };
}

/** @param {Summary} summary @returns {View} */
export function replayView(summary) {
  const { project } = summary;
  const body = h("div", { class: "region" }), clipMenu = region();
  const rate = h("input", { id: "replay-rate", type: "number", min: 1, max: 250, step: "any", placeholder: "its own", onchange: replay });
  const picker = h("input", { id: "file", type: "file", hidden: true, onchange: () => open(picker.files?.[0]) });
  /** @type {Record<string, () => void>} */
  let keys = {};
  /** @type {string | undefined | null} */
  let shownModel = null;
  let latestRequest = 0;

  /** @param {Clip} clip */
  const clipTitle = ({ id, person, label }) => `${project.labels[label].name} · ${person} · ${id.slice(-6)}`;

  /** @param {Clip} clip */
  async function exclude({ id }) {
    if (!(await post("edit", { action: "exclude", targets: [id] }))) return;
    toast("good", "Excluded the clip. Undo edit, in Data, takes that back.");
    source = undefined;
    replay();
  }

  /** @param {File | Clip} chosen @returns {Promise<ReturnType<typeof player>>} */
  async function load(chosen) {
    if (chosen instanceof File) {
      return player(await send(`upload/replay?${new URLSearchParams({ rate: rate.value })}`, chosen), chosen.name, project, null);
    }
    const excludeButton = h("button", { id: "exclude", onclick: () => exclude(chosen) }, "Exclude this clip");
    return player(await send("replay", { clip: chosen.id }), clipTitle(chosen), project, excludeButton);
  }

  async function replay() {
    const request = ++latestRequest;
    keys = {};
    showClips();
    if (!summary.model) return fill(body, noModel(summary, "A recording is played through the built model."));
    if (!source) return fill(body, empty("Nothing is open", "Drop a recording here, of any kind that `janken import` reads. It is not added to the project."));
    fill(body, muted("Playing…"));
    const shown = await load(source).catch((error) => ({ root: note("bad", error.message), keys: {} }));
    if (request !== latestRequest) return;
    keys = shown.keys;
    fill(body, shown.root);
  }

  /** @param {File | Clip | undefined} chosen */
  function open(chosen) {
    source = chosen ?? source;
    picker.value = ""; // or choosing the same file again would go unnoticed
    replay();
  }

  function showClips() {
    const { clips } = summary, id = source instanceof File ? undefined : source?.id;
    clipMenu.show([clips, id], () => {
      const menu = h("select", { id: "clip", "aria-label": "Clip", onchange: () => open(clips[menu.selectedIndex - 1]) },
        h("option", {}, "Choose a clip…"), clips.map((clip) => h("option", { selected: clip.id === id }, clipTitle(clip))));
      return clips.length > 0 && menu;
    });
  }

  return {
    root: h("div", { class: "view" }, heading("Replay", "What the model makes of a recording.",
      clipMenu.root, h("label", { class: "row muted" }, "A file's rate, Hz", rate), picker,
      h("button", { class: "primary", onclick: () => picker.click() }, "Open a file")), body),
    onSummary(latest) {
      summary = latest;
      showClips();
      if (latest.model?.sha256 !== shownModel) replay();
      shownModel = latest.model?.sha256;
    },
    onFiles: ([{ file }]) => open(file),
    onKey(key) {
      const action = Object.hasOwn(keys, key) && keys[key];
      if (action) action();
      return Boolean(action);
    },
  };
}
