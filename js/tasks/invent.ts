/** Rules to invent. They are only text here: Python, in a worker, says how each is marked. */

import { viewAt } from "../offline/replay";
import type { Intent, Item, Scene, Section, Shape, View } from "../protocol";
import type { Reading, Readings } from "./readings";
import type { Named } from "./roll";
import { Task, type TaskData } from "./task";

interface Request {
  number: number;
  aim: number;
  around: string;
}

/** One pupil's part of the page. See quetwidgets/classroom/tasks/invent_page.py. */
export interface Handout extends Named {
  id: string;
  cells: number[];
  asked: Request[];
  /** Keys of `rules`. */
  offered: number[];
}

export interface InventData extends TaskData, Handout {
  n: number;
  longest: number;
  full: number;
  /** The teacher's, as a saved game has them. */
  rules: Record<number, object>;
}

interface Work {
  at: number;
  texts: string[];
}

export const BOX = '[data-section="box"] input';
const HAND_IN = '[data-section="code"] button';
const PLAIN = { kind: "notes", under: false } as const;
const WARNING = { tone: "wait", mark: "!" };
/** For so long, the reading of the text before stays in place of "Checking". */
export const FLICKER_MS = 350;

export class Inventing extends Task<InventData, Work> {
  /** The box is made anew whenever its text is changed by anything but typing. */
  private edition = 0;
  /** The rules as they were when the code was asked for. Any change puts the code away. */
  private handed?: string;
  /** The last reading that was shown, and since when it has been out of date. */
  private shown?: { at: number; reading: Reading; since?: number };

  constructor(
    data: InventData,
    private readonly readings: Readings,
  ) {
    super(data, { at: 0, texts: data.asked.map(() => "") });
  }

  protected isWork({ at, texts }: Work): boolean {
    const { asked } = this.data;
    const isText = (text: unknown) => typeof text === "string";
    return at in asked && texts.length === asked.length && texts.every(isText);
  }

  override fetch(): void {
    super.fetch();
    this.edition++;
  }

  /** The rules as the code holds them. One that is too long stays so, for Python to refuse. */
  private get packed(): string[] {
    const cut = (text: string) => text.slice(0, this.data.longest + 2);
    return this.work.texts.map((text) => cut(text.replace(/\s+/g, " ").trim()));
  }

  /** What Python is asked of each rule: the same text that marking will get. */
  private get questions(): object[] {
    const { n, cells, asked, rules } = this.data;
    const offered = this.data.offered.map((place) => rules[place]);
    return this.packed.map((rule, i) => {
      const text = new TextDecoder().decode(new TextEncoder().encode(rule));
      return { n, cells, offered, ...asked[i], text };
    });
  }

  /** Each rule's reading, if it has come. */
  private get all(): (Reading | undefined)[] {
    const { packed } = this;
    const empty = { points: 0, items: [] };
    return this.questions.map((one, i) => (packed[i] ? this.readings.of(one) : empty));
  }

  protected carryOut(intent: Intent): string | undefined {
    const { work, data } = this;
    if (intent.do === "search") {
      work.texts[work.at] = intent.text ?? "";
    } else if (intent.do === "take") {
      work.texts[work.at] = intent.text ?? "";
      this.edition++;
      return BOX;
    } else if (intent.do === "pick") {
      return this.moveOn();
    } else if (intent.do === "hand") {
      this.handed = this.packed.join("\n");
      return '[data-section="code"] .qw-copy button';
    } else if (intent.do === "retry") {
      this.readings.retry();
    } else {
      const square = viewAt(data, 0).scene?.squares.findIndex(({ name }) => name === intent.square);
      const number = Number(intent.number ?? data.cells[square ?? -1]);
      const at = data.asked.findIndex((request) => request.number === number);
      if (at < 0) this.notice = { tone: "info", text: this.word("unasked", { number }) };
      else work.at = at;
      if (at >= 0) return BOX;
    }
  }

  /** To the next rule that is not written, unless this one is known to earn nothing. */
  private moveOn(): string | undefined {
    const { work, packed } = this;
    if (this.all[work.at]?.points === 0) {
      this.notice = { tone: "wait", text: this.word("nothing", { ...this.data.asked[work.at] }) };
      return;
    }
    const next = [packed.indexOf("", work.at), packed.indexOf("")].find((place) => place >= 0);
    if (next === undefined) return HAND_IN;
    work.at = next;
    return BOX;
  }

  /** The reading to show under the box. While typing that may be a moment old. */
  private steady(reading?: Reading): Reading | undefined {
    const { at } = this.work;
    if (reading) this.shown = { at, reading };
    if (reading || this.shown?.at !== at || this.readings.state !== "awake") return reading;
    this.shown.since ??= performance.now();
    if (performance.now() - this.shown.since >= FLICKER_MS) return undefined;
    // An offer for another text must not be taken.
    const items = this.shown.reading.items.map((item) => ({ ...item, disabled: true }));
    return { ...this.shown.reading, items };
  }

