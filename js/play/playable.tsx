/** One board in a page. It shows at once, and wakes the engine when it is first used. */

import { render } from "preact";
import { Board } from "../board";
import type { Glyphs, Intent, View } from "../protocol";
import { Queue, type Ticket } from "../queue";
import { Above } from "./above";
import { Bar, type Offer, type Other } from "./bar";
import type { Client, Engine } from "./engine";
import { gamesOn, homeOf, register, SPARE } from "./homes";
import { here, type Link } from "./links";
import type { BoardData, Notes, Reply, Saved, Thread, Wish } from "./messages";
import * as store from "./store";

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;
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
const LEFT_OVER = "You have played games here that belong to none of this page's boards now.";

export class Playable implements Client {
  private state: "asleep" | "waking" | "awake" = "asleep";
  private readonly head: HTMLElement;
  private readonly stage: HTMLElement;
  private readonly foot: HTMLElement;
  private board?: Board;
  private view?: View;
  private glyphs: Glyphs = {};
  private queue = this.newQueue();
  /** The intents since the game last changed. A new worker is given them again. */
  private since: Ticket[] = [];
  private wish?: Wish;
  private link?: Link;
  private key = store.newKey();
  private kept?: store.Kept;
  /** The reader's games on this board. */
  private entries: store.Entry[] = [];
  private notes?: Notes;
  private own?: Reply["own"];
  private thread?: store.Kept["thread"];
  private problem?: string;
  /** The problem, if it is only that Python could not be started. */
  private unstarted?: string;
  private offer?: Offer & { isAbove?: boolean };
  private asksAbove = false;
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
    this.head = figure.appendChild(document.createElement("div"));
    this.stage = figure.appendChild(document.createElement("div"));
    this.foot = figure.appendChild(document.createElement("div"));
    this.stage.className = "qw-stage";
    this.stage.addEventListener("click", () => this.wake());
    engine.clients.set(data.id, this);
    register(data, figure);
    setInterval(() => this.tick(), TICK_MS);
    // Another tab has played on, and its moves must not be written over.
    addEventListener("storage", ({ key }) => {
      this.entries = gamesOn(this.data);
      const theirs = this.kept ? this.entries.find((one) => one.key === key) : this.current();
      const isOurs = key === (this.kept ? this.key : theirs?.key);
      if (isOurs && theirs?.kept.saved !== this.kept?.saved) this.begin(this.link, theirs?.key);
      else this.paint(); // It may have hidden this game's grid.
    });
    addEventListener("pageshow", () => this.paint());
  }

  get waits(): boolean {
    return this.state === "waking" || (this.state === "awake" && !this.queue.idle);
  }

  private get shown(): Saved | undefined {
    return this.entries.find(({ key }) => key === this.key)?.game ?? this.link?.game;
  }

  private get stamp(): string {
    return `${this.runtime} ${this.data.edition}`;
  }

  /** Whether the game was begun on another edition of the board, or on one that is not known. */
  private isEarlier(kept = this.kept): boolean {
    return !!kept && !kept.link && kept.home?.edition !== this.data.edition;
  }

  /** The game that a reader comes back to. */
  private current(): store.Entry | undefined {
    if (this.link) return store.games().find(({ kept }) => kept.link === this.link?.text);
    const own = this.data.view ? this.entries.filter(({ kept }) => !kept.link) : [];
    return own.find(({ kept }) => !this.isEarlier(kept)) ?? own.find(({ kept }) => !kept.aside);
  }

  /** The same game further on, if that hides what this position shows. */
  private get later(): Thread | undefined {
    const found = this.thread?.stage === "open" ? store.thread(this.thread.name) : undefined;
    return found?.stage === "hidden" ? found : undefined;
  }

  /** Show the author's game or a link's, as far as the reader has played it. */
  open(link?: Link): void {
    this.begin(link?.damage ? undefined : link);
    if (link?.damage) this.refuseLink(link.damage);
  }

  wake(): void {
    if (this.state !== "asleep" || !(this.data.view || this.link || this.kept)) return;
    this.state = "waking";
    const { id: board, pack, outlines, glyphs = {} } = this.data;
    const { link, kept } = this;
    if (this.problem === this.unstarted) this.problem = undefined;
    const kin = kept ? undefined : store.latest(link?.game);
    const own = store.rulesFor(kept && store.asSaved(kept.saved), link?.game, kin?.game);
    const games = { saved: kept?.saved, link: link?.text, kin: kin?.kept.saved };
    const earlier = this.isEarlier() || undefined;
    const typeset = outlines && { outlines, glyphs: Object.values(glyphs) };
    this.engine.send({ board, pack, ...games, earlier, own, typeset, threads: store.threads() });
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
    this.notes = reply.notes ?? this.notes;
    this.own = reply.own ?? this.own;
    if (reply.thread) this.follow(reply.thread);
    if (reply.opened) this.resume();
    if (reply.view) this.view = JSON.parse(reply.view);
    if (reply.saved) this.keep(reply.saved, reply.ack);
    else if (reply.opened && this.kept) this.settle(this.kept);
    if (reply.resting && this.kept && !this.resting) {
      const resting = { ...reply.resting, notes: this.notes };
      store.write(this.key, { ...this.kept, resting, runtime: this.stamp });
    }
    if (reply.link || reply.file || reply.problem) this.grant(reply);
    this.queue.acknowledge(reply.ack);
    this.paint();
  }

  fetching(share: number): void {
    const isNews = Math.floor(20 * share) !== Math.floor(20 * this.share);
    this.share = share;
    const isCured = !!this.problem && this.problem === this.unstarted;
    if (isCured) this.problem = undefined;
    if (isCured || (isNews && this.state === "waking")) this.paint();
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
    this.unstarted = blamed ? undefined : problem;
    if (this.view) this.view = { ...this.view, busy: undefined };
    this.paint();
  }

  /** Show the game that is kept under `key`, or else the current one. */
  private begin(link?: Link, key?: string): void {
    this.link = link;
    this.entries = gamesOn(this.data);
    const entry = this.entries.find((one) => one.key === key) ?? this.current();
    this.key = entry?.key ?? store.newKey();
    this.kept = entry && { ...entry.kept, home: entry.home };
    clearTimeout(this.resting);
    this.resting = undefined;
    this.thread = this.kept?.thread;
    const resting = this.kept?.runtime === this.stamp ? this.kept?.resting : undefined;
    const shown = this.kept || link ? resting : this.data;
    this.view = shown?.view ? JSON.parse(shown.view) : undefined;
    this.glyphs = shown?.glyphs ?? {};
    this.notes = resting?.notes;
    this.state = "asleep";
    this.problem = this.offer = this.wish = undefined;
    this.dropIntents();
    if (!this.view) this.wake();
    this.paint();
  }

  private follow(thread: Thread): void {
    this.thread = { name: thread.name, stage: thread.stage };
    if (thread.stage === "open" || (thread.stage === "over" && !store.thread(thread.name))) return;
    const isKept = store.remember({ ...thread, address: this.addressOf(this.link?.text) });
    if (!isKept && Object.values(thread.seals).some(Boolean)) this.problem = UNSEALABLE;
  }

  private addressOf(link?: string): string {
    return link ? `${here()}#game=${this.data.id}.${link}` : here();
  }

  private goTo({ key, kept }: store.Entry): void {
    if (kept.link && location.href !== this.addressOf(kept.link)) {
      location.assign(this.addressOf(kept.link));
    } else {
      this.leaveLink(key);
      this.figure.scrollIntoView();
    }
  }

  /** Of each game but this one, the furthest position. */
  private others(): Other[] {
    const ours = store.latest(this.shown, this.entries);
    const isListed = (entry: store.Entry) =>
      entry.key !== this.key &&
      entry !== ours &&
      entry === (store.latest(entry.game, this.entries) ?? entry);
    return this.entries.filter(isListed).map((entry) => {
      const { link, time } = entry.kept;
      const player = entry.game.side?.player;
      const what = player ? `with a friend, as player ${player}` : link && "from a link";
      const where = this.isEarlier(entry.kept) ? "on the earlier board" : "on this board";
      const when = time && new Date(time).toLocaleString("en", WHEN);
      const kind = entry.game.game.replace(/^./, (letter) => letter.toUpperCase());
      const text = [`${kind} ${what ?? where}`, when].filter(Boolean).join(", ");
      return { key: entry.key, text, open: () => this.goTo(entry) };
    });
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
    this.offer = undefined;
    const { home, aside } = this.kept ?? {};
    const link = this.link?.text;
    this.settle({ saved, link, thread: this.thread, time: Date.now(), home, aside });
  }

  /** Store the game as this board's. While it differs from the board's, it keeps its edition. */
  private settle(kept: store.Kept): void {
    const isOld = this.isEarlier() && (this.notes?.changes || this.data.id === SPARE);
    const { edition = "?", was } = kept.home ?? {};
    const home = { ...homeOf(this.data), ...(isOld ? { edition, was } : {}) };
    this.kept = { ...kept, home };
    if (!store.keep(this.key, this.kept)) this.problem = UNKEPT;
    store.keepRules(this.own);
    this.entries = gamesOn(this.data);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = undefined;
      if (this.state === "awake") this.engine.send({ board: this.data.id, wants: "resting" });
    }, RESTING_MS);
  }

  private ask(wish: Wish): void {
    // A deed is done once. A link or a file is asked for again if the worker is ended.
    this.wish = this.state !== "awake" || wish === "link" || wish === "file" ? wish : undefined;
    if (this.state === "awake") this.engine.send({ board: this.data.id, wants: wish });
    this.wake();
  }

  private grant({ link, file }: Reply): void {
    this.wish = undefined;
    if (link) {
      const advice = this.notes?.guide
        ? "Send it to your friend."
        : "Whoever opens it plays on from here, and can send you a link back.";
      const text = `${here()}#${link}`;
      this.offer = { label: "Link to this position", text, advice, isAbove: this.asksAbove };
    } else if (file) {
      const anchor = document.createElement("a");
      anchor.href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
      anchor.download = `${this.data.name}.json`;
      anchor.click();
    }
  }

  private offerFrame(): void {
    const { embed, id, edition } = this.data;
    const address = new URL(`${embed}#board=${id}.${edition}`, here()).href;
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

  private leaveLink(key?: string): void {
    if (this.link) history.replaceState(null, "", here());
    this.begin(undefined, key);
  }

  /** Go on with the board as it is published now. The earlier games stay among the others. */
  private setAside(): void {
    for (const { key, kept } of this.entries)
      if (this.isEarlier(kept)) store.write(key, { ...kept, aside: true });
    this.begin();
  }

  private askLink(above: boolean): void {
    this.asksAbove = above;
    this.ask("link");
  }

  private paintAbove(): void {
    const further = store.latest(this.shown, this.entries);
    const isBehind = further && store.linksOf(further.game) > store.linksOf(this.shown);
    const isSpare = this.data.id === SPARE;
    render(
      this.view && !this.later && (
        <Above
          notes={this.notes}
          offer={this.offer?.isAbove ? this.offer : undefined}
          isSpare={isSpare}
          ask={(wish) => (wish === "link" ? this.askLink(true) : this.ask(wish))}
          setAside={this.isEarlier() && (() => (isSpare ? this.begin() : this.setAside()))}
          catchUp={isBehind && (() => this.goTo(further))}
        />
      ),
      this.head,
    );
  }

  private tick(): void {
    if (this.state !== "awake") return;
    if (this.view?.busy && this.queue.idle) this.queue.push({ do: "hello" }, this.view.rev);
    if (this.queue.late !== this.wasLate) this.paint();
  }

  private status(): string {
    if (this.state === "waking")
      return this.share < 1 ? `Fetching the game… ${5 * Math.floor(20 * this.share)}%` : "Waking…";
    if (!this.view) return this.data.id === SPARE && this.entries.length ? LEFT_OVER : "";
    if (this.link) return "This game came from a link.";
    if (this.kept && this.problem !== UNKEPT) return "Your moves are kept in this browser.";
    return this.state === "asleep" ? "Click or tap the board to play." : "";
  }

  private paint(): void {
    const { state, later } = this;
    const view = later ? undefined : this.view;
    this.figure.dataset.state = state;
    const others = this.others();
    this.figure.hidden = !this.view && !this.problem && state === "asleep" && !others.length;
    this.paintAbove();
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
      "Copy link": isServed ? () => this.askLink(false) : undefined,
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
        offer={this.offer?.isAbove ? undefined : this.offer}
        others={others}
        actions={later ? choices : view ? actions : {}}
        startOver={this.kept && (() => this.startOver())}
      />,
      this.foot,
    );
  }
}
