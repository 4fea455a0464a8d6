/** Intents go up one at a time, each when the last is acknowledged, so none is lost or reordered. */

import type { Intent } from "./protocol";

const PATIENCE_MS = 3000;
/** Of these only the latest matters. */
const REPLACEABLE = new Set(["select", "search"]);

export type Ticket = { id: string; rev: number; do: string };

export class Queue {
  private waiting: Ticket[] = [];
  private count = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  // Every view of one widget hears every acknowledgement.
  private readonly name = Math.random().toString(36).slice(2);

  constructor(
    private readonly transmit: (ticket: Ticket) => void,
    private readonly onSilence: (silent: boolean) => void,
  ) {}

  push(intent: Intent, rev: number): void {
    const last = this.waiting.at(-1);
    if (this.waiting.length > 1 && last?.do === intent.do && REPLACEABLE.has(intent.do)) {
      this.waiting.pop();
    }
    this.waiting.push({ ...intent, id: `${this.name}-${this.count++}`, rev });
    if (this.waiting.length === 1) this.next();
  }

  acknowledge(id: unknown): void {
    if (this.waiting[0]?.id !== id) return;
    this.close();
    this.waiting.shift();
    this.onSilence(false);
    this.next();
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private next(): void {
    const ticket = this.waiting[0];
    if (!ticket) return;
    this.timer = setTimeout(() => this.onSilence(true), PATIENCE_MS);
    try {
      this.transmit(ticket);
    } catch {
      this.onSilence(true);
    }
  }
}
