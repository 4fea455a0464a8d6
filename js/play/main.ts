/** The entry of a page whose boards are played by Python itself, in a worker. */

import { Session } from "./cells/session";
import { Engine } from "./engine";
import { linkIn } from "./links";
import type { BoardData, PageData } from "./messages";
import { Playable } from "./playable";

const dataIn = (element: Element | null) => JSON.parse(element?.textContent ?? "");

const page: PageData = dataIn(document.getElementById("qw-page"));
const engine = new Engine(page);
const playable = (figure: HTMLElement, data: BoardData) =>
  new Playable(figure, data, engine, JSON.stringify(page.parts));
const boards = [...document.querySelectorAll<HTMLElement>("figure.qw-play")].map((figure) =>
  playable(figure, dataIn(figure.querySelector("script"))),
);
let spare: Playable | undefined;

/** A board at the top of the page, for a link that suits none of the others. */
function spareBoard(): Playable {
  const figure = document.createElement("figure");
  figure.className = "qw-play";
  document.querySelector("main")?.prepend(figure);
  return playable(figure, { id: "link", name: "game", pack: page.spare });
}

function followLink(): Playable | undefined {
  const link = linkIn(location.hash);
  if (!link) return undefined;
  let board = boards.find(({ data }) => page.alone || [data.id, data.like].includes(link.board));
  spare?.open();
  if (!board) board = spare ??= spareBoard();
  board.open(link);
  return board;
}

const linked = followLink();
for (const board of boards) if (board !== linked) board.open();
if (page.notebook?.cells.length) new Session(page.notebook, engine, boards, playable);
if (!page.alone) linked?.figure.scrollIntoView();
addEventListener("hashchange", () => followLink()?.figure.scrollIntoView());
// A file has its runtime with it, so there is nothing to be saved by waiting.
if (!page.parts.wasm?.address) boards[0]?.wake();
