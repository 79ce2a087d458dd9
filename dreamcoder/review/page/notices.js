// Whether all is saved, and what stands in the way.

import { $, el, fill } from "./dom.js";

let shown = "";

export function say(message = "", { problem = false } = {}) {
  $("message").textContent = message;
  $("message").className = problem ? "complaint" : "";
}

export function showSaved(words) {
  $("saved").textContent = words;
}

export function showStopped(message) {
  shown = message;
  fill($("notices"), el("p.notice", {}, `⚠ ${message}`));
}

/** `name` gives a report's name, and `resolve` takes the choice for a clash. */
export function showState({ problem, clashes }, name, resolve) {
  if (shown === (shown = JSON.stringify([problem, clashes]))) return;
  const safe = "Your edits are safe beside the table, and go into it as soon as they can.";
  const clash = ({ clash, key, mine, theirs }) =>
    el(
      "div.notice",
      {},
      el("p", {}, el("b", {}, key ? `⚠ ${name(key)} was changed both here and in the file.` : "⚠ A report that you edited is no longer in the file.")),
      el("p", {}, key && el("button", { onclick: () => resolve(clash, true) }, "Keep mine"), ` Yours: ${mine}`),
      el("p", {}, el("button", { onclick: () => resolve(clash, false) }, key ? "Keep the file's" : "Drop my edit"), key && ` The file's: ${theirs}`),
    );
  fill($("notices"), problem && el("p.notice", {}, `⚠ ${problem} ${safe}`), clashes.slice(0, 1).map(clash));
}
