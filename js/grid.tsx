/** The grid: its picture, and over it the squares that take the mouse, the finger and the keys. */

import { useMemo, useRef, useState } from "preact/hooks";
import { digitOf } from "./keys";
import { placed, Shapes } from "./painter";
import type { Scene, Send, Spot } from "./protocol";
import { useReuse } from "./reuse";
import { followed, rove, stepped } from "./roving";

const MOST_DIGITS = 4;
const LEAST_DRAG_PIXELS = 6;

interface Props {
  scene: Scene;
  typing: boolean;
  swaps: boolean;
  send: Send;
}

function squareOf(target: EventTarget | null): string | undefined {
  return (target as HTMLElement | null)?.closest?.<HTMLElement>("[data-square]")?.dataset.square;
}

export function Grid({ scene, typing, swaps, send }: Props) {
  const { across, course } = scene;
  const count = scene.squares.length;
  const home = scene.squares.findIndex((spot) => spot.home);
  const [focused, setFocused] = useState<number>();
  // The board may have been given a smaller game since.
  const cursor = Math.min(focused ?? Math.max(home, 0), count - 1);
  const [pointed, setPointed] = useState<string>();
  // Keys can outrun painting, so the digits live in a ref, and the state only asks for a repaint.
  const draft = useRef({ square: "", digits: "" });
  const [, repaint] = useState(0);
  const dragged = useRef<PointerEvent | undefined>(undefined);
  const reuse = useReuse();
  const picture = useMemo(() => <Shapes shapes={scene.shapes} />, [scene]);

  const type = (square: string, digits: string) => {
    draft.current = { square, digits };
    repaint((times) => times + 1);
  };

  const commit = () => {
    const { square, digits } = draft.current;
    if (!digits) return;
    type("", "");
    send({ do: "place", square, number: digits });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const square = squareOf(event.target);
    const { key } = event;
    const { digits } = draft.current;
    // Whatever is held with it: AZERTY types its digits with Shift, and Shift+Enter runs the cell.
    const writes = key === "Enter" && digits;
    if (!square || (!writes && (event.ctrlKey || event.metaKey || event.altKey))) return;
    const index = scene.squares.findIndex((spot) => spot.name === square);
    const next = course
      ? followed(key, index, count, across, course === "ring")
      : stepped(key, index, count, across);
    if (writes) {
      commit();
    } else if (next !== undefined) {
      commit();
      const grid = event.currentTarget as HTMLElement;
      const cell = grid.querySelectorAll<HTMLElement>("[data-square]")[next];
      cell?.focus();
      send({ do: "select", square: cell?.dataset.square ?? square });
    } else if (digitOf(event) && typing) {
      type(square, (digits + digitOf(event)).slice(0, MOST_DIGITS));
    } else if (digits && (key === "Backspace" || key === "Escape" || key === "Delete")) {
      type(square, key === "Backspace" ? digits.slice(0, -1) : "");
    } else if ((key === "Backspace" || key === "Delete") && typing) {
      send({ do: "erase", square });
    } else if ((key === "Enter" && !event.shiftKey) || key === " ") {
      if (digits) commit();
      else send({ do: "click", square });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };

  const onPointerUp = (event: PointerEvent) => {
    const from = dragged.current ?? event;
    const [square, to] = [squareOf(from.target), squareOf(event.target)];
    dragged.current = undefined;
    // The grid may shift under a pointer that is only clicking.
    const far = Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY);
    if (swaps && far >= LEAST_DRAG_PIXELS && square && to && to !== square)
      send({ do: "drag", square, to });
  };

  const cell = (spot: Spot, index: number) => {
    const digits = draft.current.square === spot.name ? draft.current.digits : "";
    const looks = [spot.label, spot.box, !spot.preview, scene.width, scene.height];
    return reuse([looks, digits, index === cursor], () => (
      <div
        key={spot.name}
        role="gridcell"
        class={spot.preview ? "qw-open" : undefined}
        data-square={spot.name}
        data-round={spot.round}
        aria-label={digits ? `${spot.name}: typing ${digits}` : spot.label}
        tabIndex={index === cursor ? 0 : -1}
        style={placed(scene, spot)}
        onFocus={() => {
          setFocused(index);
          setPointed(spot.name);
        }}
      >
        {digits && <span class="qw-draft">{digits}</span>}
      </div>
    ));
  };

  const preview = scene.squares.find((spot) => spot.name === pointed)?.preview ?? [];
  const unit = (scene.squares[0]?.box[2] ?? 0) / scene.width;
  return (
    <div class="qw-scroll">
      <div
        class="qw-scene"
        style={{ "--unit": unit, minWidth: `${scene.least}px` }}
        // Not on the grid, which the pointer leaves between the squares' round corners.
        onPointerLeave={() => {
          dragged.current = undefined;
        }}
      >
        <svg
          viewBox={`0 0 ${scene.width} ${scene.height}`}
          role="img"
          aria-label={scene.label}
          aria-hidden={count > 0}
        >
          {picture}
          <g class="qw-preview">
            <Shapes shapes={preview} />
          </g>
        </svg>
        {scene.headings.length > 0 && (
          <div role="toolbar" aria-label="Rules of the rows and columns" onKeyDown={rove}>
            {scene.headings.map((spot, index) => (
              <button
                type="button"
                key={spot.name}
                class="qw-heading"
                data-rule={spot.name}
                title={spot.label}
                aria-label={spot.spoken ?? spot.label}
                tabIndex={index ? -1 : 0}
                style={placed(scene, spot)}
                onClick={() => send({ do: "rule", key: spot.name })}
              />
            ))}
          </div>
        )}
        {count > 0 && (
          <div
            role="grid"
            class={swaps ? "qw-swaps" : undefined}
            aria-label={`${scene.label}. Arrows move, ${typing ? "digits write, " : ""}Enter chooses, Escape leaves.`}
            onKeyDown={onKeyDown}
            onClick={(event) => {
              const square = squareOf(event.target);
              commit();
              if (square) send({ do: "click", square });
            }}
            onFocusOut={() => {
              commit();
              setPointed(undefined);
              if (home >= 0) setFocused(undefined);
            }}
            onPointerOver={(event) => setPointed(squareOf(event.target))}
            onPointerLeave={() => setPointed(undefined)}
            onPointerDown={(event) => {
              dragged.current = event;
            }}
            onPointerUp={onPointerUp}
          >
            {Array.from({ length: Math.ceil(count / across) }, (_, row) => (
              // biome-ignore lint/a11y/useFocusableInteractive: its squares take the focus
              <div role="row" key={row}>
                {scene.squares
                  .slice(row * across, (row + 1) * across)
                  .map((spot, column) => cell(spot, row * across + column))}
              </div>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
