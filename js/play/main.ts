/** The entry of a page whose boards are played by Python itself, in a worker. */

import { Engine } from "./engine";
import { boardOfLink } from "./homes";
import { linkIn } from "./links";
import type { BoardData, PageData } from "./messages";
import { Playable, SPARE } from "./playable";

const dataIn = (element: Element | null) => JSON.parse(element?.textContent ?? "");

const page: PageData = dataIn(document.getElementById("qw-page"));
const engine = new Engine(page);
const playable = (figure: HTMLElement, data: BoardData) =>
  new Playable(figure, data, engine, JSON.stringify(page.parts));
const boards = [...document.querySelectorAll<HTMLElement>("figure.qw-play")].map((figure) =>
  playable(figure, dataIn(figure.querySelector("script"))),
);

/** A board at the top of the page, for a link or a kept game that suits none of the others. */
const top = document.createElement("figure");
top.className = "qw-play";
document.querySelector("main")?.prepend(top);
const { notebook, article } = boards[0]?.data ?? {};
const spare = playable(top, { id: SPARE, name: "game", pack: page.spare, notebook, article });

async function followLink(): Promise<Playable | undefined> {
  const link = await linkIn(location.hash);
  if (!link) return undefined;
  const suited = boardOfLink(link.board, link.game);
  const board = boards.find(({ data }) => data === suited) ?? (page.alone ? boards[0] : spare);
  // This page is known by its board's number, which may be another board's by now.
  if (article && !suited && link.game) location.replace(article + location.hash);
  spare.open();
  board?.open(link);
  return board;
}

for (const board of [spare, ...boards]) if (!location.hash.startsWith("#game=")) board.open();
void followLink().then((linked) => {
  for (const board of boards) if (linked && board !== linked) board.open();
  if (!page.alone) linked?.figure.scrollIntoView();
  // A file has its runtime with it, so there is nothing to be saved by waiting.
  if (!page.parts.wasm?.address) boards[0]?.wake();
});
addEventListener("hashchange", async () => (await followLink())?.figure.scrollIntoView());
