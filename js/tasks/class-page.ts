/** The entry of the page on which a class invents rules: first who the pupil is, then their grid. */

import { Board } from "../board";
import { Engine } from "../play/engine";
import type { Runtime } from "../play/messages";
import type { Glyphs, Intent } from "../protocol";
import { BOX, FLICKER_MS, type Handout, type InventData, Inventing } from "./invent";
import { Readings } from "./readings";
import { Roll } from "./roll";

interface ClassData extends Omit<InventData, keyof Handout> {
  pupils: Handout[];
  /** None if the page was made where Python could not be fetched. */
  engine: Runtime | null;
  glyphs: Glyphs;
}

const data: ClassData = JSON.parse(document.getElementById("game")?.textContent ?? "");
const { pupils, words } = data;
const { title } = document;
const runaway = { points: 0, items: [], problem: { text: words.runaway ?? "" } };
const readings = new Readings(data.engine && new Engine(data.engine), runaway);
const leave = { key: "leave", text: words["not me"] ?? "", intent: { do: "leave" } };
let roll = new Roll(pupils, words);
let task: Inventing | undefined;
let repaint: number | undefined;

/** Show a pupil's grid, or with none the names. */
function enter(place = -1): void {
  const pupil = pupils[place];
  // The work is kept under the title.
  document.title = pupil ? `${title}: ${pupil.name}` : title;
  document.querySelector("h1")?.replaceChildren(document.title);
  const count = pupil?.asked.length ?? 0;
  const views = data.views.slice(place * count, (place + 1) * count);
  task = pupil && new Inventing({ ...data, ...pupil, views }, readings);
  roll = new Roll(pupils, words);
  try {
    // This outlasts a reload, but the next pupil to open the file on this computer is asked anew.
    history.replaceState(pupil?.name, "");
  } catch {
    // A frame that forbids it asks after each reload.
  }
}

function view() {
  return task ? { ...task.view(), tools: [leave] } : roll.view();
}

function paint(): void {
  board.show(view(), { ...data.glyphs, ...readings.glyphs });
}

/** Put the focus there, and in a field after its text. */
function focus(selector?: string): void {
  const found = selector ? board.root.querySelector<HTMLElement>(selector) : null;
  found?.focus();
  if (found instanceof HTMLInputElement) found.selectionStart = found.value.length;
}

function press(intent: Intent): void {
  let next = intent.do === "leave" ? void enter() : (task ?? roll).handle(intent);
  if (roll.chosen !== undefined) {
    enter(roll.chosen);
    scrollTo(0, 0);
    // A phone's keyboard would hide the grid before it has been seen.
    next = matchMedia("(pointer: fine)").matches ? BOX : undefined;
  }
  paint();
  focus(next);
  clearTimeout(repaint);
  repaint = setTimeout(paint, FLICKER_MS + 20);
}

/** What is typed or pasted goes to the box, wherever the focus is. */
function redirect({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
  const isText = ctrlKey || metaKey ? key === "v" : /^(\S|Backspace)$/u.test(key);
  if (!isText || (target as Element).matches("input")) return;
  // With no box, the focus leaves its button, which a space in the text would press.
  board.root.focus({ preventScroll: true });
  focus("input");
}

enter(pupils.findIndex(({ name }) => name === history.state));
const host = document.getElementById("board") as HTMLElement;
document.getElementById("preview")?.remove();
const board: Board = new Board(host, view(), data.glyphs, press);
readings.onNews = paint;
// Python wakes while the pupil looks for their name.
if (!task) readings.want([{ text: "" }]);
addEventListener("keydown", redirect, true);
addEventListener("storage", ({ key }) => {
  if (key === task?.key) task.fetch();
  paint();
});
