// What the views share about the board: its pictures, and the message for when there is none.
import { commandBoard } from "./api.js";
import { empty, h } from "./dom.js";

/**
 * A canvas with a pixel for each zone.
 * @param {string} label
 */
export function screen(label) {
  const root = h("canvas", { role: "img", "aria-label": label, width: 54, height: 42 });
  const context = /** @type {CanvasRenderingContext2D} */ (root.getContext("2d"));
  return {
    root,
    /** @param {Pixels} picture grey or RGB */
    draw({ width, height, pixels }) {
      if (root.width !== width || root.height !== height) Object.assign(root, { width, height });
      const bytes = atob(pixels), channels = bytes.length / (width * height);
      const image = context.createImageData(width, height);
      image.data.fill(255);
      for (let i = 0; i < width * height; i++) {
        for (let colour = 0; colour < 3; colour++) {
          image.data[4 * i + colour] = bytes.charCodeAt(channels * i + (colour % channels));
        }
      }
      context.putImageData(image, 0, 0);
    },
  };
}

/** @param {string} to @param {string} text */
function connectButton(to, text, kind = "") {
  return h("button", { id: `connect-${to}`, class: kind, onclick: () => commandBoard("connect", { to }) }, text);
}

/**
 * The ways to get a board, while there is none.
 * @param {Live} live @returns {Child}
 */
export function connectButtons({ state, port }) {
  const emulate = connectButton("emu", "Use the emulated board", "primary"), own = connectButton("given", "Connect my board");
  return state === "off" ? [emulate, own] : state === "waiting" && (port === "emu" ? own : emulate);
}

/**
 * Null while there is a board.
 * @param {Live} live
 */
export function noBoardMessage(live) {
  switch (live.state) {
    case "connected":
      return null;
    case "connecting":
      return empty("Connecting…", "The picture appears in a moment.");
    case "lent":
      return empty("The board is being checked or updated", "It comes back when that ends.");
    case "off":
      return empty("The board is disconnected", "Commands in a terminal can use it meanwhile.", connectButtons(live));
    case "waiting":
      return empty("Waiting for a board", `${live.fault}\nThe studio connects as soon as it can.`, connectButtons(live));
  }
}

/**
 * The board's status, for the sidebar.
 * @param {Live} live @returns {Child}
 */
export function boardBadge({ state, board }) {
  const titles = { connected: board?.kind, connecting: "Connecting", lent: "In use", off: "Disconnected", waiting: "No board" };
  return [
    h("span", { class: "tag", style: { "--colour": board ? "var(--good)" : "var(--warn)" } }, titles[state]),
    board && [
      h("small", {}, board.kind === "serial" ? "prints frames as text" : `${board.emulated ? "emulated, " : ""}firmware ${board.version}`),
      connectButton("nothing", "Disconnect", "quiet"),
    ],
  ];
}
