// The report in hand, what can be done to it, and the keys that do it.

import { Chooser } from "./chooser.js";
import { codesOf, showCodes } from "./codes.js";
import { $, count, el, fill, ruleText } from "./dom.js";
import { List, STAGES } from "./list.js";
import { say, showSaved, showState, showStopped } from "./notices.js";
import { Person } from "./person.js";
import { ask, Refusal } from "./server.js";
import { Text } from "./text.js";

const POLL_MS = 1500;
//: An Enter this soon after a code's last key is habit, and must not accept the report.
const HABIT_MS = 600;
const NO_CODES = "This report has no codes yet. Accept it once more if it really has none.";

const [scheme, table] = await Promise.all([ask("scheme"), ask("table")]);
scheme.categories.forEach((category, place) => (category.place = place));
const person = new Person(scheme, table.person);
const list = new List((key) => work(() => open(key)));
const text = new Text({ onSelect: () => chooser.takeSelection() || choose(), onOpen: choose });
const chooser = new Chooser(text, scheme, { save, remove, settle, close: rest });
const history = { undo: [], redo: [] };
let [report, codes, revision, typedAt] = [null, [], table.state.revision, -Infinity];

// One thing happens at a time, and keys that are typed meanwhile wait their turn.

let [queue, busy, typedAhead] = [Promise.resolve(), 0, []];

function work(task) {
  document.body.ariaBusy = String(Boolean(++busy));
  queue = queue
    .then(task)
    .catch(fail)
    .finally(() => {
      busy--;
      while (!busy && typedAhead.length) press(typedAhead.shift());
      document.body.ariaBusy = String(Boolean(busy));
    });
}

async function fail(error) {
  typedAhead = [];
  if (!(error instanceof Refusal)) return showStopped(error.message);
  await reload().catch(() => {});
  say(error.message, { problem: true });
}

// Showing

function show(next) {
  const fresh = next.line.key !== report?.line.key;
  if (chooser.draft) chooser.close();
  [report, codes] = [next, codesOf(next, scheme)];
  const { key, stage, confidence } = report.line;
  list.take(report.line);
  window.history.replaceState(null, "", `#${key}`);
  const sure = stage !== "done" && confidence !== null && ` · confidence ${confidence.toFixed(2)}`;
  fill(
    $("heading"),
    el("h2", {}, list.name(key)),
    el(`span.stage.${stage}`, {}, STAGES[stage].join(" ")),
    el("span.quiet", {}, `dreamer: ${report.age}`, sure),
    report.remarks.map((remark) => el("p.remark", {}, remark)),
  );
  text.show(report.text, codes, { fresh });
  showCodes(report, codes, scheme, { open: choose, add: () => choose(), remove, include, point });
  if (fresh) $("reading").scrollTop = $("codes").scrollTop = 0;
  for (const way of ["undo", "redo"]) $(way).disabled = !history[way].length;
  rest();
}

function rest() {
  $("reading").focus({ preventScroll: true });
}

function point(span, reveal) {
  text.point(span);
  if (reveal) text.reveal(span);
}

function toggleList(wanted) {
  $("toggle-list").ariaExpanded = String(document.body.classList.toggle("listing", wanted));
  if (wanted !== false) list.draw();
}

const fetchReport = (key) => ask("report", { key, person: person.value });

async function open(key) {
  if (!key) return;
  toggleList(false);
  say();
  show(await fetchReport(key));
}

function takeState(state) {
  const resolve = (clash, keep_mine) => work(() => ask("resolve", { clash, keep_mine }).then(reload));
  showState(state, (key) => list.name(key), resolve);
}

/** Takes in what another tab or program has changed. */
async function reload() {
  const now = await ask("table");
  revision = now.state.revision;
  list.load(now);
  takeState(now.state);
  const next = await fetchReport(list.lines.has(list.current) ? list.current : now.lines[0].key);
  if (JSON.stringify(next) !== JSON.stringify(report)) show(next);
}

async function poll() {
  try {
    const state = await ask("state");
    if (state.revision === revision) takeState(state);
    else if (!busy && !chooser.draft) work(reload);
  } catch (error) {
    showStopped(error.message);
  }
  setTimeout(poll, POLL_MS);
}

