// The report's words: their marks, and which are selected.
// A span counts characters as Python does, so an emoji is one.

import { $, el, fill, tinted } from "./dom.js";

const WORD = /([\p{L}\p{N}\p{M}]+(?:['’][\p{L}\p{M}]+)*)/u;

export class Text {
  #pieces = [];
  #words = [];
  #anchor = null;
  #head = null;
  #selected = false;

  /** `onSelect` gets the span that the mouse chose, and `onOpen` the code whose tag was clicked. */
  constructor({ onSelect, onOpen }) {
    this.onOpen = onOpen;
    $("text").addEventListener("mousedown", (down) => {
      if (down.button || down.target.closest(".tag")) return;
      if (down.shiftKey) down.preventDefault();
      const release = () => {
        const word = this.#words.findIndex((own) => own.element === down.target);
        if (this.takeNativeSelection()) return onSelect(this.span);
        if (word < 0) return;
        if (down.shiftKey && this.#selected) this.#select(this.#anchor, word);
        else if (this.#words[word].mark) this.selectSpan(this.#words[word].mark.span);
        else this.#select(word, word);
        onSelect(this.span);
      };
      document.addEventListener("mouseup", release, { once: true });
    });
  }

  get span() {
    if (!this.#selected) return null;
    const [first, last] = [this.#anchor, this.#head].sort((a, b) => a - b);
    return [this.#words[first].start, this.#words[last].end];
  }

  wordsOf(span) {
    return span ? [...this.text].slice(...span).join("") : "";
  }

  /** `marks` are codes, each with its `category` and `index`. */
  show(text, marks, { fresh }) {
    if (fresh) this.#anchor = this.#head = null;
    this.text = text;
    this.#selected = false;
    let end = 0;
    this.#pieces = text.split(WORD).map((own, place) => {
      const start = end;
      end += [...own].length;
      return { start, end, isWord: place % 2, element: el(place % 2 ? "span.word" : "span", {}, own) };
    });
    this.#words = this.#pieces.filter((piece) => piece.isWord);
    const longestFirst = marks.filter((mark) => mark.span).sort((a, b) => size(b) - size(a));
    for (const mark of longestFirst) {
      const covered = this.#within(mark.span);
      for (const piece of covered) {
        piece.mark = mark;
        tinted(piece.element, mark.category).classList.add("marked");
      }
      if (covered.length) (covered.at(-1).tags ??= []).unshift(this.#tag(mark));
    }
    // A tag stays on the line of its word.
    const placed = ({ element, tags }) => (tags ? el("span.tagged", {}, element, tags) : element);
    fill($("text"), this.#pieces.map(placed));
  }

  /** Points out a code's words. */
  point(span) {
    this.#paint("pointed", span);
  }

  reveal(span) {
    this.#within(span)[0]?.element.scrollIntoView({ block: "nearest" });
  }

  selectSpan(span) {
    const inside = this.#within(span).filter((piece) => piece.isWord);
    if (inside.length) this.#select(...[inside[0], inside.at(-1)].map((w) => this.#words.indexOf(w)));
  }

  deselect() {
    this.#selected = false;
    this.#paint("selected", null);
  }

  /** Moves by an arrow key, from where the last selection ended. */
  move(key, extending) {
    if (!this.#words.length) return;
    const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    const byLine = key === "ArrowUp" || key === "ArrowDown";
    let to = 0;
    if (this.#head !== null) to = byLine ? this.#nextLine(steps) : this.#head + steps;
    to = Math.max(0, Math.min(to, this.#words.length - 1));
    this.#select(extending && this.#selected ? this.#anchor : to, to);
  }

  /** Makes whole words of what the browser has selected in the report, if anything. */
  takeNativeSelection() {
    const selection = getSelection();
    if (selection.isCollapsed) return false;
    const range = selection.getRangeAt(0);
    const touched = ({ element: { firstChild: node } }) =>
      range.intersectsNode(node) &&
      !(range.endContainer === node && range.endOffset === 0) &&
      !(range.startContainer === node && range.startOffset === node.length);
    const first = this.#words.findIndex(touched);
    if (first < 0) return false;
    this.#select(first, this.#words.findLastIndex(touched));
    selection.removeAllRanges();
    return true;
  }

  #tag(mark) {
    const title = `${mark.category.noun}: ${mark.meaning}`;
    const tag = el("button.tag", { title, ariaLabel: title, tabIndex: -1 });
    tag.dataset.tag = mark.tag;
    tag.onclick = () => this.onOpen(mark);
    tag.onmouseenter = () => this.point(mark.span);
    tag.onmouseleave = () => this.point(null);
    return tinted(tag, mark.category);
  }

  #nextLine(steps) {
    const box = (index) => this.#words[index].element.getBoundingClientRect();
    const from = box(this.#head);
    let best = this.#head;
    for (let index = best + steps; this.#words[index]; index += steps) {
      const own = box(index);
      if (Math.abs(own.top - from.top) < from.height / 2) continue;
      if (best !== this.#head && Math.abs(own.top - box(best).top) > from.height / 2) break;
      const nearer = Math.abs(own.left - from.left) < Math.abs(box(best).left - from.left);
      if (best === this.#head || nearer) best = index;
    }
    return best;
  }

  #select(anchor, head) {
    [this.#anchor, this.#head, this.#selected] = [anchor, head, true];
    this.#paint("selected", this.span);
    this.#words[head].element.scrollIntoView({ block: "nearest" });
  }

  #within(span) {
    return this.#pieces.filter((p) => span && p.start < span[1] && p.end > span[0] && p.end > p.start);
  }

  #paint(name, span) {
    for (const element of $("text").querySelectorAll(`.${name}`)) element.classList.remove(name);
    for (const { element } of this.#within(span)) element.classList.add(name);
  }
}

const size = (mark) => mark.span[1] - mark.span[0];
