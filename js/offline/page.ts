/** The offline entry: the notebook's board, over a game that lives in the page. */

import { Board } from "../board";
import type { Glyphs } from "../protocol";
import type { Cells, PuzzleData, ReplayData } from "./data";
import { judge } from "./judge";
import { Pencil } from "./pencil";
import { Replay } from "./replay";

const data: (PuzzleData | ReplayData) & { glyphs: Glyphs } = JSON.parse(
  document.getElementById("game")?.textContent ?? "",
);
const game = data.kind === "puzzle" ? new Pencil(data) : new Replay(data);
document.getElementById("preview")?.remove();
const board: Board = new Board(
  document.getElementById("board") as HTMLElement,
  game.view(),
  data.glyphs,
  (intent) => {
    game.handle(intent);
    board.show(game.view());
    if (intent.do === "submit") leadToCode();
  },
);

function leadToCode(): void {
  const code = board.root.querySelector('[data-section="code"][data-asks]');
  code?.querySelector("button")?.focus({ preventScroll: true });
  code?.scrollIntoView({ block: "start" });
}

addEventListener("keydown", (event) => board.steer(event));
addEventListener("storage", () => {
  if (game instanceof Pencil) game.fetch();
  board.show(game.view());
});

// The tests compare these with Python's.
Object.assign(globalThis, {
  quetwidgets: { game, judge: (cells: Cells) => judge(data as PuzzleData, cells) },
});
