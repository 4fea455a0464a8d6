/** The names of a class, from which a pupil chooses their own, and then says that they are sure. */

import { fill } from "../offline/data";
import type { Intent, Item, Section, View } from "../protocol";

export interface Named {
  name: string;
  /** What tells namesakes apart. */
  clue: string;
}

const FIND = '[data-section="names"] input';
const wordsOf = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .split(/[\s,()-]+/);

export class Roll {
  /** The place of the pupil who has said that it is they. */
  chosen?: number;
  private typed = "";
  private asked?: number;

  constructor(
    private readonly pupils: Named[],
    private readonly words: Record<string, string>,
  ) {}

  /** The places of those whose names have a word that begins with each word that was typed. */
  private get matches(): number[] {
    const parts = wordsOf(this.typed);
    const isLike = ({ name }: Named) =>
      parts.every((part) => wordsOf(name).some((word) => word.startsWith(part)));
    return this.pupils.flatMap((pupil, place) => (isLike(pupil) ? [place] : []));
  }

  /** It may return the selector of what is to have the focus next. */
  handle(intent: Intent): string | undefined {
    if (intent.do === "search") {
      this.typed = intent.text ?? "";
    } else if (intent.do === "yes") {
      this.chosen = this.asked;
    } else if (intent.do === "no") {
      this.asked = undefined;
      return FIND;
    } else if (intent.place) {
      this.asked = Number(intent.place);
      // So that Enter, pressed again and again, takes nobody to the first name's grid.
      return '[data-key="no"]';
    } else if (this.matches.length === 1) {
      this.asked = this.matches[0];
      return '[data-key="yes"]';
    }
  }

  private section(): Omit<Section, "under"> {
    const { words, matches } = this;
    const button = (key: string): Item => ({ key, text: words[key] ?? "", intent: { do: key } });
    const pupil = this.pupils[this.asked ?? -1];
    if (pupil) {
      const note = { key: "only", text: `${pupil.clue}\n${words.only}`.trim() };
      const items = [note, { ...button("yes"), primary: true }, button("no")];
      return { key: "sure", kind: "curtain", heading: fill(words.sure, { ...pupil }), items };
    }
    const items = matches.map((place): Item => {
      const { name, clue } = this.pupils[place] as Named;
      return { key: name, text: name, detail: clue, intent: { do: "name", place: `${place}` } };
    });
    const search = {
      text: this.typed,
      hint: words.find ?? "",
      slot: "",
      readable: true,
      ...(!matches.length && { problem: { text: words.nobody ?? "" } }),
    };
    return { key: "names", kind: "choices", heading: words.names ?? "", items, search };
  }

  view(): View {
    const flags = { typing: false, swaps: false, projector: false };
    const sections = [{ ...this.section(), under: false }];
    const isTorn = this.asked === undefined && this.typed.trim() && this.matches.length > 1;
    const status = this.words[isTorn ? "several" : "who"] ?? "";
    return { ...flags, rev: 0, title: "", status, player: 0, scene: null, tools: [], sections };
  }
}
