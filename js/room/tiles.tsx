/** The wall's small boards. See quetwidgets/classroom/room/wall.py. */

import { useRef } from "preact/hooks";
import type { Send } from "../protocol";

export interface Sitter {
  pupil: number;
  name: string;
  here: boolean;
  words: string;
  done: boolean;
  slips: number;
  hints: number;
  /** In seconds. */
  idle: number;
  stuck: number;
}

export interface Tile {
  session: number;
  squares: [text: string, whose: string][];
  columns: number;
  pupils: Sitter[];
}

export const shownName = ({ name, pupil }: Sitter, named: boolean): string =>
  named ? name : `Pupil ${pupil + 1}`;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function doings({ slips, hints, idle }: Sitter): string {
  const time = idle < 60 ? `${idle} s` : `${Math.floor(idle / 60)} min`;
  const parts = [slips && counted(slips, "slip"), hints && counted(hints, "hint")];
  return [...parts, idle >= 30 && `idle ${time}`].filter(Boolean).join(", ");
}

function standing({ here, stuck, done }: Sitter): string {
  return done ? "done" : !here ? "away" : stuck ? "stuck" : "";
}

interface Props {
  tiles: Tile[];
  named: boolean;
  numbered: boolean;
  send: Send;
  choose: (pupil: number) => void;
}

export function Tiles({ tiles, named, numbered, send, choose }: Props) {
  // The stuck come first, but nothing changes places under the pointer or the focus.
  const list = useRef<HTMLDivElement>(null);
  const order = useRef<number[]>([]);
  const sessions = tiles.map(({ session }) => session);
  const isHeld = list.current?.matches(":hover, :has(:focus-visible)");
  order.current = isHeld ? [...new Set([...order.current, ...sessions])] : sessions;
  const ordered = order.current.flatMap((session) =>
    tiles.filter((tile) => tile.session === session),
  );
  return (
    <div class="qw-tiles" ref={list}>
      {ordered.map(({ session, squares, columns, pupils }) => {
        // A strip is folded, as it is on its own board.
        const across = columns < squares.length ? columns : Math.ceil(Math.sqrt(columns));
        const n = Math.max(across, Math.ceil(squares.length / across));
        const states = pupils.map(standing);
        return (
          <div
            class="qw-tile"
            key={session}
            data-state={states.includes("stuck") ? "stuck" : states[0]}
          >
            <button
              type="button"
              class="qw-small"
              style={{ "--across": across, "--n": n }}
              aria-label={`Show board ${session + 1} large`}
              onClick={() => send({ do: "enlarge", session: String(session) })}
            >
              {squares.map(([text, whose], square) => (
                <span key={square} data-whose={text && (whose || "ink")}>
                  {(numbered && n < 5 && text.length < 3) || /[●◆]/.test(text) ? text : ""}
                </span>
              ))}
            </button>
            <div>
              {pupils.map((sitter, place) => (
                <div key={sitter.pupil} class="qw-sitter">
                  <button
                    type="button"
                    title={named ? sitter.name : ""}
                    onClick={() => choose(sitter.pupil)}
                  >
                    {shownName(sitter, named)}
                  </button>
                  <p>
                    {states[place] && states[place] !== "done" && <b>{states[place]}: </b>}
                    {sitter.done && "✓ "}
                    {sitter.words}
                  </p>
                  <p>{doings(sitter)}</p>
                </div>
              ))}
            </div>
          </div>
        );
      })}
    </div>
  );
}
