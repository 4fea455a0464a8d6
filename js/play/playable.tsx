/** One board in a page. It shows at once, and wakes the engine when it is first used. */

import { render } from "preact";
import { Board } from "../board";
import type { Glyphs, Intent, View } from "../protocol";
import { Queue, type Ticket } from "../queue";
import { Bar, type Offer } from "./bar";
import type { Client, Engine } from "./engine";
import { here, type Link } from "./links";
import type { BoardData, Reply, Thread } from "./messages";
import * as store from "./store";

const TICK_MS = 250;
const RESTING_MS = 400;
/** The revision of a view that this worker did not draw. */
const UNKNOWN = -1;

const EARLY = "What you do now will be played in a moment.";
const LATE = "A rule is taking long. What you do now will be played when it is done or stopped.";
const UNKEPT = "This browser will not keep your moves. Download the game before you leave.";
const UNSEALABLE =
  "This browser will not keep your sealed grid. Leave this tab open, and paste the reply into it.";
const COVERED =
  "This is an earlier position of a game that you are playing. It shows the grid that is now hidden.";

type Wish = "link" | "file";

export class Playable implements Client {
  private state: "asleep" | "waking" | "awake" = "asleep";
  private readonly stage: HTMLElement;
  private readonly foot: HTMLElement;
  private board?: Board;
  private view?: View;
  private glyphs: Glyphs = {};
  private queue = this.newQueue();
  /** The intents since the game last changed. A new worker is given them again. */
  private since: Ticket[] = [];
  private wish?: Wish;
  private link?: string;
  private kept?: store.Kept;
  private thread?: store.Kept["thread"];
  private problem?: string;
  private offer?: Offer;
  private share = 1;
  private wasLate = false;
  private resting?: number;

  constructor(
    readonly figure: HTMLElement,
    readonly data: BoardData,
    private readonly engine: Engine,
    private readonly runtime: string,
  ) {
    figure.replaceChildren();
    this.stage = figure.appendChild(document.createElement("div"));
    this.foot = figure.appendChild(document.createElement("div"));
    this.stage.className = "qw-stage";
    this.stage.addEventListener("click", () => this.wake());
    engine.clients.set(data.id, this);
    setInterval(() => this.tick(), TICK_MS);
    // Another tab has played on, and its moves must not be written over.
    addEventListener("storage", ({ key }) => {
      const theirs = key === this.key ? store.read(key) : this.kept;
      if (theirs?.saved !== this.kept?.saved && theirs?.link === this.link) this.begin(this.link);
      else this.paint(); // It may have hidden this game's grid.
    });
    addEventListener("pageshow", () => this.paint());
  }

  get waits(): boolean {
    return this.state === "waking" || (this.state === "awake" && !this.queue.idle);
  }

  private get key(): string {
    return `quetwidgets ${this.data.id}${this.link ? " link" : ""}`;
  }

  /** The same game further on, if that hides what this position shows. */
  private get later(): Thread | undefined {
    const found = this.thread?.stage === "open" ? store.thread(this.thread.name) : undefined;
    return found?.stage === "hidden" ? found : undefined;
  }

  /** Show the author's game or a link's, as far as the reader has played it. */
  open(link?: Link): void {
    this.begin(link?.damage ? undefined : link?.text);
    if (link?.damage) this.refuseLink(link.damage);
  }

  wake(): void {
    if (this.state !== "asleep" || !(this.data.view || this.link)) return;
    this.state = "waking";
    const { id: board, pack } = this.data;
    const { link, kept } = this;
    this.engine.send({ board, pack, saved: kept?.saved, link, threads: store.threads() });
    this.paint();
  }

  /** Drop a board that a reader's cell has made, with its moves. */
  discard(): void {
    store.write(this.key);
    this.engine.clients.delete(this.data.id);
    this.state = "asleep";
    this.board?.close();
    this.figure.remove();
  }

