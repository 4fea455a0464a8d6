/** The entry of an ending on the torus: the notebook's board, over what Python prepared. */

import { Board } from "../board";
import type { Glyphs } from "../protocol";
import { Ending, type EndingData } from "./ending";

const data: EndingData & { glyphs: Glyphs } = JSON.parse(
  document.getElementById("game")?.textContent ?? "",
);
const task = new Ending(data);
document.getElementById("preview")?.remove();
const board: Board = new Board(
  document.getElementById("board") as HTMLElement,
  task.view(),
  data.glyphs,
  (intent) => {
    const next = task.handle(intent);
    board.show(task.view());
    const found = next ? board.root.querySelector<HTMLElement>(next) : null;
    found?.focus();
    // All that a button says of itself, or the status that is under the tools.
    found?.closest('[data-section="code"], .qw-top')?.scrollIntoView({ block: "nearest" });
  },
);

addEventListener("storage", () => {
  task.fetch();
  board.show(task.view());
});
