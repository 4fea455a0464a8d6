/** One code cell of a page: its code, its buttons, and the author's outputs or the reader's. */

import type { BoardData, CellData, CellState, Control, Output } from "../messages";
import type { Playable } from "../playable";
import { color, editor } from "./editor";
import { drawControl, element, place } from "./outputs";

/** What a browser keeps of a cell. */
export interface Work {
  /** The author's code that the reader started from. */
  original: string;
  text: string;
  /** The code that `outputs` came from. */
  ran?: string;
  outputs?: Output[];
  boards: BoardData[];
  controls: Control[];
}

export interface Runner {
  run(cell: Cell): void;
  /** Bring the cell's games and controls to life, and then move one of those. */
  reach(cell: Cell, move?: [place: number, value: number]): void;
  stop(): void;
  /** A reader is about to edit this cell. */
  opening(cell: Cell): void;
  keep(): void;
  board(figure: HTMLElement, data: BoardData): Playable;
}

export const cannot = (obstacle: string) =>
  `This cell can't run in the page, since it ${obstacle}. Download the notebook to run it.`;
const OUTDATED = "You have changed the code above. Press Run for a fresh answer.";
const CHANGED = "The author has changed this cell since you did. Put back shows the new one.";

export class Cell {
  work: Work;
  private readonly code: HTMLElement;
  private readonly theirs: HTMLElement | null;
  private readonly ours = element("div", "qw-outputs");
  private readonly status = element("p", "qw-state");
  private readonly buttons = {
    edit: this.button("Edit", () => this.open()),
    back: this.button("Put back", () => this.putBack()),
    run: this.button("Run", () => this.press()),
  };
  private readonly homes = new Map<Playable, HTMLElement>();
  private readonly firstControls: Control[];
  private made: Playable[] = [];
  private box?: HTMLTextAreaElement;
  private isBusy = false;

  constructor(
    root: HTMLElement,
    readonly data: CellData,
    boards: Playable[],
    private readonly runner: Runner,
    kept?: Work,
  ) {
    this.code = root.querySelector(".input pre") as HTMLElement;
    this.theirs = root.querySelector(".output_wrapper");
    for (const board of boards.filter(({ figure }) => root.contains(figure)))
      this.homes.set(board, board.figure.parentElement as HTMLElement);
    const boxes = [...root.querySelectorAll<HTMLElement>("[data-control]")];
    this.firstControls = boxes.map(({ dataset }) => JSON.parse(dataset.control ?? ""));
    this.work = kept ?? this.fresh();
    this.status.setAttribute("role", "status");
    const tools = element("div", "qw-actions", ...Object.values(this.buttons));
    this.code.parentElement?.after(element("div", "qw-bar qw-run", this.status, tools));
    this.code.parentElement?.classList.add("qw-code-box");
    root.querySelector(".qw-unseen")?.addEventListener("click", () => this.isBusy || this.press());
    this.code.addEventListener("click", (event) => getSelection()?.isCollapsed && this.open(event));
    const fold = this.theirs?.closest("details");
    (fold && root.contains(fold) ? fold : root).append(this.ours);
    if (this.work.text !== data.source) color(this.code, this.work.text);
    this.showOutputs();
    this.say(this.work.original === data.source ? "" : CHANGED);
  }

  get isEdited(): boolean {
    return this.work.text !== this.data.source;
  }

  get isTouched(): boolean {
    return JSON.stringify(this.work) !== JSON.stringify(this.fresh());
  }

  /** Whether Python has to run it before a board can go on as the reader left it. */
  get hasEffect(): boolean {
    const { ran, controls } = this.work;
    return !!ran || controls.some(({ value }, i) => value !== this.firstControls[i]?.value);
  }

  /** The boards that stand under it now. */
  get boards(): Playable[] {
    const all = [...this.homes.keys(), ...this.made];
    const named = this.work.outputs?.map(({ text }) => all.find(({ data }) => data.id === text));
    return named ? named.filter((board) => !!board) : all;
  }

  /** The cell as Python is told of it. Code that has only been typed is not run. */
  state(source = this.work.ran ?? this.data.source): CellState {
    const { ran, controls } = this.work;
    // A board that is only a picture still takes its place in the count.
    const figures = (ran ? this.ours : this.theirs)?.querySelectorAll("figure") ?? [];
    const boards = [...figures].map(
      (one) => this.boards.find(({ figure }) => figure === one)?.data.id ?? "",
    );
    const tells = this.data.tells && source === this.data.source;
    return { source, tells, boards, ran: !!ran, values: controls.map(({ value }) => value) };
  }