  private underBox(reading?: Reading): Section[] {
    const { state, problem } = this.readings;
    const card = (heading: string, items: Item[]) => [{ ...PLAIN, key: "reading", heading, items }];
    if (reading?.items.length)
      return card(this.word(reading.problem ? "meant" : "read"), reading.items);
    if (state === "stopped") {
      const stopped = { key: state, text: this.word(state), detail: problem, ...WARNING };
      const retry = { key: "retry", text: this.word("retry"), intent: { do: "retry" } };
      return card("", retry.text ? [stopped, retry] : [stopped]);
    }
    if (reading && (state === "awake" || reading.problem)) return [];
    const key = state === "waking" ? state : "checking";
    return card("", [{ key, text: this.word(key), tone: "faint" }]);
  }

  private rules(all: (Reading | undefined)[]): Section {
    const { packed, data } = this;
    const items = data.asked.map(({ number }, i): Item => {
      const { points, problem } = all[i] ?? {};
      const worth = points === undefined ? "…" : `${problem ? "! " : ""}${points}/${data.full}`;
      const tone = points === data.full ? "good" : points === 0 ? "bad" : "wait";
      return {
        key: String(number),
        badge: String(number),
        text: packed[i] || this.word("unwritten"),
        intent: { do: "rule", number: String(number) },
        pressed: i === this.work.at,
        ...(packed[i]
          ? { code: true, tone, mark: worth, state: problem?.text ?? worth }
          : { tone: "faint" }),
      };
    });
    return { ...PLAIN, key: "rules", kind: "choices", heading: this.word("rules"), items };
  }

  private handIn(all: (Reading | undefined)[]): Section {
    const { packed, data } = this;
    const states = all.map((reading, i) =>
      !packed[i] ? "missing" : !reading ? "unchecked" : reading.problem && "unread",
    );
    const warnings = ["unread", "unchecked", "missing"].flatMap((key): Item[] => {
      const those = data.asked.filter((_, i) => states[i] === key);
      const rules = those.map((request) => this.word("one", { ...request })).join(", ");
      const tone = key === "unread" ? { tone: "bad", mark: "!" } : { tone: "faint" };
      return rules ? [{ key, text: this.word(key, { rules }), ...tone }] : [];
    });
    const points = all.reduce((sum, reading) => sum + (reading?.points ?? 0), 0);
    const total = this.word("total", { points, best: data.full * all.length });
    const items = [
      ...(all.includes(undefined) ? [] : [{ key: "total", text: total }]),
      ...warnings,
    ];
    const text = packed.join("\n");
    if (this.handed === text) {
      const code = this.codeSection(new TextEncoder().encode(text));
      return { ...code, heading: this.word("code", { ...data }), items: [...items, ...code.items] };
    }
    const isRash = warnings.length > 0;
    const show = {
      key: "hand",
      text: this.word(isRash ? "anyway" : "show"),
      intent: { do: "hand" },
    };
    items.push({ ...show, primary: !isRash });
    return { ...PLAIN, key: "code", heading: this.word("hand"), items };
  }

  /** The grid, with a tick on each number that the rule accepts, and a cross on each that it misses. */
  private marked(scene: Scene, { accepted = [], missed = [] }: Partial<Reading>): Scene {
    const shapes: Shape[] = [];
    const squares = scene.squares.map((spot, i) => {
      const k = this.data.cells[i] as number;
      const role = accepted.includes(k) ? "accepted" : missed.includes(k) && "missed";
      if (!role) return spot;
      const [x, y, side] = spot.box;
      const sign = role === "accepted" ? "m-4 0l3 3l5-7" : "m-3.5-3.5l7 7m0-7l-7 7";
      const ring = { cx: x + side / 2, cy: y + side / 2, r: 0.34 * side };
      const d = `M${x + side - 13} ${y + 13}${sign}`;
      shapes.push([`ring${k}`, role, "circle", ring, ""], [`sign${k}`, role, "path", { d }, ""]);
      return { ...spot, label: `${spot.label}, ${this.word(role)}` };
    });
    const isNumeral = ([key]: Shape) => key.startsWith("number");
    const under = scene.shapes.filter((shape) => !isNumeral(shape));
    return { ...scene, squares, shapes: [...under, ...shapes, ...scene.shapes.filter(isNumeral)] };
  }

  protected draw(): View {
    const { data, questions, all } = this;
    const { at, texts } = this.work;
    this.readings.want([questions[at] as object, ...questions]);
    const view = viewAt(data, at);
    const blanks = { ...data.asked[at] };
    const reading = this.steady(all[at]);
    const search = {
      text: texts[at] ?? "",
      hint: this.word("hint"),
      slot: `${at} ${this.edition}`,
      readable: true,
      problem: reading?.problem,
    };
    const box = { ...PLAIN, key: "box", heading: this.word("box", blanks), search, items: [] };
    const own = [box, ...this.underBox(reading), this.rules(all), this.handIn(all)];
    return {
      ...view,
      status: this.word("status", blanks),
      scene: this.marked(view.scene as Scene, reading ?? {}),
      sections: [...own, ...view.sections],
    };
  }
}
