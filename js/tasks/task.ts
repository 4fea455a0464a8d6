/** What the tasks share: work that outlasts a reload, and the long answer code. */

import { encode, sealed } from "../offline/code";
import { fill } from "../offline/data";
import type { Intent, Section, View } from "../protocol";

/** See quetwidgets/classroom/tasks/pages.py. */
export interface TaskData {
  id: string;
  views: View[];
  pool: unknown[];
  words: Record<string, string>;
}

/** quetwidgets/classroom/tasks/codes.py reads it back. */
function longCode(id: string, bytes: Iterable<number>): string {
  const all = [...bytes];
  const groups = Math.ceil((8 * all.length) / 20);
  const number = all.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
  const body = encode(number << BigInt(20 * groups - 8 * all.length), 4 * groups);
  return sealed(`Z${id}${encode(BigInt(groups), 2)}${body}`);
}

export abstract class Task<Data extends TaskData, Work> {
  protected notice: View["notice"];
  /** False where the browser refuses to store anything, as some private windows do. */
  private kept = true;

  constructor(
    protected readonly data: Data,
    protected work: Work,
  ) {
    this.fetch();
  }

  protected abstract isWork(stored: Work): boolean;
  protected abstract draw(): View;
  /** It may return the selector of what is to have the focus next. */
  protected abstract carryOut(intent: Intent): string | undefined;

  get key(): string {
    return `quetwidgets/${this.data.id}/${document.title}`;
  }

  /** Take up what is stored: at the start, and when another tab has changed it. */
  fetch(): void {
    try {
      const stored = JSON.parse(localStorage.getItem(this.key) ?? "");
      if (this.isWork(stored)) this.work = stored;
    } catch {
      // Nothing usable was stored.
    }
  }

  view(): View {
    const lost = this.kept ? null : { tone: "bad", text: this.word("unkept") };
    const view = this.draw();
    return { ...view, notice: this.notice ?? view.notice ?? lost };
  }

  handle(intent: Intent): string | undefined {
    if (intent.do === "select") return;
    this.notice = undefined;
    const next = this.carryOut(intent);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.work));
    } catch {
      this.kept = false;
    }
    return next;
  }

  protected word(name: string, blanks: Record<string, unknown> = {}): string {
    return fill(this.data.words[name], blanks);
  }

  protected codeSection(bytes: Iterable<number>, before = ""): Section {
    return {
      key: "code",
      kind: "notes",
      heading: this.word("code"),
      copy: longCode(this.data.id, bytes),
      items: [{ key: "how", text: `${before} ${this.word("hand in")}`.trim() }],
      under: false,
    };
  }
}
