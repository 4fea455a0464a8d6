/** A reader's games, kept in the browser so that a reload loses nothing. Each has its own entry. */

import type { Home } from "./homes";
import type { Notes, Reply, Runtime, Saved, Thread } from "./messages";

export interface Kept {
  saved: string;
  /** The link that the game began from. */
  link?: string;
  home?: Home;
  /** When it was last played. */
  time?: number;
  /** The reader has left it for the board's new edition. */
  aside?: boolean;
  resting?: Reply["resting"] & { notes?: Notes };
  /** What `resting` was drawn for. A page that has been published again may draw otherwise. */
  runtime?: string;
  thread?: Pick<Thread, "name" | "stage">;
}

export interface Entry {
  key: string;
  kept: Kept;
  game: Saved;
  home: Home;
}

/** Release 2 kept one game and one link for each board, under the board's id. */
const GAME = /^quetwidgets (?:game \w+|([0-9a-f]{12}|link)(?: link)?)$/;
const RULE = "quetwidgets rule ";
const parsed = new Map<string, { text: string | null; entry?: Entry }>();
/** The games that the browser would not store, for as long as the page is open. */
const unkept = new Map<string, Entry | undefined>();

export const newKey = (): string => `quetwidgets game ${Math.random().toString(36).slice(2)}`;

export function asSaved(text: string): Saved | undefined {
  try {
    const game: Saved = JSON.parse(text);
    const isWhole = game.start && game.history.length >= 0 && game.rules.every((r) => r.label);
    return isWhole ? game : undefined;
  } catch {
    return undefined;
  }
}

function keys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // It stores nothing.
  }
}

function entryAt(key: string, text: string | null): Entry | undefined {
  try {
    const kept: Kept = JSON.parse(text ?? "");
    const game = asSaved(kept.saved);
    return game && { key, kept, game, home: kept.home ?? { was: GAME.exec(key)?.[1] } };
  } catch {
    return undefined;
  }
}

/** All the games that this browser has for this host, the last played first. */
export function games(): Entry[] {
  const found = keys().flatMap((key) => {
    if (!GAME.test(key) || unkept.has(key)) return [];
    const text = localStorage.getItem(key);
    if (parsed.get(key)?.text !== text) parsed.set(key, { text, entry: entryAt(key, text) });
    return parsed.get(key)?.entry ?? [];
  });
  for (const entry of unkept.values()) if (entry) found.push(entry);
  return found.sort((a, b) => (b.kept.time ?? 0) - (a.kept.time ?? 0));
}

export const linksOf = (game?: Saved): number => game?.side?.links ?? 0;

/** Where a game that goes by links has got furthest in this browser. */
export function latest(game: Saved | undefined, among = games()): Entry | undefined {
  const guest = game?.side?.guest;
  const isKin = ({ game: { thread, side } }: Entry) =>
    thread && thread === game?.thread && (!guest || !side?.guest || side.guest === guest);
  return among.filter(isKin).sort((a, b) => linksOf(b.game) - linksOf(a.game))[0];
}

/** Keep a game. Room is made by dropping what can be drawn again: for links, at once. */
export function keep(key: string, kept: Kept): boolean {
  const drawn = games().filter((entry) => entry.key !== key && entry.kept.resting);
  const undraw = (entry: Entry) => write(entry.key, { ...entry.kept, resting: undefined });
  if (kept.link) drawn.filter((entry) => entry.kept.link).forEach(undraw);
  if (write(key, kept)) return true;
  drawn.forEach(undraw);
  if (write(key, kept)) return true;
  unkept.set(key, entryAt(key, JSON.stringify(kept)));
  return false;
}

/** Keep the author's rules for as long as a game uses them, since the page may change. */
export function keepRules(own: Runtime["own"] = {}): void {
  const used = new Set(games().flatMap(({ game }) => game.rules.map(({ mark }) => RULE + mark)));
  const stored = keys().filter((key) => key.startsWith(RULE));
  for (const key of stored) if (!used.has(key)) write(key);
  for (const [mark, source] of Object.entries(own))
    if (used.has(RULE + mark) && !stored.includes(RULE + mark)) write(RULE + mark, source);
}

export function rulesFor(...wanted: (Saved | undefined)[]): Runtime["own"] {
  const own: Runtime["own"] = {};
  for (const { mark = "" } of wanted.flatMap((game) => game?.rules ?? [])) {
    try {
      const text = localStorage.getItem(RULE + mark);
      if (text) own[mark] = JSON.parse(text);
    } catch {
      // The game then says which rule it lacks.
    }
  }
  return own;
}

/** False where the browser refuses, as it may in a private window or in another site's frame. */
export function write(key: string, kept?: unknown): boolean {
  try {
    if (kept) localStorage.setItem(key, JSON.stringify(kept));
    unkept.delete(key);
    if (!kept) localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

const THREAD = "quetwidgets thread ";
/** For a browser that stores nothing, as long as the page is open. */
const unstored: Record<string, Thread> = {};

export function thread(name: string): Thread | undefined {
  try {
    const found = JSON.parse(localStorage.getItem(THREAD + name) ?? "");
    return unstored[name] ?? (found.seals ? found : undefined);
  } catch {
    return unstored[name];
  }
}

export function threads(): Record<string, Thread> {
  const names = Object.keys(unstored);
  for (const key of keys()) if (key.startsWith(THREAD)) names.push(key.slice(THREAD.length));
  return Object.fromEntries(names.map((name) => [name, thread(name)]).filter(([, its]) => its));
}

/** No seal is ever dropped, though another tab has added it. False if it won't outlast the page. */
export function remember(news: Thread): boolean {
  const seals = { ...thread(news.name)?.seals };
  for (const [digest, text] of Object.entries(news.seals)) seals[digest] ||= text;
  const isStored = write(THREAD + news.name, { ...news, seals });
  if (isStored) delete unstored[news.name];
  else unstored[news.name] = { ...news, seals };
  return isStored;
}
