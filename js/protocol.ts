/** What travels between a board and its game. quetwidgets/boards/parts.py writes these. */

/** Up: `do` names what is wanted. Every field is text, and none is ever evaluated. */
export type Intent = { do: string } & Record<string, string>;

/** The path of each glyph, by the name that follows "@" in a run. See drawing/glyphs.py. */
export type Glyphs = Record<string, string>;

/** A part of a formula that is never broken. Its measures are in ems. */
export type Piece = [run: string, width: number, height: number, depth: number];

/** The `d` of a path is a run. */
export type Shape = [
  key: string,
  role: string,
  tag: string,
  attributes: Record<string, string | number>,
  text: string,
  /** Enlarged past this size, the text no longer fits, and a shorter one stands for it. */
  cramped?: [size: number, text: string],
];

export interface Spot {
  name: string;
  box: [x: number, y: number, width: number, height: number];
  label: string;
  /** It is said in place of a label that holds a formula. */
  spoken?: string;
  preview?: Shape[];
  round?: boolean;
  /** The focus lands here when it comes to the grid. */
  home?: boolean;
}

export interface Scene {
  width: number;
  height: number;
  /** Widths in pixels: what suits it, and the least before it scrolls. */
  best: number;
  least: number;
  label: string;
  /** How many squares lie on a line. On a course, each line leads on to the next. */
  across: number;
  course: "" | "strip" | "ring";
  shapes: Shape[];
  squares: Spot[];
  headings: Spot[];
}

/** A line of a section, or a button if it has an intent. */
export interface Item {
  key: string;
  text: string;
  /** It is shown in place of the text, or above it if that is code, and read out as `spoken`. */
  math?: Piece[];
  spoken?: string;
  intent?: Intent;
  badge?: string;
  detail?: string;
  /** A state is told three ways: by color, by a sign, and in a spoken word. */
  tone?: string;
  mark?: string;
  state?: string;
  code?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  primary?: boolean;
  /** Its keys, with spaces between, as aria-keyshortcuts has them. */
  shortcut?: string;
  /** It is pressed many times running, as Undo and Next are. */
  repeats?: boolean;
  /** A tool that is seldom wanted, and so lies under the toolbar's menu. */
  seldom?: boolean;
}

/** Where an integer is typed. The intent is sent with it as `value`. */
export interface Blank {
  label: string;
  intent: Intent;
}

/** The rule box. */
export interface Search {
  text: string;
  hint: string;
  /** Which rule is being written. */
  slot: string;
  /** The text is a formula, so Enter writes it. */
  readable?: boolean;
  /** Why it is none. The middle one of the text's three parts is at fault. */
  problem?: { text: string; parts?: [string, string, string] };
}

export interface Section {
  key: string;
  /** A question stands in the status line's place, and its last item declines. */
  kind: "tray" | "rules" | "cards" | "choices" | "notes" | "ratings" | "curtain" | "question";
  heading: string;
  detail?: string;
  items: Item[];
  under: boolean;
  table?: string[][];
  search?: Search;
  blank?: Blank;
  /** Text for the player to copy. */
  copy?: string;
  /** The section from whose pressed line it was opened. It is kept in sight of that line. */
  beside?: string;
  /** It asks a question, so it takes the focus when it appears. */
  focus?: boolean;
}

/** Down: all that the board shows, replaced whole. */
export interface View {
  rev: number;
  title: string;
  status: string;
  player: number;
  scene: Scene | null;
  tools: Item[];
  sections: Section[];
  typing: boolean;
  swaps: boolean;
  projector: boolean;
  /** It is stepped through, so the arrow keys belong to its tools. */
  replay?: boolean;
  /** A click may open a box for text. `cue` is that of the last intent: see typist.ts. */
  takes_text?: boolean;
  cue?: string;
  notice?: { tone: string; text: string } | null;
  busy?: { text: string; fraction: number };
}

export type Send = (intent: Intent, repeats?: boolean) => void;
