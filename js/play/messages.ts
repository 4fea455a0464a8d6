/** What passes between a page and its worker. quetwidgets/web/play/host.py answers. */

import type { Glyphs } from "../protocol";

/** A saved game with its board's settings. Only Python looks inside. */
export type Pack = Record<string, unknown>;

/** As much of a saved game as tells where it belongs. */
export interface Saved {
  game: string;
  n?: number;
  shape?: unknown;
  rules: { label: string; mark?: string }[];
  start: { grid?: unknown; pawns?: unknown };
  history: unknown[];
  thread?: string;
  board?: { feedback: string };
  side?: { player: number; links: number; guest: string };
}

/** What a page says around a board, and the `deeds` that it offers. */
export interface Notes {
  changes: string;
  lack: string;
  guide: string;
  deeds: Deed[];
}

export type Deed = "undo" | "both" | "replace";
export type Wish = "link" | "file" | Deed;

/** What a page's worker is started from. */
export interface Runtime {
  /** The author's rules as source, by their marks. */
  own?: Record<string, unknown>;
  /** The address and the size of each part of the runtime. One with no address is in the page. */
  parts: Record<string, { address?: string; size: number }>;
  /** The module that answers requests, if they are not for boards. */
  host?: string;
}

/** What the page says of itself. */
export interface PageData extends Runtime {
  /** The page is one board and nothing else. */
  alone: boolean;
  /** For a link that suits none of its boards. */
  spare: Pack;
  notebook?: NotebookData;
}

/** What a board's place in the page holds. */
export interface BoardData {
  id: string;
  /** Changes when its author changes its game. */
  edition?: string;
  /** The id that release 2 would give it. */
  was?: string;
  notebook?: string;
  /** The address of the whole notebook, if this page holds one of its boards. */
  article?: string;
  /** The same for all games of this kind under these rules. */
  like?: string;
  name: string;
  pack: Pack;
  view?: string;
  glyphs?: Glyphs;
  /** Its formulas, already typeset. */
  outlines?: object;
  /** The address of a page that holds only this board. */
  embed?: string;
}

/** What a browser remembers of one game that goes back and forth by links. */
export interface Thread {
  name: string;
  /** "open" until the game hides something that its earlier positions show. */
  stage: "open" | "hidden" | "over";
  /** For Python, which keeps here what opens a sealed grid. */
  seals: Record<string, string>;
  /** The address at which it was last played. */
  address?: string;
}

export interface Opening {
  pack: Pack;
  saved?: string;
  link?: string;
  threads: Record<string, Thread>;
  /** `saved` was begun on an earlier edition of the board. */
  earlier?: true;
  /** The link's game as this browser last had it. */
  kin?: string;
  /** The author's rules that this browser has kept for those games. */
  own?: Runtime["own"];
  typeset?: { outlines: object; glyphs: string[] };
}

export type Request = { board: string } & (
  | Opening
  | { intent: Record<string, unknown> }
  | { wants: Wish | "resting" }
  | { question: object }
);

export interface Reply {
  board: string;
  opened?: boolean;
  ack?: string;
  answer?: unknown;
  view?: string;
  glyphs?: Glyphs;
  /** The game has changed, and this is all of it. */
  saved?: string;
  /** The board as it will be when it is next opened. */
  resting?: { view: string; glyphs: Glyphs };
  thread?: Thread;
  notes?: Notes;
  /** The author's rules that the game uses. */
  own?: Runtime["own"];
  link?: string;
  file?: string;
  problem?: string;
  /** Why a link could not be opened. */
  damage?: string;
}

export interface Start extends Pick<Runtime, "own" | "host"> {
  /** Bytes, or those in base 85. */
  parts: Record<string, Uint8Array<ArrayBuffer> | string>;
  /** The calls of rules for which an earlier worker had to be ended. */
  runaways: string[];
}

/** From the worker. `asking` names the call of a rule that has begun, and is null once it ends. */
export type Signal = { reply: string } | { asking: string | null; seconds?: number } | Crash;
export type Crash = { crash: string };

/** What a page says of its code cells. See quetwidgets/web/publish/cells.py. */
export interface NotebookData {
  cells: CellData[];
  /** The names that the author's cells use, and that no published cell defines. */
  removed: string[];
  /** The address of the notebook as readers may have it, and its name. */
  file: string;
  name: string;
}

export interface CellData {
  /** It stays the same when the page is published again. */
  key: string;
  source: string;
  /** It ends in an answer, so its last line changes nothing. */
  tells: boolean;
  /** Why it can't run in a page, if it can't. */
  obstacle: string;
}

export interface CellState extends Pick<CellData, "source" | "tells"> {
  ran: boolean;
  boards: string[];
  values: number[];
}

export interface CellRequest {
  board: string;
  cell: number;
  cells: CellState[];
  removed: string[];
  /** Set if the reader asked for the run. Its new boards are named after this. */
  stamp?: string;
  /** The code is that which the cell's present outputs came from. */
  is_same: boolean;
  moves: [place: number, value: number][];
}

/** The `text` of a board is its id, and that of "ours" is HTML. Any other is plain. */
export interface Output {
  kind: "print" | "result" | "warning" | "error" | "ours" | "board" | "control";
  text: string;
}

/** A slider, or with `options` a dropdown, whose value is then an index. */
export interface Control {
  description: string;
  value: number;
  options?: string[];
  min?: number;
  max?: number;
  step?: number;
}

export interface CellReply extends Reply {
  /** The boards that have to be open first. The request is then sent again. */
  wake?: string[];
  /** The cells below, whose answers rest on the one that has been run. */
  outdated?: number[];
  running?: number;
  output?: Output;
  made?: BoardData;
  done?: boolean;
  obstacle?: string;
  controls?: Record<number, Control[]>;
}
