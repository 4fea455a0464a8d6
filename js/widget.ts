/** The anywidget entry: ties a board to its kernel. */

import type { InitializeProps, RenderProps } from "@anywidget/types";
import { Board, type Delay } from "./board";
import { kernelState, outputsOf, revive } from "./jupyter";
import { lacksGlyphs } from "./math";
import { checkPicture, hidePicture, keepPicture } from "./picture";
import type { Glyphs, View } from "./protocol";
import { Queue } from "./queue";

/** drawing/bundle.py packs them with this script. */
declare const STYLES: string;

const TICK_MS = 250;

type State = { view: string; glyphs: Glyphs; picture: string };

/** Once for each widget, even one whose cell is scrolled out of sight and so has no board. */
function initialize({ model }: InitializeProps<State>): void {
  revive(model);
  keepPicture(model);
}

function render({ model, el }: RenderProps<State>): () => void {
  const read = (): View => JSON.parse(model.get("view"));
  let view = read();
  // The kernel says when it takes an intent up, and again when it has carried it out.
  let atWork = false;
  let comm: string | undefined;
  const queue = new Queue((ticket) => model.send(ticket));
  const styles = el.appendChild(el.ownerDocument.createElement("style"));
  styles.textContent = STYLES;
  const place = el.appendChild(el.ownerDocument.createElement("div"));
  place.className = "qw-place";
  const board = new Board(place, view, model.get("glyphs"), (intent, repeats) =>
    queue.push(intent, view.rev, repeats),
  );
  const showPicture = hidePicture(board.root);

  const delay = (): Delay | undefined => {
    const state = kernelState(model, comm);
    if (!queue.late && state !== "gone") return undefined;
    return state ?? (atWork || view.busy ? "working" : "unknown");
  };
  const hello = () => queue.push({ do: "hello" }, view.rev);
  const ticking = setInterval(() => {
    // Some hosts deliver only what answers a message, so a busy board asks how the work goes.
    if (view.busy && queue.idle) hello();
    board.setDelay(delay());
  }, TICK_MS);
  const onView = () => {
    view = read();
    board.show(view);
    // They went astray, on a host that delivers only answers.
    if (lacksGlyphs(model.get("view"), model.get("glyphs"))) model.send({ glyphs: "wanted" });
  };
  const onMessage = (message: { heard?: string; ack?: unknown }) => {
    atWork = !!message.heard;
    comm = message.heard ?? comm;
    queue.acknowledge(message.ack);
    board.setDelay(delay());
  };
  const onGlyphs = () => board.show(view, model.get("glyphs"));
  model.on("change:view", onView);
  model.on("change:glyphs", onGlyphs);
  model.on("msg:custom", onMessage);
  if (outputsOf(model)) checkPicture(model);
  else model.send({ picture: "out of reach" });
  hello();

  return () => {
    model.off("change:view", onView);
    model.off("change:glyphs", onGlyphs);
    model.off("msg:custom", onMessage);
    clearInterval(ticking);
    showPicture();
    board.close();
    place.remove();
    styles.remove();
  };
}

export default { initialize, render };
