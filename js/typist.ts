/**
 * When the board asks for text, the next key goes there, wherever on the board the focus is.
 *
 * Fingers outrun Python. So on a board that may ask for text, keys that follow a click are held
 * until the answer has shown whether they are meant for a box or for the grid.
 */

import { digitOf, shortcutOf } from "./keys";
import type { Intent, View } from "./protocol";

const isLetter = ({ key }: KeyboardEvent) => [...key].length === 1 && key !== " ";
/** AltGr, which writes many signs, passes for Ctrl and Alt together. */
const isPlain = (event: KeyboardEvent) => !event.metaKey && event.ctrlKey === event.altKey;

export class Typist {
  private held: KeyboardEvent[] = [];
  /** Python sends the last cue back with its view. */
  private last = { cue: "", text: "" };
  private awaited = false;
  private box: HTMLInputElement | null = null;
  /** Arrow keys should be free to go on, and a tap should not bring up a phone's keyboard. */
  private mayMoveFocus = true;
  private isReplaying = false;
  private view?: View;

  constructor(private readonly board: HTMLElement) {
    board.addEventListener("keydown", (event) => this.onKey(event), true);
    const onPointerDown = ({ pointerType }: PointerEvent) => {
      this.release();
      this.mayMoveFocus = pointerType === "mouse";
    };
    board.addEventListener("pointerdown", onPointerDown, true);
  }

  /** The intent as it is to be sent. */
  cued(intent: Intent, view: View): Intent {
    if (!view.takes_text || intent.do === "search") return intent;
    const text = JSON.stringify(intent);
    // A press that is repeated for want of an answer has to look the same.
    if (this.last.text !== text || this.last.cue === view.cue)
      this.last = { cue: Math.random().toString(36), text };
    this.awaited = true;
    return { ...intent, cue: this.last.cue };
  }

  /** Call it once a view has been painted. */
  shown(view: View, isInUse: boolean): void {
    const isAsking = this.board.querySelector(".qw-question");
    const box = isAsking ? null : this.board.querySelector<HTMLInputElement>("input[data-box]");
    if (box && box !== this.box && isInUse && this.mayMoveFocus) box.focus({ preventScroll: true });
    [this.box, this.view] = [box, view];
    if (view.cue === this.last.cue) this.release();
  }

  private onKey(event: KeyboardEvent): void {
    if (this.isReplaying || event.isComposing || /^(Shift|Alt|Control|Caps)/.test(event.key))
      return;
    const goesOn = this.held.length && [" ", "Enter", "Backspace"].includes(event.key);
    const isText = isPlain(event) && (isLetter(event) || goesOn);
    this.mayMoveFocus = !event.key.startsWith("Arrow");
    if (isText && !this.awaited) this.openBox(event);
    if (this.awaited && isText) {
      this.held.push(event);
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (this.held.length) {
      this.release();
    } else if (this.leadsToBox(event)) {
      event.stopImmediatePropagation(); // The browser then writes it where the focus is.
    }
  }

  /** A letter with no other meaning begins a rule. Else its digits would move the numbers. */
  private openBox(event: KeyboardEvent): void {
    if (this.box || !this.view?.takes_text || !/^\p{L}$/u.test(event.key) || digitOf(event)) return;
    const taken = this.view.tools.flatMap(({ shortcut = "" }) => shortcut.split(" "));
    if (taken.includes(shortcutOf(event))) return;
    const declining = [...this.board.querySelectorAll<HTMLElement>(".qw-question button")].at(-1);
    (declining ?? this.board.querySelector<HTMLElement>('[data-key="change"]'))?.click();
  }

  /** Put the focus in the box, if this key is for it and would not get there. */
  private leadsToBox(event: KeyboardEvent): boolean {
    const { box } = this;
    if (!box || !isPlain(event) || this.board.querySelector("input:focus")) return false;
    // Beside a box for a number, letters are still the tools' keys.
    const isNumber = digitOf(event) || "-−".includes(event.key);
    if (box.inputMode ? !isNumber : !isLetter(event) && event.key !== "Dead") return false;
    box.focus();
    return true;
  }

  private release(): void {
    this.awaited = false;
    while (this.held.length && !this.awaited) {
      const event = this.held.shift() as KeyboardEvent;
      this.leadsToBox(event);
      const target = this.board.querySelector<HTMLElement>(":focus") ?? this.board;
      if (target === this.box && event.key !== "Enter") {
        const [erases, end] = [event.key === "Backspace", this.box.selectionEnd ?? 0];
        const start = Math.max(0, Math.min(this.box.selectionStart ?? 0, end - +erases));
        this.box.setRangeText(erases ? "" : event.key, start, end, "end");
        this.box.dispatchEvent(new Event("input", { bubbles: true }));
      } else {
        this.isReplaying = true;
        target.dispatchEvent(new KeyboardEvent(event.type, event));
        this.isReplaying = false;
      }
    }
  }
}