  hear(reply: Reply): void {
    if (reply.damage) {
      this.refuseLink(reply.damage);
      return;
    }
    // It answers for a game that has been left since.
    if (this.state !== (reply.opened ? "waking" : "awake")) return;
    this.problem = reply.problem ?? this.problem;
    this.glyphs = reply.glyphs ?? this.glyphs;
    if (reply.thread) this.follow(reply.thread);
    if (reply.opened) this.resume();
    if (reply.view) this.view = JSON.parse(reply.view);
    if (reply.saved) this.keep(reply.saved, reply.ack);
    if (reply.resting && this.kept && !this.resting)
      store.write(this.key, { ...this.kept, resting: reply.resting, runtime: this.runtime });
    if (reply.link || reply.file || reply.problem) this.grant(reply);
    this.queue.acknowledge(reply.ack);
    this.paint();
  }

  fetching(share: number): void {
    const isNews = Math.floor(20 * share) !== Math.floor(20 * this.share);
    this.share = share;
    if (isNews && this.state === "waking") this.paint();
  }

  restart(): void {
    if (this.state === "asleep") return;
    this.state = "asleep";
    this.since = this.since.map((ticket) => ({ ...ticket, rev: UNKNOWN }));
    this.wake();
  }

  fail(problem: string, blamed: boolean): void {
    if (this.state === "asleep") return;
    if (blamed) this.dropIntents();
    this.state = "asleep";
    this.problem = blamed ? `${problem} Your game is safe. Click the board to go on.` : problem;
    if (this.view) this.view = { ...this.view, busy: undefined };
    this.paint();
  }

  private begin(link?: string): void {
    this.link = link;
    const kept = store.read(this.key);
    this.kept = kept?.link === link ? kept : undefined;
    this.thread = this.kept?.thread;
    const resting = this.kept?.runtime === this.runtime ? this.kept?.resting : undefined;
    const shown = this.kept || link ? resting : this.data;
    this.view = shown?.view ? JSON.parse(shown.view) : undefined;
    this.glyphs = shown?.glyphs ?? {};
    this.state = "asleep";
    this.problem = this.offer = this.wish = undefined;
    this.dropIntents();
    if (!this.view) this.wake();
    this.paint();
  }

  private follow(thread: Thread): void {
    this.thread = { name: thread.name, stage: thread.stage };
    if (thread.stage === "open" || (thread.stage === "over" && !store.thread(thread.name))) return;
    const address = this.link ? `${here()}#game=${this.data.id}.${this.link}` : here();
    const isKept = store.remember({ ...thread, address });
    if (!isKept && Object.values(thread.seals).some(Boolean)) this.problem = UNSEALABLE;
  }

  /** Let this game's earlier positions be seen again. */
  private uncover(): void {
    const found = this.thread && store.thread(this.thread.name);
    if (found) store.remember({ ...found, stage: "open" });
    this.paint();
  }

  private refuseLink(damage: string): void {
    this.begin();
    const shown = this.data.view ? " This is the page's own game." : "";
    this.problem = `The game in this link can't be opened: ${damage}. Ask for it again.${shown}`;
    this.paint();
  }

  private newQueue(): Queue {
    return new Queue((ticket) => {
      if (ticket.do !== "hello") this.since.push(ticket);
      if (this.state === "awake") this.transmit(ticket);
    });
  }

  private dropIntents(): void {
    this.queue = this.newQueue();
    this.since = [];
  }

  private transmit({ rev, ...intent }: Ticket): void {
    this.engine.send({ board: this.data.id, intent: rev < 0 ? intent : { ...intent, rev } });
  }

  private readonly press = (intent: Intent, repeats?: boolean): void => {
    this.problem = undefined;
    this.wake();
    this.queue.push(intent, this.state === "awake" ? (this.view?.rev ?? 0) : UNKNOWN, repeats);
    if (this.state !== "awake") this.paint();
  };

  private resume(): void {
    this.state = "awake";
    for (const ticket of this.since) this.transmit(ticket);
    if (this.wish) this.ask(this.wish);
    // Its answer settles any greeting that an ended worker left unanswered.
    this.queue.push({ do: "hello" }, UNKNOWN, true);
  }