  say(text: string, isBusy = false): void {
    this.status.textContent = text;
    this.isBusy = isBusy;
    this.buttons.run.textContent = isBusy ? "Stop" : "Run";
    this.buttons.back.hidden = !(this.isEdited || this.work.ran);
    this.buttons.edit.hidden = !!this.box;
  }

  outdate(): void {
    if (!this.isBusy) this.say(OUTDATED);
  }

  /** Show what a run has given. The boards in `made` are new, and the others stay. */
  finish(ran: string, outputs: Output[], made: BoardData[]): void {
    const isNamed = ({ id }: BoardData) => outputs.some(({ text }) => text === id);
    for (const board of this.made.filter(({ data }) => !isNamed(data))) board.discard();
    this.made = this.made.filter(({ data }) => isNamed(data));
    const boards = [...this.work.boards.filter(isNamed), ...made];
    this.work = { ...this.work, original: this.data.source, ran, outputs, boards };
    this.showOutputs();
    for (const board of this.boards) board.wake();
  }

  /** Output of a run that was stopped, or of a control's observers. It is not kept. */
  showAlso(outputs: Output[]): void {
    for (const old of this.ours.querySelectorAll(":scope > .qw-also")) old.remove();
    const texts = outputs.filter(({ kind }) => kind !== "board" && kind !== "control");
    if (texts.length) this.ours.append(element("div", "qw-also", ...texts.map(place)));
  }

  setControls(controls: Control[]): void {
    this.work.controls = controls;
    const boxes = (this.work.outputs ? this.ours : this.theirs)?.querySelectorAll(".qw-control");
    boxes?.forEach((box, index) => {
      const move = (value: number) => this.runner.reach(this, [index, value]);
      if (controls[index]) drawControl(box as HTMLElement, controls[index], move);
    });
  }

  close(): void {
    this.box?.remove();
    this.box = undefined;
    this.buttons.edit.hidden = false;
  }

  private fresh(): Work {
    const { source } = this.data;
    return { original: source, text: source, boards: [], controls: this.firstControls };
  }

  private button(text: string, act: () => void): HTMLButtonElement {
    const button = Object.assign(element("button", "", text), { type: "button" });
    // The second click of a double one would land on Stop.
    button.addEventListener("click", ({ detail }) => detail < 2 && act());
    return button;
  }

  private press(): void {
    if (this.isBusy) this.runner.stop();
    else this.runner.run(this);
  }

  private open(click?: MouseEvent): void {
    const before = document.createRange();
    const { anchorNode, anchorOffset } = getSelection() ?? {};
    before.selectNodeContents(this.code);
    if (click && anchorNode && this.code.contains(anchorNode))
      before.setEnd(anchorNode, anchorOffset ?? 0);
    const at = before.toString().length;
    this.runner.opening(this);
    this.box = editor(this.work.text, {
      changed: (text) => {
        this.work.text = text;
        color(this.code, text);
        this.buttons.back.hidden = false;
        this.runner.keep();
      },
      run: () => this.isBusy || this.runner.run(this),
      leave: () => {
        this.close();
        this.buttons.run.focus();
      },
    });
    color(this.code, this.work.text);
    this.code.after(this.box);
    this.box.focus({ preventScroll: true });
    this.box.setSelectionRange(at, at);
    const { obstacle } = this.data;
    if (!this.isBusy) this.say(obstacle && !this.isEdited ? cannot(obstacle) : "");
  }

  private putBack(): void {
    const { ran } = this.work;
    this.close();
    this.finish("", [], []);
    this.work = this.fresh();
    color(this.code, this.work.text);
    this.showOutputs();
    this.say("");
    this.buttons.run.focus();
    this.runner.keep();
    // What the reader's code did to a board is undone by the author's.
    if (ran && ran !== this.data.source && !this.data.obstacle) this.runner.reach(this);
  }

  private showOutputs(): void {
    const { outputs, boards, controls } = this.work;
    for (const data of boards.filter(({ id }) => this.made.every((one) => one.data.id !== id))) {
      const board = this.runner.board(element("figure", "qw-play"), data);
      this.made.push(board);
      board.open();
    }
    for (const [board, home] of this.homes) home.append(board.figure);
    if (this.theirs) this.theirs.hidden = !!outputs;
    const shown = (output: Output) =>
      this.boards.find(({ data }) => data.id === output.text)?.figure ?? place(output);
    this.ours.replaceChildren(...(outputs ?? []).map(shown));
    this.setControls(controls);
  }
}
