/** Getting along with the page around the board: its theme, and its keyboard. */

function isDark(element: HTMLElement): boolean {
  const lab = element.ownerDocument.body.dataset.jpThemeLight;
  if (lab) return lab === "false";
  // Any other host shows its theme in the color of its text.
  const [red = 0, green = 0, blue = 0] = (
    getComputedStyle(element).color.match(/[\d.]+/g) ?? []
  ).map(Number);
  return red + green + blue > 400;
}

/** Keep `data-theme` on the board in step with its host. Returns the way to stop. */
export function followTheme(host: HTMLElement, board: HTMLElement): () => void {
  const update = () => {
    board.dataset.theme = isDark(host) ? "dark" : "light";
  };
  const { body, documentElement } = host.ownerDocument;
  const changes = new MutationObserver(update);
  for (const node of [body, documentElement]) changes.observe(node, { attributes: true });
  // A host may attach the board only after it is drawn.
  const arrival = new IntersectionObserver(update);
  arrival.observe(board);
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.addEventListener("change", update);
  update();
  return () => {
    changes.disconnect();
    arrival.disconnect();
    scheme.removeEventListener("change", update);
  };
}

/** Give the keyboard back to the notebook. */
export function leave(board: HTMLElement): void {
  const cell = board.closest<HTMLElement>(".jp-Cell");
  if (cell) cell.focus({ preventScroll: true });
  else board.querySelector<HTMLElement>(":focus")?.blur();
}

/**
 * Let the notebook act on a key. Jupyter hears none from a board; other hosts hear it bubble.
 * To run a live board's cell again would wipe its game, so Shift+Enter only moves on.
 */
export function passOn(board: HTMLElement, key: KeyboardEvent, isLive = false): void {
  const cell = board.closest<HTMLElement>(".jp-Cell");
  if (!cell) return;
  key.stopPropagation();
  key.preventDefault();
  leave(board);
  const down = { key: "ArrowDown", keyCode: 40, bubbles: true, cancelable: true };
  const movesOn = isLive && key.key === "Enter" && key.shiftKey;
  cell.dispatchEvent(new KeyboardEvent(key.type, movesOn ? down : key));
}
