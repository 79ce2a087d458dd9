// Choosing a code step by step, by key or by click, with the codebook at hand.

import { $, capital, el, fill, ruleText, tinted } from "./dom.js";
import { absent, Draft } from "./draft.js";

const ARROW = /^Arrow/;
const FEW = 9;

export class Chooser {
  draft = null;

  /** `on` has `save`, `remove`, `settle` and `close`. */
  constructor(text, scheme, on) {
    Object.assign(this, { text, on, people: scheme.categories.find((c) => !c.key) });
  }

  /** For a new code on the selected words, or to change `code`. */
  open(categories, codes, code = null) {
    this.codes = codes;
    this.draft = new Draft(categories, codes.filter((own) => own.category === this.people), code);
    this.rewording = false;
    if (code) {
      this.text.deselect();
      this.text.selectSpan(code.span);
    }
    const unclear = (step) => step.kind === "party" && this.draft.chosen(step).some((o) => !o.key);
    const wanted = code?.doubt ? this.draft.steps.findIndex(unclear) : -1;
    this.#goTo(code ? Math.max(wanted, 1) : 0);
  }

  close() {
    this.draft = null;
    this.text.deselect();
    this.text.point(null);
    $("chooser").hidden = true;
    $("codes").hidden = $("accept").disabled = false;
    this.on.close();
  }

  /** Whether newly selected words are for the code in hand. */
  takeSelection() {
    if (this.rewording) this.#save();
    else if (this.draft && !this.draft.code) this.#show();
    else return false;
    return true;
  }

  /** Whether the key was used. */
  press({ key, shiftKey }) {
    this.complaint = "";
    const vertical = key === "ArrowUp" || key === "ArrowDown";
    if (key === "Escape") this.close();
    else if (ARROW.test(key) && (!vertical || this.rewording || !this.draft.category)) {
      this.rewording = Boolean(this.draft.code);
      this.text.move(key, shiftKey);
      this.#show();
    } else if (this.rewording) return key === "Enter" && (this.#save(), true);
    else if (vertical) this.#moveHighlight(key === "ArrowUp" ? -1 : 1);
    else if (key === "Delete" && this.#inHand) this.#with(this.on.remove);
    else if (key === "Backspace") this.#back();
    else if (key === "Enter") this.#confirm();
    else if (key === "+" && this.#step.kind === "party") this.#toggleJoint();
    else if (key.length === 1 && key !== " ") this.#type(key.toUpperCase());
    else return key === " ";
    return true;
  }

  get #step() {
    return this.draft.steps[this.at];
  }

  /** The codes that the selected words have already. */
  get #here() {
    const span = this.text.span;
    return this.codes.filter((code) => span && code.span && code.span[0] < span[1] && code.span[1] > span[0]);
  }

  get #inHand() {
    return this.draft.code ?? (this.draft.category ? null : this.#here[0]);
  }

  #change(code) {
    this.open(this.draft.categories, this.codes, code);
  }