// Changing

async function send(name, question) {
  showSaved("Saving…");
  const { line, version } = report;
  const saved = await ask(name, { key: line.key, version, person: person.value, ...question }).catch((error) => {
    showSaved("⚠ Not saved");
    throw error;
  });
  if (saved.state.revision === revision + 1) revision++;
  showSaved("✓ Saved");
  report = saved.report.line.key === line.key ? saved.report : report;
  return saved;
}

/** Sends requests that are undone as one. `then` runs once they are saved and shown. */
function change(requests, then) {
  const { key } = report.line;
  work(async () => {
    if (key !== report.line.key) return;
    if (!report.by_model && !person.isKnown && !(await person.ask())) return;
    const [steps, before] = [[], codes];
    let saved;
    for (const request of requests) steps.unshift((saved = await send(...request)).step);
    history.undo.push({ key, steps });
    history.redo = [];
    say();
    show(saved.report);
    await then?.(before, saved);
  });
}

const act = (action) => ["act", { action }];
const removal = ({ category, index }) => act({ type: "remove", category: category.name, index });

function choose(code = null) {
  if (busy) return work(() => chooseNow(code && codes.find((c) => c.category === code.category && c.index === code.index)));
  chooseNow(code);
}

function chooseNow(code) {
  const categories = scheme.categories.filter((category) => category.name in report.codes);
  say();
  chooser.open(categories, codes, code);
}

function save(code, old) {
  const inPlace = old?.category.name === code.category;
  const put = act({ type: "put", ...code, index: inPlace ? old.index : null });
  change(old && !inPlace ? [put, removal(old)] : [put], (before) => {
    const own = codes.filter((other) => other.category.name === code.category);
    const now = inPlace ? own[old.index] : own.at(-1);
    say(`${old ? "Changed to" : "Added"} ${now.written}: ${now.meaning}.${unclear(old, before)} `);
    if (old && now.name) $("message").append(el("button", { onclick: () => settle(now) }, `${now.name} is ${now.symbol} in the whole series`));
  });
}

/** Where a table doesn't say which of two characters is meant, a change can't carry through. */
function unclear(character, before) {
  const names = (code) => code.parties.flat().some(([symbol, link]) => symbol === character.symbol && link === null);
  const doubtful = character && !character.category.key ? before.filter(names) : [];
  return doubtful.length ? ` Check who is meant in ${doubtful.map((code) => code.written).join(", ")}.` : "";
}

function remove(code) {
  const focused = codeButtons().indexOf(document.activeElement);
  change([removal(code)], (before) => {
    const more = before.length - codes.length - 1;
    say(`Removed ${code.written}${more ? `, and ${count(more, "code")} of theirs` : ""}.${unclear(code, before)}`);
    if (focused >= 0) codeButtons()[Math.min(focused, codes.length - 1)]?.focus();
  });
}

function include(category, coded) {
  change([act({ type: "include", category: category.name, coded })]);
}

function settle({ index, name, symbol }) {
  change([["settle", { index }]], (_, saved) => say(`${name} is ${symbol}. ${saved.note}`));
}

function finish(type) {
  // One Enter too many must not count a report as having nothing in it.
  if (type === "accept" && report.line.stage === "uncoded" && $("message").textContent !== NO_CODES) {
    return say(NO_CODES, { problem: true });
  }
  const [name, wasLeft] = [list.name(report.line.key), report.line.stage !== "done"];
  change([act({ type })], async () => {
    await open(wasLeft ? list.nextLeft() : (list.neighbour(1) ?? list.nextLeft()));
    const end = list.left ? "That was the last one in this list." : "Every report is done. Close this tab, and press Ctrl-C in the terminal.";
    say(`${name} ${type === "skip" ? "is skipped, and in no statistic" : "is done"}. ${list.nextLeft() ? "" : end}`);
  });
}

