/** The anywidget entry: ties a board to its kernel. */

import type { RenderProps } from "@anywidget/types";
import { Board } from "./board";
import type { View } from "./protocol";
import { Queue } from "./queue";

function render({ model, el }: RenderProps<{ view: string; pictured: boolean }>): () => void {
  const read = (): View => JSON.parse(model.get("view"));
  let view = read();
  const queue = new Queue(
    (ticket) => model.send(ticket),
    (silent) => board.setSilent(silent),
  );
  const board: Board = new Board(el, view, (intent) => queue.push(intent, view.rev));
  // The stylesheet hides the picture that follows a live board.
  board.root.classList.toggle("qw-pictured", model.get("pictured"));

  const onView = () => {
    view = read();
    board.show(view);
  };
  const onMessage = (message: { ack?: unknown }) => queue.acknowledge(message?.ack);
  model.on("change:view", onView);
  model.on("msg:custom", onMessage);
  queue.push({ do: "hello" }, view.rev);

  return () => {
    model.off("change:view", onView);
    model.off("msg:custom", onMessage);
    queue.close();
    board.close();
  };
}

export default { render };
