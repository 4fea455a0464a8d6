/** One worker for all the boards of a page, and the watch that ends it when a rule runs away. */

import type { CellRequest, Reply, Request, Runtime, Signal, Start } from "./messages";
import { gather } from "./parts";

/** The text of worker.ts, built. */
declare const WORKER: string;

const TICK_MS = 250;
/** How long after a rule's time is up the worker may take to stop it by itself. */
const GRACE_SECONDS = 2;
/** How long anything else may take in silence. An old phone needs a minute to load sympy. */
const SILENCE_SECONDS = 120;
const TOO_OLD =
  "This browser is too old to play the game. Open the page in a recent Chrome, Edge, Firefox " +
  "or Safari.";

export interface Client {
  /** Whether it is waiting for the worker. */
  readonly waits: boolean;
  hear(reply: Reply): void;
  /** The share of the runtime that has come. */
  fetching(share: number): void;
  /** The worker has been ended for a runaway rule, and another will take its place. */
  restart(): void;
  /** There is no worker. `blamed` if what it had been asked may be the cause. */
  fail(problem: string, blamed: boolean): void;
}

export class Engine {
  readonly clients = new Map<string, Client>();
  private worker?: Promise<Worker | undefined>;
  private parts?: Start["parts"];
  private readonly runaways: string[] = [];
  private asking: string | null = null;
  // Counted in ticks and not by the clock, which goes on while a phone sleeps.
  private secondsLeft = SILENCE_SECONDS;
  private watch?: number;

  constructor(private readonly page: Runtime) {}

  send(request: Request | CellRequest): void {
    void this.warm().then((worker) => worker?.postMessage(JSON.stringify(request)));
  }

  /** Start the worker, if it is not up. */
  warm(): Promise<Worker | undefined> {
    this.worker ??= this.start();
    return this.worker;
  }

  /** End the worker, whatever it is doing. Its clients go on in another. */
  renew(): void {
    this.end();
    for (const client of this.clients.values()) client.restart();
  }

  private async start(): Promise<Worker | undefined> {
    try {
      this.parts ??= await gather(this.page.parts, (share) => {
        for (const client of this.clients.values()) client.fetching(share);
      });
      if (!("DecompressionStream" in self && "WebAssembly" in self)) throw new Error(TOO_OLD);
      // A page that was opened as a file may start a module worker from no other kind of address.
      const address = `data:text/javascript,${encodeURIComponent(WORKER)}`;
      const worker = new Worker(address, { type: "module" });
      worker.onmessage = ({ data }) => this.hear(data);
      worker.onerror = ({ message }) => this.crash(message ?? "it was not allowed to start");
      const { own, host } = this.page;
      const start: Start = { own, host, parts: this.parts, runaways: this.runaways };
      worker.postMessage(start);
      this.secondsLeft = SILENCE_SECONDS;
      this.watch = setInterval(() => this.tick(), TICK_MS);
      return worker;
    } catch (error) {
      this.end();
      for (const client of this.clients.values()) client.fail((error as Error).message, false);
      return undefined;
    }
  }

  private hear(signal: Signal): void {
    this.secondsLeft = SILENCE_SECONDS;
    if ("crash" in signal) {
      this.crash(signal.crash);
    } else if ("reply" in signal) {
      const reply: Reply = JSON.parse(signal.reply);
      this.clients.get(reply.board)?.hear(reply);
    } else {
      this.asking = signal.asking;
      if (signal.seconds) this.secondsLeft = signal.seconds + GRACE_SECONDS;
    }
  }

  private tick(): void {
    const isDue = this.asking || [...this.clients.values()].some((client) => client.waits);
    this.secondsLeft = isDue ? this.secondsLeft - TICK_MS / 1000 : SILENCE_SECONDS;
    if (this.secondsLeft <= 0) this.crash(`it gave no answer for ${SILENCE_SECONDS} s`);
  }

  private crash(cause: string): void {
    const { asking } = this;
    this.end();
    if (asking) this.runaways.push(asking);
    const last = cause.trim().split("\n").at(-1)?.slice(0, 200);
    const problem = `Python stopped: ${last}.`;
    for (const client of this.clients.values()) {
      if (asking) client.restart();
      else client.fail(problem, true);
    }
  }

  private end(): void {
    clearInterval(this.watch);
    void this.worker?.then((worker) => {
      if (worker) worker.onmessage = worker.onerror = null;
      worker?.terminate();
    });
    this.worker = undefined;
    this.asking = null;
  }
}
