// Live: the sensor's picture, the network's input, the decision and the hand's place, all of one frame.
import { commandBoard } from "./api.js";
import { noBoardMessage, screen } from "./board.js";
import { card, commas, fill, h, heading, linkButton, muted, nameTag, note, region, seconds } from "./dom.js";
import { MOVES, game } from "./game.js";
import { handPlace } from "./hand_place.js";
import { poseSliders } from "./posed_hand.js";
import { offerPose } from "./posture_editor.js";
import { scoreboard } from "./scoreboard.js";

/** @param {GestureEvent[]} events @param {ClassInfo[]} labels @returns {Child} */
function eventList(events, labels) {
  if (events.length === 0) return h("li", { class: "muted" }, "None yet.");
  return events.map(({ name, repeat, time_ms }) =>
    h("li", {}, nameTag(labels, name), h("small", {}, repeat && "repeat, ", seconds(time_ms)))).reverse();
}

/** @param {Board} board @param {boolean} isBuilt @returns {Child} */
function modelAdvice(board, isBuilt) {
  if (board.runs_our_model) return null;
  if (!isBuilt) {
    return [
      muted(board.has_model ? "This model is not the project's, which is not built yet." : board.kind === "serial" ? "This board only prints frames, so it has no scores." : "The board has no model yet. Build one, and its scores appear here."),
      linkButton("#train", "Go to Train"),
    ];
  }
  return [
    note("warn", board.load_fault || "The board does not run the project's model, so its input may differ too."),
    board.can_load && h("button", { class: "primary", onclick: () => commandBoard("load") }, "Load the project's model"),
  ];
}

/** @param {Summary} summary @returns {View} */
export function liveView(summary) {
  const { project } = summary, { labels } = project;
  const depth = screen("The sensor's picture"), input = screen("The network's input");
  const rate = h("span", { id: "rate" }), hand = h("span"), decisionPane = h("div", { class: "region" });
  const body = region(), round = game(), place = handPlace(project.reach);
  const events = region(h("ol", { id: "events", class: "events" }));
  /** @type {ReturnType<typeof scoreboard> | null} */
  let scores = null;
  /** @type {ReturnType<typeof poseSliders> | null} */
  let sliders = null;

  /** @param {Board} board */
  function layOut(board) {
    scores = board.classes.length ? scoreboard(board, labels) : null;
    sliders = board.is_posable ? poseSliders(project, offerPose) : null;
    const canPlay = MOVES.every((move) => board.classes.includes(move));
    fill(decisionPane, scores?.root, modelAdvice(board, Boolean(summary.model)));
    return [
      h("div", { class: project.has_postures ? "stage" : "stage without-input" },
        card("Sensor", rate, depth.root),
        project.has_postures && card("Network input", hand, input.root),
        card("Decision", board.backend, decisionPane)),
      scores && h("div", { class: "lower" }, place.root, card("Events", "latest first", events.root)),
      h("div", { class: "lower" }, sliders?.root, canPlay && round.root),
    ];
  }

  /** @param {LiveFrame} frame @param {Board} board */
  function showFrame(frame, board) {
    depth.draw(frame.depth);
    if (frame.input) input.draw(frame.input);
    rate.textContent = `frame ${commas(frame.id)} · ${frame.rate_hz?.toFixed(0) ?? "–"} Hz · ${commas(frame.missed)} missed`;
    hand.textContent = frame.distance_mm ? `hand at ${frame.distance_mm} mm` : "no hand";
    if (frame.result) scores?.show(frame.result, frame.events.at(-1));
    if (frame.result?.track) place.show(frame.result.track);
    events.show(frame.events, () => eventList(frame.events, labels));
    round.see(board.classes[frame.result?.held ?? -1]);
  }

  return {
    root: h("div", { class: "view" }, heading("Live", "What the board sees, and what it makes of it."), body.root),
    onSummary: (latest) => (summary = latest),
    onLive(live) {
      const { state, fault, board, frame } = live;
      body.show([state, fault, board, Boolean(summary.model)], () => noBoardMessage(live) ?? (board && layOut(board)));
      if (board && frame) showFrame(frame, board);
    },
    onKey(key) {
      if (key !== " " || !round.root.isConnected) return sliders?.onKey(key) ?? false;
      round.play();
      return true;
    },
  };
}
