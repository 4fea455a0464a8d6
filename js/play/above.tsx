/** What stands above a board: how its game differs from the page's, and whose move it is. */

import { type Actions, Buttons, type Offer, Offered } from "./bar";
import type { Deed, Notes, Wish } from "./messages";

const REPUBLISHED = "The author has changed this board since you began this game.";
const UNLIKE = "This game is not set up as the page's board is now.";
const AS_BEGUN = "You can finish it as it is, or download it.";
const OVERTAKEN = "This game has gone further in this browser.";
const BOARDLESS = "None of this page's boards has this game, so it stands here at the top.";

interface Props {
  notes?: Notes;
  offer?: Offer;
  isSpare: boolean;
  ask: (wish: Wish) => void;
  /** For a game of an earlier edition. */
  setAside: Actions[string];
  /** For a position that a game by links has passed. */
  catchUp: Actions[string];
}

function Note({ kind, text, actions }: { kind: string; text?: string; actions: Actions }) {
  return text ? (
    <div class={`qw-bar qw-told qw-${kind}`}>
      <p aria-live="polite">{text}</p>
      <div class="qw-actions">
        <Buttons actions={actions} />
      </div>
    </div>
  ) : null;
}

export function Above({ notes, offer, isSpare, ask, setAside, catchUp }: Props) {
  const deed = (name: Deed) => notes?.deeds.includes(name) && (() => ask(name));
  const lead = notes?.changes && (setAside ? REPUBLISHED : UNLIKE);
  const told = [isSpare && BOARDLESS, lead, notes?.changes, notes?.lack || (lead && AS_BEGUN)];
  const ways = {
    "Play on with the page's code": deed("replace"),
    "Download this game": () => ask("file"),
    [isSpare ? "Close this game" : "Go to the new board"]: setAside,
  };
  const turn = {
    "Undo my move": deed("undo"),
    "Play both sides": deed("both"),
    "Copy a link": location.protocol !== "file:" && (() => ask("link")),
  };
  return (
    <>
      <Note kind="changes" text={told.filter(Boolean).join(" ")} actions={ways} />
      <Note
        kind="guide"
        text={catchUp ? OVERTAKEN : notes?.guide}
        actions={catchUp ? { "Go to the latest position": catchUp } : turn}
      />
      {offer && <Offered offer={offer} />}
    </>
  );
}
