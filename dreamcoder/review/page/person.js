// Who is coding, and which categories. A reloaded tab remembers.

import { $, el } from "./dom.js";

export class Person {
  /** `usual` is the table's last coder. */
  constructor(scheme, usual) {
    const remembered = JSON.parse(sessionStorage.getItem(location.pathname));
    this.isKnown = Boolean(remembered);
    this.value = remembered ?? usual;
    this.boxes = scheme.categories.map(({ name, label }) => {
      const box = el("input", { type: "checkbox", value: name });
      $("categories").append(el("label", {}, box, ` ${label}`));
      return box;
    });
    this.#show();
  }

  /** Resolves to whether they answered. */
  ask() {
    const dialog = $("person");
    $("name").value = this.value.name;
    for (const box of this.boxes) box.checked = this.value.categories.includes(box.value);
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onsubmit = (event) => {
      event.preventDefault();
      const categories = this.boxes.filter((box) => box.checked).map((box) => box.value);
      const name = $("name").value.trim();
      if (!name || !categories.length) return (name ? this.boxes[0] : $("name")).focus();
      [this.value, this.isKnown] = [{ name, categories }, true];
      sessionStorage.setItem(location.pathname, JSON.stringify(this.value));
      this.#show();
      dialog.close("answered");
    };
    return new Promise((resolve) => (dialog.onclose = () => resolve(Boolean(dialog.returnValue))));
  }

  #show() {
    $("open-person").textContent = this.isKnown ? `Coder: ${this.value.name}` : "Coder";
  }
}
