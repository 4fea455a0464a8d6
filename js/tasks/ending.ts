/** An ending on the torus. Python has worked out every value, square and nudge: this only walks. */

import { viewAt } from "../offline/replay";
import type { Intent, Item, Section, View } from "../protocol";
import { Task, type TaskData } from "./task";

/** Places among the sayings: a nudge for any slip, a part of the working, and all of it. */
type Help = [nudge: number, part: number, whole: number];

/** An open square leads to another position, and any other to a saying. */
interface Landing {
  value: number;
  squares: ["open" | "taken" | "wrong", number][];
  help: Help;
}

interface Evaluation {
  card: Item;
  question: string;
  nudges: Record<string, number>;
  help: Help;
  slip: number;
  landings: Landing[];
}

/** See quetwidgets/classroom/tasks/torus_page.py. A position where play has ended has no turn. */
export interface EndingData extends TaskData {
  turns: ({ heading: string; on: string; rules: Evaluation[] } | null)[];
  wins: number[];
  sayings: string[];
  notes: Section[];
  scheme: { wins: number[]; best: number; square: number };
}

type Move = [rule: number, value: number, square: number];

/** Slips are kept by position, so that starting again brings no new first try. */
interface Work {
  go: number;
  moves: Move[];
  slips: Record<string, number>;
}

const ANSWER = '[data-section^="answer"] input';
const CARD = '[data-section="options"] button';
const AGAIN = '.qw-tools [data-key="again"]';
const signed = (value: number | string) => String(value).replace("-", "−");

export class Ending extends Task<EndingData, Work> {
  private rule = -1;
  private value = -1;
  private nudge = "";
  /** Whether to start again, which would drop points. */
  private isAsking = false;
  /** Of this turn: the values that were found, and those that were found to lead nowhere. */
  private earned = new Set<Landing>();
  private dead = new Set<Landing>();

  constructor(data: EndingData) {
    super(data, { go: 1, moves: [], slips: {} });
  }

  protected isWork({ go, moves, slips }: Work): boolean {
    return go >= 1 && slips instanceof Object && !this.path(moves).includes(-1);
  }

  /** The first position, and the one after each move. */
  private path(moves = this.work.moves): number[] {
    const path = [0];
    for (const [rule, value, square] of moves) {
      const turn = this.data.turns[path.at(-1) as number];
      const [kind, next = -1] = turn?.rules[rule]?.landings[value]?.squares[square] ?? [];
      path.push(kind === "open" ? next : -1);
    }
    return path;
  }

  private get here(): number {
    return this.path().at(-1) as number;
  }

  private get evaluation(): Evaluation | undefined {
    return this.data.turns[this.here]?.rules[this.rule];
  }

  private get landing(): Landing | undefined {
    return this.evaluation?.landings[this.value];
  }

  private isSpent(evaluation: Evaluation): boolean {
    return evaluation.landings.every((landing) => this.dead.has(landing));
  }

  private saying(place: number): string {
    return this.data.sayings[place] ?? "";
  }

  private say(tone: string, text: string): undefined {
    this.notice = { tone, text };
  }

  /** What is being worked out, as a key of `slips`. */
  private get challenge(): string {
    return [this.here, this.rule, ...(this.landing ? [this.value] : [])].join();
  }

  private get help(): string[] {
    const [, ...stages] = (this.landing ?? this.evaluation)?.help ?? [];
    const slips = this.work.slips[this.challenge] ?? 0;
    return stages.slice(0, Math.max(0, slips - 1)).map((place) => this.saying(place));
  }

  private slip(nudge: string, brief?: string): undefined {
    this.work.slips[this.challenge] = (this.work.slips[this.challenge] ?? 0) + 1;
    this.nudge = nudge;
    this.say("bad", brief ?? [nudge, ...this.help.slice(-1)].join(" "));
  }

  private turnTo(rule: number, value: number): string {
    [this.rule, this.value, this.nudge] = [rule, value, ""];
    const home = `[data-square="${this.data.turns[this.here]?.on}"]`;
    return this.landing ? home : this.evaluation ? ANSWER : CARD;
  }

  private play(moves: Move[]): string {
    this.work.moves = moves;
    this.earned.clear();
    this.dead.clear();
    const next = this.turnTo(-1, -1);
    if (this.data.turns[this.here]) return next;
    // The result stands beside either, so a phone scrolls to it.
    return this.data.wins.includes(this.here) ? '[data-section="code"] button' : AGAIN;
  }

  protected carryOut(intent: Intent): string | undefined {
    const { evaluation, landing, work } = this;
    const scene = viewAt(this.data, this.here).scene;
    const rules = this.data.turns[this.here]?.rules;
    if (intent.do === "rule") {
      return this.say("info", scene?.headings.find(({ name }) => name === intent.key)?.label ?? "");
    }
    this.isAsking = intent.do === "again" && !rules && this.scored().points > 0;
    if (intent.do === "decline") return AGAIN;
    if (["again", "confirm"].includes(intent.do) && !rules && !this.isAsking) {
      work.go += 1;
      return this.play([]);
    }
    if (!rules) return;
    if (intent.do === "only") {
      const rule = Number(intent.line === "column");
      const [only, other] = rules[rule]?.landings ?? [];
      return this.turnTo(rule, only && !other && this.earned.has(only) ? 0 : -1);
    }
    if (!evaluation) return this.say("info", this.word("first rule"));
    if (intent.do === "answer") return this.answer(evaluation, intent.value ?? "");
    if (!landing) return this.say("info", this.word("first value"));
    if (intent.do === "blocked") return this.blocked(landing);
    const square = scene?.squares.findIndex(({ name }) => name === intent.square) ?? -1;
    const [kind, said = -1] = landing.squares[square] ?? [];
    if (kind === "open") return this.play([...work.moves, [this.rule, this.value, square]]);
    if (kind)
      return kind === "taken" ? this.say("wait", this.saying(said)) : this.slip(this.saying(said));
  }

