/**
 * What was clicked stays under the pointer, until the pointer moves on.
 *
 * A tool keeps its place in the toolbar. Anything lower is held by scrolling the page as far as
 * the lines above it have grown or shrunk.
 */

import { CONTROLS } from "./presses";
import { type Places, placesUpTo } from "./toolbar";

/** The height of a warning of three lines. */
const ECHO_PIXELS = 80;

/** The boxes around an element, nearest first, through any shadow roots. */
export function* around(element: Element): Generator<Element> {
  const outer = element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  if (!outer) return;
  yield outer;
  yield* around(outer);
}

/** A box that only hides its overflow could not be scrolled back by hand. */
const scrolls = (box: Element) =>
  box === box.ownerDocument.scrollingElement || /auto|scroll/.test(getComputedStyle(box).overflowY);

/** A projector has no page to scroll. Its status keeps its height, in smaller type if need be. */
function fit(banner: HTMLElement, height: number): void {
  banner.style.minHeight = `${height}px`;
  for (let share = 95; share >= 70 && banner.offsetHeight > height; share -= 5) {
    banner.style.fontSize = `${share}%`;
  }
}

export class Steady {
  places: Places = [];
  private control: Element | null = null;

  constructor(
    private readonly board: HTMLElement,
    repaint: () => void,
  ) {
    const hold = (control: Element | null) => {
      const wasHeld = this.places.length;
      this.control = control;
      this.places = control ? placesUpTo(control) : [];
      if (wasHeld && !this.places.length) repaint();
    };
    const onClick = ({ target, detail }: MouseEvent) =>
      hold(detail ? (target as Element).closest(CONTROLS) : null);
    board.addEventListener("click", onClick, true);
    for (const name of ["pointerdown", "keydown"]) {
      board.addEventListener(name, () => board.removeAttribute("data-echo"), true);
    }
    // A finger leaves after every tap, so only its next tap tells that it has moved on.
    board.addEventListener("pointermove", ({ target, pointerType }) => {
      const isAway = !(target as Element).closest(".qw-top");
      if (this.places.length && isAway && pointerType === "mouse") hold(null);
    });
    board.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") hold(null);
    });
  }

  /** If a warning is off the screen, say it beside what was clicked too. */
  echo({ tone, text }: { tone: string; text: string }): void {
    const { board, control } = this;
    const notice = board.querySelector(".qw-notice");
    if (tone === "info" || !notice || !control?.isConnected) return;
    const { left, top } = notice.getBoundingClientRect();
    const seen = (board.getRootNode() as Document).elementFromPoint(left + 5, top + 5);
    if (board.contains(seen)) return;
    // The tray is what mends a fault, so it must not be covered.
    const main = control.closest(".qw-main");
    const tray = main?.querySelector(".qw-tray");
    const floor = (tray ?? control).getBoundingClientRect().bottom;
    const hasRoom = floor + ECHO_PIXELS < innerHeight;
    const y = hasRoom || !tray ? floor : Math.max(0, main?.getBoundingClientRect().top ?? 0);
    board.style.setProperty("--echo", `${y - board.getBoundingClientRect().top}px`);
    board.dataset.echo = text;
  }

  /** Change the board, and leave what was clicked where it is on the screen. */
  through(change: () => void): void {
    const { board, control } = this;
    const banner = board.querySelector<HTMLElement>(".qw-banner");
    const tall = banner?.offsetHeight ?? 0;
    const before = control?.getBoundingClientRect().top ?? 0;
    banner?.removeAttribute("style");
    change();
    if (!control?.isConnected || !control.clientHeight || before < 0 || before > innerHeight)
      return;
    const drift = () => Math.round(control.getBoundingClientRect().top - before);
    if (banner && drift() && board.matches(".qw-projector")) {
      fit(banner, tall);
      return;
    }
    const scroll = () => {
      for (const box of around(control)) {
        if (drift() && scrolls(box)) box.scrollBy({ top: drift(), behavior: "instant" });
      }
    };
    scroll();
    // A page that is too short to scroll is given the room, and at its top the status keeps its own.
    if (drift() > 0) {
      const spare = Math.max(0, innerHeight - board.getBoundingClientRect().bottom);
      board.style.marginBottom = `${spare + drift()}px`;
      scroll();
      // A frame that grows with its content never scrolls.
      if (drift() > 0) board.style.marginBottom = "";
    }
    if (banner && drift() < 0)
      banner.style.minHeight = `${Math.min(tall, banner.offsetHeight - drift())}px`;
  }
}
