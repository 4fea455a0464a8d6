/** A reader's game, kept in the browser so that a reload loses nothing. */

import type { Reply, Thread } from "./messages";

export interface Kept {
  saved: string;
  /** The link that the game began from. */
  link?: string;
  resting?: Reply["resting"];
  /** The runtime that drew `resting`. A page that has been published again may draw otherwise. */
  runtime?: string;
  thread?: Pick<Thread, "name" | "stage">;
}

export function read(key: string): Kept | undefined {
  try {
    const kept = JSON.parse(localStorage.getItem(key) ?? "");
    return typeof kept.saved === "string" ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser refuses, as it may in a private window or in another site's frame. */
export function write(key: string, kept?: Kept | Thread): boolean {
  try {
    if (kept) localStorage.setItem(key, JSON.stringify(kept));
    else localStorage.removeItem(key);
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
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith(THREAD)) names.push(key.slice(THREAD.length));
  } catch {
    // It stores nothing.
  }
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
