/** The cells of a page, and their side of the worker. quetwidgets/cells/worker.py answers. */

import type { Client, Engine } from "../engine";
import type { BoardData, CellReply, NotebookData, Output, Reply } from "../messages";
import type { Playable } from "../playable";
import { Cell, cannot, type Runner, type Work } from "./cell";
import { element } from "./outputs";

const NAME = "cells";
/** A cell is stopped after so long. It is counted in ticks, since the clock runs on in sleep. */
const MOST_SECONDS = 20;
const SAFE = "Your moves and your edits are kept.";
const INVITATION = "You can change this page's code: click it, and press Run or Shift+Enter.";
const UNKEPT = "This browser will not keep your edits. Download the notebook before you leave.";

interface Task {
  cell: Cell;
  /** The code to run in the open. With none, the cell is only brought to life. */
  source?: string;
  /** The latest value of each control that has been moved. */
  moves: Map<number, number>;
  outputs: Output[];
  made: BoardData[];
  tries: number;
}

export class Session implements Client, Runner {
  private readonly cells: Cell[] = [];
  private readonly key = `quetwidgets cells ${location.pathname.replace(/index\.html$/, "")}`;
  private readonly note = element("p", "qw-state", INVITATION);
  /** The first is with the worker. */
  private tasks: Task[] = [];
  private readonly written = new Map<Cell, string>();
  private secondsLeft = Infinity;
  private hasBegun = false;

  constructor(
    private readonly data: NotebookData,
    private readonly engine: Engine,
    boards: Playable[],
    readonly board: Runner["board"],
  ) {
    const kept = this.kept();
    // A notebook that a program writes has new keys each time, so the author's code counts too.
    for (const { key, source } of data.cells.filter(({ key }) => !kept[key])) {
      const old = this.strays(kept).find((name) => kept[name]?.original === source) ?? "";
      if (kept[old]) kept[key] = kept[old];
      delete kept[old];
    }
    if (Object.keys(kept).length) this.write(kept);
    data.cells.forEach((cell, index) => {
      const root = document.querySelector(`.celltag_qw-cell-${index}`) as HTMLElement;
      this.cells.push(new Cell(root, cell, boards, this, kept[cell.key]));
      // The board may rest on the reader's own functions, or be colored by the author's.
      const revive = ({ target }: Event) => {
        const own = this.cells[index] as Cell;
        const board = own.boards.find(({ figure }) => figure.contains(target as Node));
        const isDue = !this.hasBegun && this.cells.some(({ hasEffect }) => hasEffect);
        if (board && (isDue || (board.data.pack.drawn && board.figure.dataset.state === "asleep")))
          this.reach(own);
      };
      for (const name of ["pointerdown", "keydown"]) root.addEventListener(name, revive, true);
    });
    for (const cell of this.cells) this.written.set(cell, JSON.stringify(cell.work));
    const download = Object.assign(element("button", "", "Download notebook"), { type: "button" });
    download.addEventListener("click", () => void this.download());
    const bar = element("div", "qw-bar", this.note, element("div", "qw-actions", download));
    document.querySelector("main")?.prepend(bar);
    if (this.orphans().length)
      this.note.append(" The author has removed a cell that you changed. It is in the download.");
    engine.clients.set(NAME, this);
    setInterval(() => --this.secondsLeft > 0 || this.stop(`after ${MOST_SECONDS} s`), 1000);
  }

  get waits(): boolean {
    return this.tasks.length > 0;
  }

  run(cell: Cell): void {
    cell.say(this.hasBegun ? "Running…" : "Starting Python…", true);
    this.add(cell).source = cell.work.text;
    this.sendFirst();
  }

  reach(cell: Cell, move?: [number, number]): void {
    const waiting = this.tasks.slice(1).find((task) => task.cell === cell && !task.source);
    const task = waiting ?? this.add(cell);
    if (move) task.moves.set(...move);
    if (move && !this.hasBegun) cell.say("Starting Python…");
    this.sendFirst();
  }

  stop(when = "by you"): void {
    const [task] = this.tasks;
    for (const { cell } of this.tasks) cell.say("");
    this.tasks = [];
    this.engine.renew();
    task?.cell.showAlso(task.outputs);
    task?.cell.say(`It was stopped ${when}. ${SAFE}`);
  }

  opening(cell: Cell): void {
    for (const other of this.cells) other.close();
    if (!cell.data.obstacle) this.engine.warm();
  }

  /** Another tab may have changed other cells, so only this one's own changes are written. */
  keep(): void {
    const kept = this.kept();
    for (const cell of this.cells) {
      const text = JSON.stringify(cell.work);
      if (this.written.get(cell) === text) continue;
      if (cell.isTouched) kept[cell.data.key] = cell.work;
      else delete kept[cell.data.key];
      this.written.set(cell, text);
    }
    this.write(kept);
  }

