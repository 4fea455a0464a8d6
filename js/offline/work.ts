/** A player's grids, past and undone, kept in the browser so that a reload loses nothing. */

import type { Cells } from "./data";

const MOST_KEPT = 500;

export class Work {
  /** False where the browser refuses to store anything, as some private windows do. */
  kept = true;
  private grids: Cells[];
  private at = 0;

  constructor(
    private readonly key: string,
    private readonly givens: Cells,
  ) {
    this.grids = [givens];
    this.fetch();
  }

  /** Take up what is stored: at the start, and when another tab has changed it. */
  fetch(): void {
    try {
      const { grids, at } = JSON.parse(localStorage.getItem(this.key) ?? "{}");
      if (grids[at] && grids.every((grid: unknown) => this.isGrid(grid))) {
        this.grids = grids;
        this.at = at;
      }
    } catch {
      // Nothing usable was stored: start from the givens.
    }
  }

  get cells(): Cells {
    return this.grids[this.at] ?? this.givens;
  }

  can(step: -1 | 1): boolean {
    return this.grids[this.at + step] !== undefined;
  }

  /** Undo with -1, redo with 1. */
  go(step: -1 | 1): void {
    if (this.can(step)) this.at += step;
    this.store();
  }

  write(square: number, number: number): void {
    if (this.cells[square] === number) return;
    const cells = this.cells.map((old, index) => (index === square ? number : old));
    this.grids = [...this.grids.slice(0, this.at + 1), cells].slice(-MOST_KEPT);
    this.at = this.grids.length - 1;
    this.store();
  }

  private isGrid(grid: unknown): boolean {
    const top = this.givens.length;
    const fits = (k: number, square: number) =>
      Number.isInteger(k) && k >= 0 && k <= top && k === (this.givens[square] || k);
    return Array.isArray(grid) && grid.length === top && grid.every(fits);
  }

  private store(): void {
    try {
      localStorage.setItem(this.key, JSON.stringify({ grids: this.grids, at: this.at }));
    } catch {
      this.kept = false;
    }
  }
}
