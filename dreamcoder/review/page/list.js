// The list of reports: their order, narrowing it, and the progress.

import { $, count, el, fill } from "./dom.js";
import { ask } from "./server.js";

/** The sign and the words for each stage, with what needs a look first. */
export const STAGES = {
  unfinished: ["◐", "Unfinished"],
  doubtful: ["!", "Needs a look"],
  unchecked: ["○", "Not checked"],
  uncoded: ["○", "Not coded yet"],
  done: ["✓", "Done"],
  skipped: ["–", "Skipped"],
};
const RANKS = Object.keys(STAGES);
//: How many lines are drawn on each side of the one in hand, of what may be many thousands.
const AROUND = 40;
const isLeft = (line) => line.stage !== "done" && line.stage !== "skipped";

export class List {
  lines = new Map();
  shown = [];
  #found = null;
  #drawn = new Map();

  constructor(onOpen) {
    this.onOpen = onOpen;
    for (const id of ["order", "stage", "series"]) $(id).onchange = () => this.arrange();
    $("search").oninput = () => this.search();
  }

  /** The order stays as it was, so that a report doesn't move once it is accepted. */
  load({ lines, blind }) {
    const same = lines.length === this.lines.size && lines.every((line) => this.lines.has(line.key));
    this.blind = blind;
    this.lines = new Map(lines.map((line, index) => [line.key, { ...line, number: index + 1 }]));
    if (same) return this.draw();
    const series = [...new Set(lines.map((line) => line.series))];
    const stages = RANKS.filter((stage) => !blind || !["doubtful", "unchecked"].includes(stage));
    fill($("series"), new Option("All series", ""), series.map((name) => new Option(name, name)));
    fill($("stage"), new Option("Any status", ""), stages.map((stage) => new Option(STAGES[stage][1], stage)));
    $("series").hidden = series.length < 2;
    $("order").hidden = blind;
    this.arrange();
  }

  async search() {
    const words = $("search").value.trim();
    const found = words ? new Set(await ask("search", { words })) : null;
    if (words !== $("search").value.trim()) return;
    this.#found = found;
    this.arrange();
  }

  arrange() {
    const fits = (line) =>
      (!this.#found || this.#found.has(line.key)) && ["stage", "series"].every((id) => ["", line[id]].includes($(id).value));
    const lines = [...this.lines.values()].filter(fits);
    const need = (line) => 2 * RANKS.indexOf(line.stage) + (isLeft(line) ? (line.confidence ?? 1) : 0);
    if ($("order").value === "need" && !this.blind) lines.sort((a, b) => need(a) - need(b));
    this.shown = lines.map((line) => line.key);
    this.draw();
  }

  name(key) {
    const { series, id, number } = this.lines.get(key);
    return this.blind ? `Report ${number}` : `${series} ${id}`;
  }

  /** Notes the report in hand, and its stage. */
  take(line) {
    const [known, last] = [this.lines.get(line.key), this.current];
    if (last === line.key && known.stage === line.stage) return;
    this.current = Object.assign(known, line).key;
    const at = this.shown.indexOf(line.key);
    const near = [at - 1, at, at + 1].every((index) => !this.shown[index] || this.#drawn.has(this.shown[index]));
    if (at < 0 || !near) return this.draw();
    for (const key of new Set([last, line.key])) this.#drawn.get(key)?.replaceWith(this.#line(this.lines.get(key), key === line.key));
    this.#showPlace(line.key);
  }

  neighbour(by) {
    return this.shown[this.shown.indexOf(this.current) + by];
  }

  /** The next report that is still to do, from the top again if need be. */
  nextLeft() {
    const at = this.shown.indexOf(this.current) + 1;
    return [...this.shown.slice(at), ...this.shown.slice(0, at)].find((key) => isLeft(this.lines.get(key)));
  }

  get left() {
    let left = 0;
    for (const line of this.lines.values()) left += isLeft(line);
    return left;
  }

  draw(centre = this.current) {
    const at = Math.max(this.shown.indexOf(centre), 0);
    const [first, end] = [Math.max(at - AROUND, 0), at + AROUND];
    this.#drawn.clear();
    const more = (words, index) => el("li", {}, el("button.more", { onclick: () => this.draw(this.shown[index]) }, words));
    fill(
      $("lines"),
      first > 0 && more(`${count(first, "report")} above`, first),
      this.shown.slice(first, end).map((key) => this.#line(this.lines.get(key), key === this.shown[at])),
      end < this.shown.length && more(`${count(this.shown.length - end, "report")} below`, end),
    );
    this.#showPlace(this.shown[at]);
  }

  #showPlace(key) {
    requestAnimationFrame(() => this.#drawn.get(key)?.scrollIntoView({ block: "nearest" }));
    const [all, left] = [this.lines.size, this.left];
    $("found").textContent = this.shown.length < all ? `${this.shown.length.toLocaleString("en")} of ${count(all, "report")}` : "";
    $("progress").textContent = `${left.toLocaleString("en")} of ${all.toLocaleString("en")} left`;
    Object.assign($("bar"), { max: all, value: all - left });
  }

  #line({ key, stage, opening }, isCentre) {
    const [sign, words] = STAGES[stage];
    const button = el(
      `button.line.${stage}`,
      { onclick: () => this.onOpen(key), ariaCurrent: key === this.current ? "true" : null, tabIndex: isCentre ? 0 : -1 },
      el("span.sign", { title: words, ariaLabel: words, role: "img" }, sign),
      el("span", {}, el("b", {}, this.name(key)), el("small", {}, opening)),
    );
    return this.#drawn.set(key, el("li", {}, button)).get(key);
  }
}