  hear(news: Reply): void {
    const reply = news as CellReply;
    const [task] = this.tasks;
    if (reply.running !== undefined) {
      this.secondsLeft = MOST_SECONDS;
      if (task?.source) task.cell.say("Running…", true);
    }
    if (reply.output && task) append(task.outputs, reply.output);
    if (reply.made) task?.made.push(reply.made);
    if (reply.wake && task) {
      for (const board of this.cells.flatMap((cell) => cell.boards))
        if (reply.wake.includes(board.data.id)) board.wake();
      this.send(task);
    }
    if (reply.done && task) this.conclude(task, reply.obstacle);
    if (task?.cell.isEdited) for (const index of reply.outdated ?? []) this.cells[index]?.outdate();
    for (const [index, controls] of Object.entries(reply.controls ?? {})) {
      const cell = this.cells[Number(index)];
      // A hand that is still dragging is ahead of Python.
      if (!this.tasks.some((later) => later.cell === cell)) cell?.setControls(controls);
    }
    if (reply.controls) this.keep();
  }

  fetching(share: number): void {
    const [task] = this.tasks;
    if (task?.source && share < 1)
      task.cell.say(`Fetching Python… ${5 * Math.floor(20 * share)}%`, true);
  }

  restart(): void {
    [this.hasBegun, this.secondsLeft] = [false, Infinity];
    if (this.tasks[0]) this.send(this.tasks[0]);
  }

  fail(problem: string): void {
    [this.hasBegun, this.secondsLeft] = [false, Infinity];
    for (const { cell } of this.tasks.splice(0)) cell.say(`${problem} ${SAFE}`);
  }

  private write(kept: Record<string, Work>): void {
    try {
      localStorage.setItem(this.key, JSON.stringify(kept));
    } catch {
      this.note.textContent = UNKEPT;
    }
  }

  private kept(): Record<string, Work> {
    try {
      const found: Record<string, Work> = JSON.parse(localStorage.getItem(this.key) ?? "");
      const isWhole = (work: Work) => typeof work.text === "string" && work.boards && work.controls;
      return Object.fromEntries(Object.entries(found).filter(([, work]) => isWhole(work)));
    } catch {
      return {};
    }
  }

  private strays(kept: Record<string, Work>): string[] {
    return Object.keys(kept).filter((key) => this.data.cells.every((cell) => cell.key !== key));
  }

  /** The reader's code for cells that the page no longer has. */
  private orphans(): string[] {
    const kept = this.kept();
    const works = this.strays(kept).map((key) => kept[key] as Work);
    return works.filter(({ text, original }) => text !== original).map(({ text }) => text);
  }

  private add(cell: Cell): Task {
    const task: Task = { cell, moves: new Map(), outputs: [], made: [], tries: 0 };
    this.tasks.push(task);
    return task;
  }

  private sendFirst(): void {
    if (this.tasks[0]?.tries === 0) this.send(this.tasks[0]);
  }

  private send(task: Task): void {
    const { cell, source } = task;
    // Each try but the first follows the waking of boards, or a rule that had to be cut off.
    if (++task.tries > 6) {
      this.stop("because it would not end");
      return;
    }
    [task.outputs, task.made] = [[], []];
    this.engine.send({
      board: NAME,
      cell: this.cells.indexOf(cell),
      cells: this.cells.map((one) => one.state(one === cell ? source : undefined)),
      removed: this.data.removed,
      stamp: source === undefined ? undefined : Math.random().toString(36).slice(2),
      is_same: source === cell.state().source,
      moves: [...task.moves],
    });
  }

  private conclude({ cell, source, outputs, made }: Task, obstacle?: string): void {
    this.tasks.shift();
    this.secondsLeft = Infinity;
    this.hasBegun ||= !obstacle;
    if (source === undefined) cell.showAlso(outputs);
    else if (!obstacle) cell.finish(source, outputs, made);
    const isSilent = source !== undefined && !outputs.length;
    cell.say(obstacle && source !== undefined ? cannot(obstacle) : isSilent ? "Done." : "");
    this.sendFirst();
  }

  private async download(): Promise<void> {
    try {
      const book = await (await fetch(this.data.file)).json();
      for (const cell of book.cells) cell.source = this.cells[cell.id]?.work.text ?? cell.source;
      const blank = { cell_type: "code", metadata: {}, execution_count: null, outputs: [] };
      book.cells.push(...this.orphans().map((source, i) => ({ ...blank, id: `own-${i}`, source })));
      const href = URL.createObjectURL(new Blob([JSON.stringify(book, null, 1)]));
      Object.assign(element("a"), { href, download: this.data.name }).click();
    } catch {
      this.note.textContent = "The notebook could not be fetched. Check the connection.";
    }
  }
}

/** Prints that follow each other are one block. */
function append(outputs: Output[], output: Output): void {
  const last = outputs.at(-1);
  if (last?.kind === "print" && output.kind === "print") last.text += output.text;
  else outputs.push(output);
}
