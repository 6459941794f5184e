// Recorded frames, as pictures with their labels.
import { classTag, commas, counted, h, muted, percent } from "./dom.js";

/** @param {Frame} frame @param {ClassInfo[]} classes */
function caption(frame, classes) {
  if (frame.excluded) return h("small", {}, "excluded");
  if (frame.predicted !== null && frame.predicted !== frame.label) {
    return h("small", { class: "suspicion" },
      `${classes[frame.predicted]?.name}? ${percent(frame.scores[frame.predicted], 0)}`);
  }
  if (frame.suspicion) return h("small", { class: "suspicion" }, frame.distance_mm ? "no label" : "no hand");
  return h("small", {}, frame.relabelled ? "relabelled" : frame.person);
}

/** @param {{picture?: string, input?: string}} frame */
export const frameAndCrop = ({ picture, input }) => h("div", { class: "pair" },
  h("img", { src: picture, alt: "", draggable: "false" }), h("img", { src: input, alt: "", draggable: "false" }));

/** @param {Frame} frame @param {ClassInfo[]} classes @param {Record<string, any>} props */
export function thumbnail(frame, classes, props = {}) {
  return h("figure", { class: frame.excluded ? "thumb excluded" : "thumb", title: frame.id ?? "simulated", ...props },
    frameAndCrop(frame),
    h("figcaption", {},
      classTag(classes, frame.label), h("small", { class: "part" }, frame.part), caption(frame, classes)));
}

/** @param {Gallery} gallery @param {ClassInfo[]} classes */
export function thumbnailGrid({ frames, total }, classes) {
  return [
    h("div", { class: "thumbs" }, frames.map((frame) => thumbnail(frame, classes))),
    muted(frames.length < total ? `The first ${commas(frames.length)} of ${counted(total, "frame")}.` : counted(total, "frame")),
  ];
}