function takeBack(way, other) {
  work(async () => {
    const last = history[way].pop();
    if (!last) return say(`There is nothing to ${way}.`);
    const steps = [];
    let saved;
    for (const step of last.steps) steps.unshift((saved = await send("undo", { key: last.key, step })).step);
    history[other].push({ key: last.key, steps });
    show(saved.report);
    say(way === "undo" ? "Undone." : "Done again.");
  });
}

// Keys

const codeButtons = () => [...$("codes").querySelectorAll("button.code")];
const go = (by) => () => work(() => open(list.neighbour(by)));
const COMMANDS = {
  "[": go(-1),
  ",": go(-1),
  "]": go(1),
  ".": go(1),
  "+": () => choose(),
  "?": () => $("help").showModal(),
  "/": () => (toggleList(true), $("search").select(), $("search").focus()),
  Escape: () => (toggleList(false), rest()),
};

/** Whether the key was used. */
function press(event) {
  const { key } = event;
  if (event.ctrlKey || event.metaKey) {
    if (chooser.draft) chooser.close();
    else if (event.shiftKey || /y/i.test(key)) takeBack("redo", "undo");
    else takeBack("undo", "redo");
    return true;
  }
  if (key.length === 1 && text.takeNativeSelection() && !chooser.takeSelection()) choose();
  if (chooser.draft) {
    const used = chooser.press(event);
    if (!chooser.draft && busy) typedAt = event.timeStamp;
    return used;
  }
  const { code } = document.activeElement;
  if (key === "Enter") {
    if (code) choose(code);
    else if (event.timeStamp - typedAt < HABIT_MS) {
      typedAt = -Infinity;
      $("message").append(" Enter again accepts the report.");
    } else if (!event.repeat) finish("accept");
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    text.move(key, false);
    choose();
  } else if (key === "ArrowUp" || key === "ArrowDown") {
    const [buttons, by] = [codeButtons(), key === "ArrowUp" ? -1 : 1];
    const at = code ? buttons.indexOf(document.activeElement) + by : by < 0 ? buttons.length - 1 : 0;
    buttons[at] ? buttons[at].focus() : rest();
  } else if (code && (key === "Delete" || key === "Backspace")) remove(code);
  else if (key in COMMANDS) COMMANDS[key]();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (document.querySelector("dialog[open]")) return;
  if (target.matches("input, select")) {
    if (key === "Enter" && target === $("search")) work(() => list.search().then(() => open(list.shown[0])));
    if (key === "Escape" && !(target === $("search") && target.value)) COMMANDS.Escape();
    return;
  }
  const typesASign = event.getModifierState("AltGraph") || (event.altKey && /^[^\w\s]$/.test(key));
  if (typesASign) event = { key, timeStamp: event.timeStamp, preventDefault: event.preventDefault.bind(event) };
  if (event.altKey || ((event.ctrlKey || event.metaKey) && !/^[zy]$/i.test(key))) return;
  if ((key === "Enter" || key === " ") && target.matches("button, summary") && !target.code) return;
  if (busy && (key.length === 1 || /^(Arrow|Enter|Escape|Backspace)/.test(key))) typedAhead.push(event);
  else if (busy || !press(event)) return;
  event.preventDefault();
});

// Starting

const askPerson = () => work(async () => (await person.ask()) && show(await fetchReport(list.current)));
const BUTTONS = {
  accept: () => busy || finish("accept"),
  skip: () => busy || finish("skip"),
  previous: go(-1),
  next: go(1),
  undo: () => takeBack("undo", "redo"),
  redo: () => takeBack("redo", "undo"),
  "open-person": askPerson,
  "open-help": COMMANDS["?"],
  "toggle-list": () => toggleList(),
};
for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;
$("help").onclose = rest;
fill($("general"), scheme.rules.map((rule) => el("li", {}, ruleText(rule))));
$("title").textContent = table.title;
document.title = `${table.title} · dreamcoder review`;
list.load(table);
takeState(table.state);
const wanted = location.hash.slice(1);
work(() => open(list.lines.has(wanted) ? wanted : (list.nextLeft() ?? list.shown[0])));
if (table.blind && !person.isKnown) askPerson();
setTimeout(poll, POLL_MS);
