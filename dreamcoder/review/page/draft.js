// A code that is being chosen: which steps it has, and what each can be.

const NOBODY = "no sign: not aimed at anyone";
//: The keys of a dream's characters. D and Q are the dreamer and someone unidentified.
const LETTERS = "ABCEFGHIJKLMNOPRSTUVWXYZ";

export class Draft {
  category = null;
  parts = [];
  parties = [];

  /** `code` is the one to change, if any. `categories` are those that the report is coded for. */
  constructor(categories, cast, code = null) {
    Object.assign(this, { categories, cast, code });
    if (!code) return;
    this.category = code.category;
    this.parties = [...code.parties];
    let rest = code.symbol;
    for (const { choices } of code.category.places) {
      const fitting = choices.map((c) => c.symbol).filter((symbol) => rest.startsWith(symbol));
      const part = fitting.sort((a, b) => b.length - a.length)[0];
      if (part === undefined) break;
      this.parts.push(part);
      rest = rest.slice(part.length);
    }
  }

  /** In order, as far as the choices so far tell. Who does it comes before the sign. */
  get steps() {
    const steps = [{ kind: "category", name: "category" }];
    if (!this.category) return steps;
    const who = { kind: "party", index: 0, name: "who" };
    const hasParties = Object.values(this.category.roles).some(Boolean);
    this.category.places.forEach(({ name }, index) => {
      if (name === "sign") steps.push(who);
      if (this.#isOpen(index)) steps.push({ kind: "place", index, name });
    });
    if (hasParties && !steps.includes(who)) steps.push(who);
    if (this.category.roles[this.symbol] === 2) steps.push({ kind: "party", index: 1, name: "to whom" });
    return steps;
  }

  get symbol() {
    return this.parts.filter((_, index) => this.#isOpen(index)).join("");
  }

  get finished() {
    const parties = this.parties.slice(0, this.category.roles[this.symbol]);
    return { category: this.category.name, symbol: this.symbol, parties };
  }

  /** The options that a step now holds: none, one, or a joint party's several. */
  chosen(step) {
    const options = this.options(step).filter((option) => !option.barred);
    if (step.kind === "category") return this.category ? [{ label: this.category.noun }] : [];
    if (step.kind === "place") return options.filter((option) => option.part === this.parts[step.index]);
    const find = (member) => this.options(step).find((option) => same(option.member, member));
    const members = (this.parties[step.index] ?? []).map((m) => find(m) ?? absent(m[0]));
    return members.some((option) => option.barred) ? [] : members;
  }

  options(step) {
    if (step.kind === "place") return this.#symbols(this.category, step.index);
    if (step.kind === "party") return this.#members(step.index);
    return this.categories.flatMap((category) => {
      if (category.key) return { key: category.key, label: category.label, category };
      return this.code ? [] : this.#symbols(category, 0).map((option) => ({ ...option, category }));
    });
  }

  set(step, options) {
    const [{ category, part }] = options;
    if (step.kind === "party") this.parties[step.index] = options.map((option) => option.member);
    else if (step.kind === "place") this.parts[step.index] = part;
    else if (category !== this.category || part) {
      this.category = category;
      this.parts = part ? [part] : [];
    }
  }

  unset(step) {
    if (step.kind === "category") this.category = null;
    if (step.kind === "party") this.parties.length = step.index;
    else this.parts.length = step.index ?? 0;
  }

  #prefix(index) {
    return this.parts.slice(0, index).join("");
  }

  /** Whether this place is asked for: not once a symbol has ended early, as an animal's does. */
  #isOpen(index) {
    const ends = (prefix) => prefix in this.category.roles && completions(this.category, prefix).length === 1;
    return !this.parts.slice(0, index).some((_, last) => ends(this.#prefix(last + 1)));
  }

  #symbols(category, index) {
    return category.places[index].choices.map((choice) => {
      const all = completions(category, this.#prefix(index) + choice.symbol);
      const barred = all.every((s) => s in category.impossible) && (category.impossible[all[0]] ?? "not here");
      const label = choice.words || NOBODY;
      return { ...choice, key: choice.symbol || ".", part: choice.symbol, label, barred };
    });
  }

  #members(index) {
    const options = [
      { key: "D", label: "the dreamer", member: ["D", null] },
      ...this.cast.map((character, place) => ({
        key: LETTERS[place] ?? "",
        label: character.words || character.meaning,
        symbol: character.tag,
        member: [character.symbol, place],
        span: character.span,
      })),
      { key: "Q", label: "someone unidentified", member: ["Q", null] },
    ];
    const acts = ({ member }) => index && member[0] !== "Q" && this.parties[0]?.some((m) => same(m, member));
    return options.map((option) => ({ ...option, barred: acts(option) && "they are the one who does it" }));
  }
}

/** A party who is not among the dream's characters. */
export const absent = (symbol) => ({ label: symbol, member: [symbol, null] });
const same = (one, other) => one[0] === other[0] && one[1] === other[1];

/** The category's symbols that begin so. */
function completions(category, prefix) {
  category.begun ??= new Map();
  if (!category.begun.has(prefix)) {
    const wider = prefix ? completions(category, prefix.slice(0, -1)) : Object.keys(category.roles);
    category.begun.set(prefix, wider.filter((symbol) => symbol.startsWith(prefix)));
  }
  return category.begun.get(prefix);
}
