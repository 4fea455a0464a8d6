/** The entry of a page whose boards are played by Python itself, in a worker. */

import { Session } from "./cells/session";
import { Engine } from "./engine";
import { boardOfLink, findFramed, gamesOn, SPARE } from "./homes";
import { type Link, linkIn } from "./links";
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
const article = boards[0]?.data.article;
const notebook = page.notebook?.name.replace(/\.\w+$/, "");
const spareData = { id: SPARE, name: "game", pack: page.spare, notebook };
let spare: Playable | undefined;

/** A board at the top of the page, for a link or a kept game that suits none of the others. */
function spareBoard(): Playable {
  const figure = document.createElement("figure");
  figure.className = "qw-play";
  document.querySelector("main")?.prepend(figure);
  return playable(figure, spareData);
}

function follow(link?: Link): Playable | undefined {
  if (!link) return undefined;
  const suited = boardOfLink(link.board, link.game);
  // This page is known by its board's number, which may be another board's by now.
  if (article && !suited && link.game) location.replace(article + location.hash);
  let board = boards.find(({ data }) => page.alone || data === suited);
  spare?.open();
  if (!board) board = spare ??= spareBoard();
  board.open(link);
  return board;
}

function start(link?: Link): void {
  if (page.notebook?.cells.length) new Session(page.notebook, engine, boards, playable);
  if (!article && gamesOn(spareData).length) spare = spareBoard();
  if (!link) spare?.open();
  const linked = follow(link);
  for (const board of boards) if (board !== linked) board.open();
  if (!page.alone) linked?.figure.scrollIntoView();
  // A file has its runtime with it, so there is nothing to be saved by waiting.
  if (!page.parts.wasm?.address) boards[0]?.wake();
}

if (boards[0]) findFramed(boards[0].data).catch(() => {}); // It then stays on this board.
if (location.hash) void linkIn(location.hash).then(start);
else start();
addEventListener("hashchange", async () => {
  follow(await linkIn(location.hash))?.figure.scrollIntoView();
});