  private answer(evaluation: Evaluation, typed: string): string | undefined {
    const text = typed.normalize("NFKC").replace(/\s/g, "").replace(/[−–]/, "-");
    if (!/^[-+]?\d+$/.test(text)) return this.say("wait", this.word("integer"));
    const number = BigInt(text).toString();
    const answer = signed(number);
    const value = evaluation.landings.findIndex((landing) => String(landing.value) === number);
    if (value < 0) {
      const nudge = this.saying(evaluation.nudges[number] ?? evaluation.help[0]);
      // The nudge stands under the box, which a long notice would cover on a phone.
      const refusal = this.word("not", { answer });
      return this.slip(`${refusal} ${nudge}`, refusal);
    }
    this.earned.add(evaluation.landings[value] as Landing);
    this.say("good", this.word("yes", { answer }));
    return this.turnTo(this.rule, value);
  }

  private blocked(landing: Landing): string | undefined {
    const [nudge, , whole] = landing.help;
    if (landing.squares.some(([kind]) => kind === "open")) return this.slip(this.saying(nudge));
    this.dead.add(landing);
    this.say("good", this.word("dead", { whole: this.saying(whole) }));
    return this.turnTo(-1, -1);
  }

  /** The slips that were made in a position, as the code's bits. */
  private slipsAt(position: number): number {
    let bits = 0;
    for (const key of Object.keys(this.work.slips)) {
      const [at, rule = 0, value] = key.split(",").map(Number);
      if (at !== position) continue;
      const ofRule = this.data.turns[at]?.rules[rule]?.slip ?? 0;
      bits |= value === undefined ? ofRule : this.data.scheme.square;
    }
    return bits;
  }

  private scored(): { bytes: number[]; points: number; best: number } {
    const { scheme, wins } = this.data;
    const go = Math.min(this.work.go, 2);
    const bytes = [go];
    let points = wins.includes(this.here) ? (scheme.wins[go - 1] ?? 0) : 0;
    const path = this.path();
    this.work.moves.forEach(([rule, value, square], i) => {
      const slips = this.slipsAt(path[i] as number);
      bytes.push(square + 1, rule | (value << 1) | slips);
      points += Number(!(slips & ~scheme.square)) + Number(!(slips & scheme.square));
    });
    return { bytes, points, best: scheme.best };
  }

  private question(): Section {
    const items = [
      { key: "confirm", text: this.word("again"), intent: { do: "confirm" } },
      { key: "decline", text: this.word("keep"), intent: { do: "decline" } },
    ];
    const [heading, detail] = [this.word("sure"), this.word("stake", this.scored())];
    return { key: "confirm", kind: "question", heading, detail, items, under: false };
  }

  private asking(): Section[] {
    const { evaluation, landing, nudge } = this;
    const items: Item[] = this.help.map((text, i) => ({ key: `help${i}`, text }));
    if (nudge) items.unshift({ key: "nudge", text: nudge, tone: "wait", mark: "!" });
    const plain = { kind: "notes", under: false, items } as const;
    if (landing) {
      items.push({ key: "blocked", text: this.word("blocked"), intent: { do: "blocked" } });
      const heading = this.word("where", { value: signed(landing.value) });
      return [{ ...plain, key: "landing", heading }];
    }
    if (!evaluation) return [];
    const blank = { label: evaluation.question, intent: { do: "answer" } };
    return [{ ...plain, key: `answer ${evaluation.card.key}`, heading: blank.label, blank }];
  }

  protected draw(): View {
    const { data, here, landing } = this;
    const view = viewAt(data, here);
    const turn = data.turns[here];
    const scored = this.scored();
    const result = `${turn ? "" : view.status} ${this.word("points", scored)}`;
    const rest = [...view.sections, this.codeSection(scored.bytes, result), ...data.notes];
    if (this.isAsking) rest.push(this.question());
    if (!turn) {
      const again = {
        key: "again",
        text: this.word("again"),
        intent: { do: "again" },
        primary: true,
      };
      return { ...view, tools: data.wins.includes(here) ? [] : [again], sections: rest };
    }
    const items = turn.rules.map((evaluation, i) => ({
      ...evaluation.card,
      pressed: i === this.rule,
      ...(this.isSpent(evaluation) && { tone: "faint", mark: "✗", state: this.word("spent") }),
    }));
    const cards: Section = {
      key: "options",
      kind: "cards",
      heading: turn.heading,
      items,
      under: false,
    };
    const step = landing ? "square" : this.evaluation ? "value" : "choose";
    const status = `${view.status} ${this.word(step, { far: Math.abs(landing?.value ?? 0) })}`;
    return { ...view, status, sections: [cards, ...this.asking(), ...rest] };
  }
}
