// The report's codes, in plain words and symbols.

import { $, capital, el, fill, tinted } from "./dom.js";

/** Each code with its `category` and `index`. Characters with one symbol are numbered. */
export function codesOf(report, scheme) {
  const cast = report.codes.characters ?? [];
  const numbered = (symbol, link) => {
    const alike = cast.flatMap((character, index) => (character.symbol === symbol ? index : []));
    return alike.length > 1 && link !== null ? `${symbol}#${alike.indexOf(link) + 1}` : symbol;
  };
  const party = (members) => members?.map((member) => numbered(...member)).join("+");
  return scheme.categories.flatMap((category) =>
    (report.codes[category.name] ?? []).map((code, index) => {
      const tag = cast[index] === code ? numbered(code.symbol, index) : code.tag;
      const written = [party(code.parties[0]), cast[index] === code ? tag : code.symbol, party(code.parties[1])];
      return { ...code, category, index, tag, written: written.filter(Boolean).join(" ") };
    }),
  );
}

/** `on` has `open`, `remove`, `include`, `add` and `point`. */
export function showCodes(report, codes, scheme, on) {
  const group = (category) => {
    const own = codes.filter((code) => code.category === category);
    return own.length && tinted(el("div.group", {}, el("h3", {}, capital(category.label)), own.map((code) => row(code, on))), category);
  };
  const coded = scheme.categories.filter((category) => category.name in report.codes);
  const empty = coded.filter((category) => !report.codes[category.name].length);
  const uncoded = scheme.categories.filter((category) => !coded.includes(category));
  const switches = (heading, categories, advice, wanted) =>
    categories.length &&
    el(
      "details.absent",
      {},
      el("summary", {}, el("b", {}, heading), categories.map((category) => category.label).join(", ")),
      el("p", {}, advice),
      categories.map((c) => el("button", { onclick: () => on.include(c, wanted) }, c.label)),
    );
  fill(
    $("codes"),
    el("div.top", {}, el("h2", {}, "Codes"), el("button", { onclick: on.add }, "Add ", el("kbd", {}, "+"))),
    !codes.length && el("p.quiet", {}, "Click or drag over words in the report to code them, or press ", el("kbd", {}, "→"), "."),
    coded.map(group),
    switches(codes.length ? "None: " : "To code: ", empty, "Mark one as not coded in this report:", false),
    switches("Not coded: ", uncoded, "Code one in this report too:", true),
  );
}

function row(code, on) {
  const isCharacter = !code.category.key;
  const [first, second] = isCharacter && code.words ? [code.words, code.meaning] : [code.meaning, code.words && el("q", {}, code.words)];
  const button = el(
    "button.code",
    { onclick: () => on.open(code), title: "Change this code" },
    el("span", {}, el("span.meaning", {}, first), " ", el("small", {}, second), code.doubt && el("strong", {}, `⚠ ${code.doubt}`)),
    el("code", {}, code.written),
  );
  button.code = code;
  button.onmouseenter = button.onfocus = () => on.point(code.span, button === document.activeElement);
  button.onmouseleave = button.onblur = () => on.point(null);
  const remove = { onclick: () => on.remove(code), ariaLabel: `Remove ${code.written}`, title: "Remove", tabIndex: -1 };
  return el("div.row", {}, button, el("button.remove", remove, "×"));
}