  #goTo(at) {
    Object.assign(this, { at, typed: "", complaint: "" });
    const step = this.#step;
    const chosen = this.draft.chosen(step);
    this.options = this.draft.options(step);
    this.joint = chosen.length > 1 ? chosen : null;
    const held = (o) => (step.kind === "category" ? o.category === this.draft.category : o.key === chosen[0]?.key);
    this.highlight = this.options.findIndex(held);
    if (!chosen.length && (step.kind === "party" || step.name === "sign")) {
      this.highlight = this.options.findIndex((option) => !option.barred);
    }
    this.#show();
  }

  #type(letter) {
    this.typed += letter;
    const fitting = this.options.filter((option) => option.key.startsWith(this.typed));
    if (fitting[0]?.key === this.typed) return this.#pick(fitting[0], true);
    if (this.#step.kind === "party" && /^\d/.test(this.typed)) return this.#typeParty();
    if (!fitting.length) [this.complaint, this.typed] = [`No choice here has the key ${this.typed}.`, ""];
    this.#show();
  }

  /** A party by its code, which may be that of nobody in the dream. */
  #typeParty() {
    const symbol = this.typed;
    if (symbol.length < 4) return this.#show();
    const alike = this.options.filter((option) => option.member[0] === symbol);
    const listed = this.draft.categories.includes(this.people) && this.draft.category.name !== "emotions";
    this.typed = "";
    if (!(symbol in this.people.roles)) this.complaint = `${symbol} is not a character's code.`;
    else if (symbol in this.people.impossible) this.complaint = `Not ${symbol}: ${this.people.impossible[symbol]}.`;
    else if (alike[1]) this.complaint = `Which ${symbol}: ${alike.map((o) => o.key).join(" or ")}?`;
    else if (alike[0] || !listed) return this.#pick(alike[0] ?? absent(symbol), true);
    else this.complaint = `${symbol} is not among the characters. Add them first.`;
    this.#show();
  }

  /** Typing goes through every step. A click changes one, and asks only for what is missing. */
  #pick(option, typed) {
    this.typed = "";
    if (option.barred) this.complaint = `Not “${option.label}”: ${option.barred}.`;
    else if (!this.joint) return this.#advance([option], typed);
    else {
      const others = this.joint.filter((other) => String(other.member) !== String(option.member));
      this.joint = others.length < this.joint.length ? others : [...others, option];
    }
    this.#show();
  }

  #advance(options, typed) {
    this.draft.set(this.#step, options);
    const { steps, code } = this.draft;
    const missing = steps.findIndex((step) => !this.draft.chosen(step).length);
    const walking = typed && code && this.at + 1 < steps.length;
    if (walking || missing >= 0) this.#goTo(walking ? this.at + 1 : missing);
    else this.#save();
  }

  #confirm() {
    const option = this.options[this.highlight];
    const chosen = this.draft.chosen(this.#step);
    if (this.joint?.length) this.#advance(this.joint, true);
    else if (option) this.#pick(option, true);
    else if (chosen.length) this.#advance(chosen, true);
    else if (!this.draft.category && this.#inHand) this.#change(this.#inHand);
  }

  #back() {
    if (this.typed) return this.#goTo(this.at);
    const isPerson = this.draft.category === this.people;
    if (this.draft.code) return this.#goTo(Math.max(this.at - 1, isPerson ? 1 : 0));
    if (!this.at) return this.close();
    const at = isPerson && this.at === 2 ? 0 : this.at - 1;
    this.draft.unset(this.draft.steps[at]);
    this.#goTo(at);
  }

  #toggleJoint() {
    this.joint = this.joint ? null : this.draft.chosen(this.#step);
    this.#show();
  }

  #moveHighlight(by) {
    const size = this.options.length;
    this.highlight = (Math.max(this.highlight, by < 0 ? 0 : -1) + by + size) % size;
    this.#show();
  }

  #save() {
    const { finished, code } = this.draft;
    const span = code && !this.rewording && code.category.name === finished.category ? null : this.text.span;
    // A character typed on another's very words is a correction, and not someone more.
    const corrected = this.draft.category === this.people && this.draft.cast.find((c) => span && String(c.span) === String(span));
    this.close();
    this.on.save({ ...finished, span }, code ?? (corrected || null));
  }

  #with(action) {
    const code = this.#inHand;
    this.close();
    action(code);
  }

  #show() {
    const { code, category } = this.draft;
    const words = this.text.wordsOf(this.text.span) || code?.words;
    const top = el(
      "div.top",
      {},
      el("h2", {}, words ? el("q", {}, words) : "A code with no words"),
      el("button", { onclick: () => this.close() }, "Cancel ", el("kbd", {}, "Esc")),
    );
    const advice = "Select its words in the report, by mouse, or by the arrow keys and Enter.";
    fill(
      $("chooser"),
      top,
      category ? this.#trail() : this.#already(),
      code && !this.rewording && this.#tools(code),
      this.rewording ? el("p", {}, advice) : [this.#question(), this.#choices(), this.#rules()],
      !this.rewording && el("div.explanation", { id: "explanation" }),
    );
    $("chooser").hidden = false;
    $("codes").hidden = $("accept").disabled = true;
    $("chooser").focus({ preventScroll: true });
    if (!this.rewording) this.#explain(this.options[this.highlight]);
    ($("chooser").querySelector(".highlighted") ?? top).scrollIntoView({ block: "nearest" });
  }

  #already() {
    const button = (code, index) =>
      el("button", { onclick: () => this.#change(code) }, "Change ", el("code", {}, code.written), !index && [" ", el("kbd", {}, "Enter")]);
    return this.#here.length && el("div.tools", {}, this.#here.map(button));
  }

  #trail() {
    const { steps, category } = this.draft;
    const crumb = (step, at) => {
      const chosen = this.draft.chosen(step).map((option) => option.label).join(" + ");
      const fixed = !at && this.draft.code && category === this.people;
      const reachable = steps.slice(0, at).every((earlier) => this.draft.chosen(earlier).length);
      const properties = { disabled: fixed || !reachable, title: step.name, onclick: () => this.#goTo(at) };
      const button = el(chosen ? "button" : "button.open", properties, chosen || `${step.name}?`);
      button.ariaCurrent = at === this.at ? "step" : null;
      return button;
    };
    return tinted(el("div.trail", {}, steps.map(crumb)), category);
  }

  #tools(code) {
    const reword = () => {
      this.rewording = true;
      this.#show();
    };
    return el(
      "div.tools",
      {},
      el("button", { onclick: reword }, "Other words"),
      el("button", { onclick: () => this.#with(this.on.remove) }, "Remove ", el("kbd", {}, "Del")),
      code.name && el("button", { onclick: () => this.#with(this.on.settle) }, `${code.name} is ${code.symbol} in the whole series`),
    );
  }

  #question() {
    const step = this.#step;
    const joint = el("button", { onclick: () => this.#toggleJoint() }, "Several together ", el("kbd", {}, "+"));
    const done = el("button.primary", { onclick: () => this.#confirm() }, "That is all ", el("kbd", {}, "Enter"));
    const asked = step.kind === "category" ? "What is it" : capital(step.name);
    const sofar = this.draft.category === this.people ? this.draft.parts.slice(0, step.index ?? 0).join("") : "";
    return [
      el(
        "div.question",
        {},
        el("h3", {}, `${asked}? `, (sofar || this.typed) && el("code", {}, `${sofar}${this.typed}…`)),
        step.kind === "party" && (this.joint?.length ? done : !this.joint && joint),
      ),
      this.joint && el("p.quiet", {}, "Choose each of them, then Enter."),
      this.complaint && el("p.complaint", { role: "alert" }, this.complaint),
    ];
  }

  #choices() {
    const step = this.#step;
    const roomy = step.kind === "party" || (step.kind === "place" && this.options.length <= FEW);
    const choice = (option, index) => {
      const ticked = this.joint?.some((other) => String(other.member) === String(option.member));
      const button = el(
        "button.choice",
        { ariaDisabled: option.barred ? "true" : null, ariaPressed: this.joint ? String(ticked) : null },
        option.key && el("kbd", {}, option.key),
        el(
          "span",
          {},
          ticked && "✓ ",
          option.label,
          option.member && option.symbol && el("code", {}, option.symbol),
          roomy && option.example && el("small", {}, option.example),
        ),
      );
      button.onclick = (event) => {
        if (event.shiftKey && step.kind === "party") this.joint ??= this.draft.chosen(step);
        this.#pick(option, false);
      };
      button.onmousemove = button.onfocus = () => this.#explain(option);
      button.classList.toggle("highlighted", index === this.highlight);
      button.classList.toggle("passed", !option.key.startsWith(this.typed) && !option.member?.[0].startsWith(this.typed));
      const category = option.category ?? this.draft.category;
      return tinted(button, option.member ? this.people : category);
    };
    const buttons = this.options.map(choice);
    const grid = (own) => el(roomy ? "div.choices" : "div.choices.dense", {}, own);
    const people = this.options.filter((option) => option.category === this.people).length;
    if (!people) return grid(buttons);
    return [
      el("h4", {}, "A character: choose, or type its code, as in ", el("code", {}, "1fma")),
      grid(buttons.slice(0, people)),
      buttons[people] && [el("h4", {}, "Or"), grid(buttons.slice(people))],
    ];
  }

  #rules() {
    const { category } = this.draft;
    if (!category) return null;
    const rules = el("ul", {}, category.rules.map((rule) => el("li", {}, ruleText(rule))));
    const details = el("details", { open: this.rulesOpen }, el("summary", {}, `The rules for ${category.label}`), rules);
    details.ontoggle = () => (this.rulesOpen = details.open);
    return details;
  }

  #explain(option) {
    this.text.point(option?.span);
    const rule = option?.means ?? option?.category?.rules[0];
    fill(
      $("explanation"),
      option?.barred && el("p", {}, `Not “${option.label}”: ${option.barred}.`),
      rule && !option.barred && el("p", {}, ruleText(capital(rule))),
      option?.example && !option.barred && el("p", {}, el("q", {}, option.example), " ", el("code", {}, option.typed)),
    );
  }
}
