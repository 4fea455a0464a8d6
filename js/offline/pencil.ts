/** Stands in for the kernel: the intents of arranging/board/pencil.py, carried out in the page. */

import type { Intent, View } from "../protocol";
import { fill, type PuzzleData, squareName } from "./data";
import { judge } from "./judge";
import { claims } from "./tries";
import { type Hand, puzzleView } from "./view";
import { Work } from "./work";

class Refusal extends Error {}

const EMPTY = { square: -1, held: 0, placed: 0, opened: 0 };

export class Pencil {
  private readonly work: Work;
  private readonly hand: Hand = { ...EMPTY, marking: false, checked: false, submitted: false };
  private notice: View["notice"];

  constructor(private readonly data: PuzzleData) {
    this.work = new Work(`quetwidgets/${data.id}/${document.title}`, data.givens);
  }

  view(): View {
    const lost = { tone: "bad", text: fill(this.data.words.unkept) };
    const view = puzzleView(this.data, this.work, this.hand);
    return { ...view, notice: this.notice ?? view.notice ?? (this.work.kept ? null : lost) };
  }

  handle(intent: Intent): void {
    this.changing(() => this.carryOut(intent));
  }

  /** Take up what another tab has done. */
  fetch(): void {
    this.changing(() => this.work.fetch());
  }

  private changing(change: () => void): void {
    const before = this.work.cells.join();
    this.notice = undefined;
    try {
      change();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.notice = { tone: "bad", text: error.message };
    }
    if (this.work.cells.join() !== before) this.hand.checked = this.hand.submitted = false;
  }

  private takeUp(things: Partial<Hand> = {}): void {
    Object.assign(this.hand, EMPTY, things);
  }

  private carryOut(intent: Intent): void {
    const { data, hand, work } = this;
    const { held } = hand;
    const square = data.givens.findIndex((_, index) => squareName(index, data) === intent.square);
    const number = Number(intent.number ?? intent.key);
    switch (intent.do) {
      case "select":
        this.takeUp({ square, held });
        break;
      case "click":
        if (!held || work.cells[square]) {
          this.takeUp({ square });
        } else {
          this.write(square, held);
          this.takeUp({ held: hand.marking ? held : 0, placed: held });
        }
        break;
      case "number":
        if (held || !this.wantsNumber(hand.square)) {
          this.takeUp({ held: number === held ? 0 : number });
        } else {
          this.write(hand.square, number);
        }
        break;
      case "rule":
        hand.opened = number === hand.opened ? 0 : number;
        break;
      case "pencil":
        hand.marking = !hand.marking;
        break;
      case "place":
        this.write(square, number);
        break;
      case "erase":
      case "rub":
        this.erase(intent.do === "rub" ? hand.square : square);
        break;
      case "restart":
        this.takeUp();
        work.startAgain();
        this.notice = { tone: "info", text: fill(data.words.cleared) };
        break;
      case "undo":
      case "redo":
        work.go(intent.do === "undo" ? -1 : 1);
        break;
      case "check":
      case "submit":
        this.check(intent.do === "submit");
    }
  }

  /** Whether it is empty, or holds a number of the player's that is shown to be at fault. */
  private wantsNumber(square: number): boolean {
    const { data, hand, work } = this;
    if (work.cells[square] === 0) return true;
    if (data.givens[square] || hand.marking || !(data.feedback === "live" || hand.checked))
      return false;
    const faults = judge(data, work.cells).filter(({ kind }) => kind !== "pending");
    return faults.some(({ squares }) => squares.slice(0, 2).includes(square));
  }

  private write(square: number, number: number): void {
    const { data } = this;
    const top = data.givens.length;
    this.takeUp({ square });
    if (number < 1 || number > top) throw new Refusal(fill(data.words.outside, { number, top }));
    if (this.hand.marking) {
      this.mark(square, number);
    } else {
      this.expectFree(square);
      this.work.write(square, number);
      if (data.feedback === "live") this.noteTries();
    }
  }

  private mark(square: number, number: number): void {
    const { data, work } = this;
    const old = work.marks[square] ?? [];
    const marks = old.includes(number) ? old.filter((k) => k !== number) : [...old, number];
    if (work.cells[square])
      throw new Refusal(fill(data.words.taken, { square: squareName(square, data) }));
    if (marks.length > data.mostMarks)
      throw new Refusal(fill(data.words.crowded, { most: data.mostMarks }));
    marks.sort((a, b) => a - b);
    work.mark(square, marks);
  }

  private erase(square: number): void {
    if (square < 0) throw new Refusal(this.data.words.nowhere);
    this.takeUp({ square });
    this.expectFree(square);
    if (this.work.cells[square]) this.work.write(square, 0);
    else this.work.mark(square, []);
  }

  private expectFree(square: number): void {
    const { data } = this;
    const given = { number: data.givens[square], square: squareName(square, data) };
    if (given.number) throw new Refusal(fill(data.words.locked, given));
  }

  private noteTries(): void {
    if (this.data.concepts) this.work.note(claims(this.data, this.work.cells));
  }

  private check(submitting: boolean): void {
    const { data, hand, work } = this;
    this.noteTries();
    hand.checked = true;
    hand.submitted ||= submitting;
    if (!judge(data, work.cells).length) {
      const score = work.cells.filter(Boolean).length;
      this.notice = { tone: "good", text: fill(data.words.clean, { score }) };
    } else if (submitting) {
      throw new Refusal(data.words.forfeit);
    }
  }
}
