/** What quetwidgets/web/pages.py puts in a page. */

import type { Item, Section, Shape, View } from "../protocol";

/** A grid, row by row, with 0 for an empty square. */
export type Cells = number[];

/** See `PageTables` in quetwidgets/arranging/board/tables.py. */
export interface Tables {
  rules: number[][][];
  reasons: [words: string, failed: boolean][];
  forks: number[][];
}

export interface PuzzleData {
  kind: "puzzle";
  id: string;
  /** The character of the answer code that gives the size. */
  head: string;
  neighbors: number[][];
  /** For each of those, which of the kit's marks lie on the way to it. */
  ways: number[][];
  /** Whether one rule is for every two neighbors. */
  pairwise: boolean;
  feedback: "live" | "on request" | "strict";
  /** In practice, what each rule is practice in. */
  concepts: string[] | null;
  givens: Cells;
  /** The board before the first move. */
  view: View;
  /** Each as it is when opened from the list. */
  reports: Section[];
  glossary: Section[];
  kit: Record<string, Shape[]>;
  tables: Tables;
  words: Record<string, string>;
  spoken: Record<string, string>;
  states: Record<string, Partial<Item>>;
  mostFaults: number;
  mostMarks: number;
}

/** In each view, the sections and the scene's lists are indexes into the pool. */
export interface ReplayData {
  kind: "replay";
  views: View[];
  pool: unknown[];
}

/** One of Python's sentences, with its blanks filled in. */
export function fill(sentence = "", blanks: Record<string, unknown> = {}): string {
  return sentence.replace(/\{(\w+)\}/g, (_, name: string) => String(blanks[name]));
}

export function squareName(square: number, { view }: PuzzleData): string {
  return view.scene?.squares[square]?.name ?? "";
}
