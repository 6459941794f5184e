// Rock, paper, scissors against the board. Your move is the gesture that the board holds.
import { card, fill, h, muted } from "./dom.js";

/** Each beats the one before it. */
export const MOVES = ["rock", "paper", "scissors"];
const BEAT_MS = 700, PATIENCE_MS = 3000;
const wins = { you: 0, board: 0 };

export function game() {
  const call = h("div", { class: "call", role: "status" }), score = h("span");
  const button = h("button", { class: "primary", onclick: play }, "Play a round", h("kbd", {}, "space"));
  let isPlaying = false;
  /**
   * Set while the round waits for a gesture.
   * @type {((move: string | null) => void) | null}
   */
  let takeMove = null;

  /** @param {string} title @param {string} detail */
  function announce(title, detail) {
    fill(call, h("b", {}, title), muted(detail));
    score.textContent = `You ${wins.you} : ${wins.board} Board`;
  }

  /** @param {string} yours @param {string} theirs */
  function judge(yours, theirs) {
    const lead = (MOVES.indexOf(yours) - MOVES.indexOf(theirs) + 3) % 3;
    if (lead > 0) wins[lead === 1 ? "you" : "board"]++;
    announce(["A draw", "You win", "The board wins"][lead], `Your ${yours} against its ${theirs}.`);
  }

  async function play() {
    if (isPlaying) return;
    isPlaying = true;
    const theirs = MOVES[Math.floor(Math.random() * MOVES.length)]; // before it has seen yours
    for (const word of ["Jan…", "ken…", "pon!"]) {
      announce(word, "Show your move on “pon”.");
      await new Promise((resolve) => setTimeout(resolve, BEAT_MS));
    }
    const yours = await new Promise((resolve) => {
      takeMove = resolve;
      setTimeout(() => resolve(null), PATIENCE_MS);
    });
    takeMove = null;
    isPlaying = false;
    if (yours) judge(yours, theirs);
    else announce("No move seen", "Hold the gesture still, facing the sensor.");
  }

  announce("Ready?", "The board picks its move before it sees yours.");
  return {
    root: card("Rock, paper, scissors", score, call, button),
    play,
    /** @param {string | undefined} held */
    see(held) {
      if (held && MOVES.includes(held)) takeMove?.(held);
    },
  };
}
