/** Finding a game in the page's address. quetwidgets/web/play/links.py reads it. */

import type { Saved } from "./messages";
import { asSaved } from "./store";

const LONGEST = 32_000;
const MOST_BYTES = 1_000_000;
const CUT = "a part of it is missing or has been changed";

export interface Link {
  /** The id of the board that it was copied from, or what that board is like. */
  board: string;
  text: string;
  damage?: string;
  /** Its game, if that can be read. If not, Python says why. */
  game?: Saved;
}

async function gameIn(text: string): Promise<Saved | undefined> {
  try {
    const packed = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const stream = new Blob([Uint8Array.from(packed, (byte) => byte.charCodeAt(0))]).stream();
    const whole = await new Response(stream.pipeThrough(new DecompressionStream("deflate"))).blob();
    return whole.size > MOST_BYTES ? undefined : asSaved(await whole.text());
  } catch {
    return undefined;
  }
}

export async function linkIn(hash: string): Promise<Link | undefined> {
  if (!hash.startsWith("#game=")) return undefined;
  // Mail breaks long lines, and a sentence's full stop is often taken for part of its link.
  const whole = hash.replace(/%(0A|0D|20)/gi, "");
  if (whole.length > LONGEST + 10) return { board: "", text: "", damage: "it is too long" };
  const [, board = "", text = ""] = /^#game=(\w+)\.([\w-]+)[.,;:!?)]*$/.exec(whole) ?? [];
  return { board, text, damage: text ? undefined : CUT, game: await gameIn(text) };
}

export const here = (): string => location.href.split("#")[0] ?? "";
