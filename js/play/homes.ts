/** Which board a kept game or a link belongs to, though the page has been published again since. */

import { here } from "./links";
import type { BoardData, Saved } from "./messages";
import { type Entry, games } from "./store";

/** What a game remembers of the board that it was played on. See markup.figure. */
export interface Home extends Partial<Pick<BoardData, "id" | "edition" | "was">> {
  /** The names of its page. A link has none, and nor has a game that release 2 kept. */
  pages?: string[];
}

const ALIKE = 0.5;
const boards = new Map<BoardData, HTMLElement>();

/** The id of the board for games that suit no other. */
export const SPARE = "link";

/** Only the author's boards have an edition. Any other takes just what was played on it. */
export function register(board: BoardData, figure: HTMLElement): void {
  if (board.edition) boards.set(board, figure);
}

/** A page is known by its address, and by its notebook in case that gets another. */
function pagesOf({ article, notebook }: BoardData): string[] {
  const path = (address: string) => new URL(address, here()).pathname.replace(/index\.html$/, "");
  return [path(article ?? here()), ...(notebook ? [`${path(".")} ${notebook}`] : [])];
}

export function homeOf(board: BoardData): Home {
  return { id: board.id, edition: board.edition, was: board.was, pages: pagesOf(board) };
}

const isOnPage = (home: Home, board: BoardData): boolean =>
  pagesOf(board).some((page) => home.pages?.includes(page));

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const labels = ({ rules }: Saved) => new Set(rules.map(({ label }) => label));
const size = ({ game, n, shape }: Saved) => [game, n, shape];
const start = ({ start }: Saved) => [start.grid, start.pawns];

/** How much speaks for this board. `isFar` if the game may be another page's. */
function claim(board: BoardData, home: Home, game: Saved, isFar: boolean): number {
  const own = board.pack.game as Saved;
  if (own.game !== game.game) return 0;
  if (home.was === board.was) return 20;
  const [ours, theirs] = [labels(own), labels(game)];
  const common = [...ours].filter((label) => theirs.has(label)).length;
  const shared = ours.size ? (2 * common) / (ours.size + theirs.size) : ALIKE;
  const [fits, begins] = [same(size(own), size(game)), same(start(own), start(game))];
  const [isIt, isUnchanged] = [home.id === board.id, home.edition === board.edition];
  const isAlike = fits && (isFar ? begins && shared >= ALIKE : begins || shared >= ALIKE);
  // A board in a frame can't see whether another of its notebook would suit better.
  const isKnown = !isFar && (isIt || isUnchanged);
  if (isFar && home.pages) return 0;
  if (!isKnown && (!isAlike || (board.article && home.pages))) return 0;
  const feels = game.board?.feedback === board.pack.feedback;
  return 8 * +isUnchanged + 3 * +isIt + 4 * shared + 2 * +begins + +fits + +feels / 2 + 0.1;
}

/** A link has to open in sight, and so not on a board that a reader's own output has replaced. */
function best(isLink: boolean, score: (board: BoardData) => number): BoardData | undefined {
  const open = [...boards].filter(([, at]) => !(isLink && at.parentElement?.closest("[hidden]")));
  const scored = open.map(([board]) => ({ board, score: score(board) }));
  const [first] = scored.sort((a, b) => b.score - a.score);
  return first?.score ? first.board : undefined;
}

/** The kept games that belong to a board, the last played first. */
export function gamesOn(board: BoardData): Entry[] {
  return games().filter(({ home, game, kept }) => {
    if (home.id && !home.edition && home.id !== SPARE) return home.id === board.id;
    const found = best(!!kept.link, (one) => claim(one, home, game, !isOnPage(home, one)));
    return found ? found.id === board.id : board.id === SPARE && isOnPage(home, board);
  });
}

/** `name` is what the link calls its board. One that can't be read has no `game`. */
export const boardOfLink = (name: string, game?: Saved) =>
  best(true, (board) => {
    if (!game) return +[board.id, board.was, board.like].includes(name);
    return claim(board, { id: name, was: name }, game, false);
  });

/** A framed page is named by its board's number. Go to the one that has that board now. */
export async function findFramed({ article, edition }: BoardData): Promise<void> {
  const [, id, wanted] = /^#board=(\w+)\.(\w+)$/.exec(location.hash) ?? [];
  if (!article || !id || wanted === edition) return;
  const whole = new DOMParser().parseFromString(await (await fetch(article)).text(), "text/html");
  const scripts = [...whole.querySelectorAll("figure.qw-play script")];
  const all = scripts.map((script): BoardData => JSON.parse(script.textContent));
  const found = all.find((one) => one.edition === wanted) ?? all.find((one) => one.id === id);
  if (found?.embed && found.edition !== edition) location.replace(found.embed + location.hash);
}
