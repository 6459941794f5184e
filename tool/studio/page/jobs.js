// Starts, cancels and shows the commands that the server runs for us.
import { post } from "./api.js";
import { h, note } from "./dom.js";

/** @param {Job["name"]} name @param {string | number} version of a package */
export const startJob = (name, version = "", details = {}) => post(`job?${new URLSearchParams({ version: String(version) })}`, { name, ...details });

/**
 * Starts the job, or cancels it.
 * @param {Job["name"]} name @param {string} title @param {Job | null} job
 */
export function jobButton(name, title, job, kind = "", start = () => startJob(name)) {
  const isBusy = job?.state === "running";
  return isBusy && job.name === name
    ? h("button", { id: `job-${name}`, class: "busy", onclick: () => post("cancel") }, "Cancel")
    : h("button", { id: `job-${name}`, class: kind, disabled: isBusy, onclick: start }, title);
}

/** @param {Job["name"]} name @param {Job | null} job @returns {Child} */
export function jobFailure(name, job) {
  return job?.name === name && job.state === "failed" &&
    note("bad", job.log.match(/^janken: ([^]*)/m)?.[1].trim() ?? `The ${name} failed.\n${job.log}`);
}
