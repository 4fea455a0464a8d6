/** The wall in a notebook. It comes by messages, so that no name or code is saved in the file. */

import type { InitializeProps, RenderProps } from "@anywidget/types";
import { kernelState, outputsOf, revive } from "../jupyter";
import { Wall } from "./wall";

const CLOSED = "The room is closed. Run this cell again, and the class goes on where it was.";

function render({ model, el }: RenderProps): () => void {
  const wall = new Wall(el, (message) => model.send(message));
  let comm: string | undefined;
  let seen = 0;
  const onMessage = (message: { wall: string; from: string; count: number }) => {
    ({ from: comm, count: seen } = message);
    if (message.wall) wall.show(JSON.parse(message.wall));
    else wall.say(CLOSED);
  };
  // Some hosts deliver only what answers a message. JupyterLab is known not to be one.
  const asks = !outputsOf(model);
  const ticking = setInterval(() => {
    const state = kernelState(model, comm);
    if (state === "gone") wall.say(CLOSED);
    else if (asks && state !== "working") model.send({ seen });
  }, 1000);
  wall.say("Waiting for Python. If no cell is running, run this one again.");
  model.on("msg:custom", onMessage);
  model.send({ do: "hello" });
  return () => {
    model.off("msg:custom", onMessage);
    clearInterval(ticking);
    wall.close();
  };
}

export default { initialize: ({ model }: InitializeProps) => revive(model), render };
