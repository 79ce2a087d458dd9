// Building the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

/** An element such as "button.primary". Empty children are left out. */
export function el(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const HUES = [250, 90, 25, 150, 340, 55, 125, 175, 5, 300, 205, 275, 70, 320];

/** Gives an element the colour of its category's place in the scheme. */
export function tinted(element, category) {
  element.style.setProperty("--hue", HUES[category.place % HUES.length]);
  element.classList.add("tinted");
  return element;
}

/** A rule of the codebook, with its symbols set off. */
export const ruleText = (rule) =>
  rule.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));

export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
