/** How Python reads and marks each rule. It is asked about one at a time, and nothing twice. */

import type { Client, Engine } from "../play/engine";
import type { Reply } from "../play/messages";
import type { Glyphs, Item, Search } from "../protocol";

/** See quetwidgets/classroom/tasks/invent_host.py. A rule with a `problem` can't be marked. */
export interface Reading {
  points: number;
  items: Item[];
  problem?: Search["problem"];
  accepted?: number[];
  missed?: number[];
}

const NAME = "readings";

export class Readings implements Client {
  state: "waking" | "awake" | "stopped" = "waking";
  /** Why it has stopped. */
  problem = "";
  glyphs: Glyphs = {};
  /** It is called when there is more to show. */
  onNews = () => {};
  private readonly known = new Map<string, Reading>();
  private wanted: object[] = [];
  private asked?: string;

  /** `runaway` stands for the reading of a rule for which the worker had to be ended. */
  constructor(
    private readonly engine: Engine | null,
    private readonly runaway: Reading,
  ) {
    if (engine) engine.clients.set(NAME, this);
    else this.state = "stopped";
  }

  get waits(): boolean {
    return this.asked !== undefined;
  }

  of(question: object): Reading | undefined {
    return this.known.get(JSON.stringify(question));
  }

  /** Have these answered, in this order, in place of any that still wait. */
  want(questions: object[]): void {
    this.wanted = questions;
    const question = questions.find((one) => !this.of(one));
    if (!question || this.waits || this.state === "stopped") return;
    this.asked = JSON.stringify(question);
    this.engine?.send({ board: NAME, question });
  }

  hear({ answer, glyphs }: Reply): void {
    this.glyphs = { ...this.glyphs, ...glyphs };
    this.settle("awake", answer as Reading);
  }

  fetching(): void {}

  restart(): void {
    this.settle("waking", this.runaway);
  }

  fail(problem: string): void {
    this.problem = problem;
    this.settle("stopped");
  }

  retry(): void {
    if (this.state === "stopped") this.settle("waking");
  }

  private settle(state: Readings["state"], reading?: Reading): void {
    if (this.asked && reading) this.known.set(this.asked, reading);
    this.state = state;
    this.asked = undefined;
    this.want(this.wanted);
    this.onNews();
  }
}