  private keep(saved: string, ack?: string): void {
    const played = this.since.findIndex((ticket) => ticket.id === ack) + 1;
    this.since = played ? this.since.slice(played) : this.since.filter(this.queue.awaits);
    this.kept = { saved, link: this.link, thread: this.thread };
    this.offer = undefined;
    if (!store.write(this.key, this.kept)) this.problem = UNKEPT;
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = undefined;
      if (this.state === "awake") this.engine.send({ board: this.data.id, wants: "resting" });
    }, RESTING_MS);
  }

  private ask(wish: Wish): void {
    this.wish = wish;
    if (this.state === "awake") this.engine.send({ board: this.data.id, wants: wish });
    this.wake();
  }

  private grant({ link, file }: Reply): void {
    this.wish = undefined;
    if (link) {
      const advice = "Whoever opens it plays on from here, and can send you a link back.";
      this.offer = { label: "Link to this position", text: `${here()}#${link}`, advice };
    } else if (file) {
      const anchor = document.createElement("a");
      anchor.href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
      anchor.download = `${this.data.name}.json`;
      anchor.click();
    }
  }

  private offerFrame(): void {
    const address = new URL(this.data.embed ?? "", here()).href;
    const size = 'style="width: 100%; height: 760px; border: 0"';
    const text = `<iframe src="${address}" title="A game to play" allow="clipboard-write" ${size}></iframe>`;
    this.offer = { label: "Code for this board", text, advice: "Paste it into your own web page." };
    this.paint();
  }

  private startOver(): void {
    const wasUp = this.state !== "asleep";
    store.write(this.key);
    this.uncover();
    this.begin(this.link);
    if (wasUp) this.wake();
  }

  private leaveLink(): void {
    history.replaceState(null, "", here());
    this.begin();
  }

  private tick(): void {
    if (this.state !== "awake") return;
    if (this.view?.busy && this.queue.idle) this.queue.push({ do: "hello" }, this.view.rev);
    if (this.queue.late !== this.wasLate) this.paint();
  }

  private status(): string {
    if (this.state === "waking")
      return this.share < 1 ? `Fetching the game… ${5 * Math.floor(20 * this.share)}%` : "Waking…";
    if (!this.view) return "";
    if (this.link) return "This game came from a link.";
    if (this.kept && this.problem !== UNKEPT) return "Your moves are kept in this browser.";
    return this.state === "asleep" ? "Click or tap the board to play." : "";
  }

  private paint(): void {
    const { state, later } = this;
    const view = later ? undefined : this.view;
    this.figure.dataset.state = state;
    this.figure.hidden = !this.view && !this.problem && state === "asleep";
    this.wasLate = this.queue.late;
    // On a phone, the line under the board is far out of sight.
    const isEarly = state === "waking" && this.since.length;
    const delay = isEarly ? `${this.status()} ${EARLY}` : this.wasLate && LATE;
    const shown =
      view && delay && state !== "asleep"
        ? { ...view, notice: { tone: "wait", text: delay } }
        : view;
    if (!shown) {
      this.board?.close();
      this.board = undefined;
    } else if (this.board) {
      this.board.show(shown, this.glyphs);
    } else {
      this.board = new Board(this.stage, shown, this.glyphs, this.press);
    }
    const isServed = location.protocol !== "file:";
    const actions = {
      "Copy link": isServed ? () => this.ask("link") : undefined,
      Download: () => this.ask("file"),
      Embed: isServed && this.data.embed && !this.link ? () => this.offerFrame() : undefined,
      "Close link": this.link ? () => this.leaveLink() : undefined,
    };
    const choices = {
      "Go to the game": () => location.assign(later?.address ?? here()),
      "Show it anyway": () => this.uncover(),
      "Close link": actions["Close link"],
    };
    render(
      <Bar
        status={later ? "" : this.status()}
        problem={later ? COVERED : this.problem}
        offer={this.offer}
        actions={later ? choices : view ? actions : {}}
        startOver={this.kept && (() => this.startOver())}
      />,
      this.foot,
    );
  }
}
