/** What stands under a cell: text, our own HTML, boards, sliders and dropdowns. */

import type { Control, Output } from "../messages";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (string | Node)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** A place for a board or a control stays empty until Python has told more. */
export function place({ kind, text }: Output): HTMLElement {
  if (kind === "control") return element("div", "qw-control");
  if (kind === "board") return element("div");
  if (kind !== "ours") return element("pre", `qw-${kind}`, text);
  return Object.assign(element("div", "rendered_html output_html"), { innerHTML: text });
}

/** Draw a slider or a dropdown, or bring it up to date. */
export function drawControl(box: HTMLElement, control: Control, move: (to: number) => void): void {
  const { description, options, value, ...bounds } = control;
  if (!box.firstChild) {
    const field = options
      ? element("select", "", ...options.map((label, index) => new Option(label, `${index}`)))
      : Object.assign(element("input"), { type: "range", ...bounds });
    const reading = element("span", "qw-reading");
    field.setAttribute("aria-label", description || "Value");
    field.addEventListener("input", () => {
      reading.textContent = options ? "" : field.value;
      move(Number(field.value));
    });
    box.append(description, field, reading);
  }
  (box.querySelector("input, select") as HTMLInputElement).value = `${value}`;
  (box.lastChild as Node).textContent = options ? "" : `${value}`;
}
