/** Finding a game in the page's address. quetwidgets/web/play/links.py reads it. */

const LONGEST = 32_000;
const CUT = "a part of it is missing or has been changed";

export interface Link {
  /** The id of the board that it was copied from, or what that board is like. */
  board: string;
  text: string;
  damage?: string;
}

export function linkIn(hash: string): Link | undefined {
  if (!hash.startsWith("#game=")) return undefined;
  // Mail breaks long lines, and a sentence's full stop is often taken for part of its link.
  const whole = hash.replace(/%(0A|0D|20)/gi, "");
  if (whole.length > LONGEST + 10) return { board: "", text: "", damage: "it is too long" };
  const [, board = "", text = ""] = /^#game=(\w+)\.([\w-]+)[.,;:!?)]*$/.exec(whole) ?? [];
  return { board, text, damage: text ? undefined : CUT };
}

export const here = (): string => location.href.split("#")[0] ?? "";
