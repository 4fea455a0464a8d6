/** A whole board: the same in a notebook and in an offline page. */

import { render } from "preact";
import { Grid } from "./grid";
import { followTheme, leave, passOn } from "./host";
import { isForNotebook, shortcutOf } from "./keys";
import { Font, prose } from "./math";
import { actOnce } from "./presses";
import type { Glyphs, Send, View } from "./protocol";
import { Entry, Panel, Question } from "./sections";
import { liftIntoSight } from "./sight";
import { Steady } from "./steady";
import { type Places, Toolbar } from "./toolbar";
import { Typist } from "./typist";

/** Why an answer is late, as far as that is known. */
const DELAYS = {
  working: {
    tone: "wait",
    text: "Python is busy with a cell or a slow rule. Your moves will be played when it is done.",
  },
  unknown: {
    tone: "wait",
    text:
      "Python has not answered yet. If it is busy, your moves will be played when it is done. " +
      "If the kernel was stopped or restarted, run this cell again.",
  },
  gone: {
    tone: "bad",
    text: "The kernel was stopped or restarted. To play, run this cell again.",
  },
};

export type Delay = keyof typeof DELAYS;

const LEAST_PROJECTOR_PIXELS = 640;
const FULL_SCREEN = { key: "fullscreen", text: "Full screen", intent: { do: "fullscreen" } };

const questionOf = (view: View) => view.sections.find(({ kind }) => kind === "question");

interface Props {
  view: View;
  delay?: Delay;
  send: Send;
  held: Places;
}

function Layout({ view, delay, send, held }: Props) {
  const { scene, busy } = view;
  const tools = view.projector ? [...view.tools, FULL_SCREEN] : view.tools;
  const notice = delay ? DELAYS[delay] : view.notice;
  const question = delay ? undefined : questionOf(view);
  const panels = (under: boolean) =>
    view.sections
      .filter((section) => section.under === under && section.kind !== "question")
      .map((section) => <Panel key={section.key} section={section} send={send} />);
  const sizes = scene && {
    "--best": `${scene.best}px`,
    "--least": `${scene.least}px`,
    "--aspect": scene.width / scene.height,
  };
  const isTall = scene && scene.height > 1.25 * scene.width;
  return (
    <>
      <div class="qw-top">
        <Toolbar tools={tools} held={held} send={send} />
        <div class="qw-title">{view.title}</div>
      </div>
      <div class="qw-banner" data-player={view.player}>
        <div role="status">
          <p class="qw-status">{prose(view.status)}</p>
          {notice && <p class={`qw-notice qw-${notice.tone}`}>{prose(notice.text)}</p>}
        </div>
        {question && <Question section={question} send={send} />}
        {busy && delay !== "gone" && (
          <div class="qw-busy">
            <progress value={busy.fraction} aria-label="Progress" />
            <span>{busy.text}</span>
            <Entry item={{ key: "stop", text: "Stop", intent: { do: "stop" } }} send={send} />
          </div>
        )}
      </div>
      <div class="qw-body" style={sizes ?? undefined} data-tall={isTall || undefined}>
        {scene && (
          <div class="qw-main" key="main">
            <Grid scene={scene} typing={view.typing} swaps={view.swaps} send={send} />
            <div class="qw-under">{panels(true)}</div>
          </div>
        )}
        <div class="qw-side" key="side">
          {panels(false)}
        </div>
      </div>
    </>
  );
}

export class Board {
  readonly root: HTMLElement;
  private delay?: Delay;
  private readonly steady: Steady;
  private readonly typist: Typist;
  private readonly resizing = new ResizeObserver(() => this.fit());
  private readonly stopFollowing: () => void;

  constructor(
    host: HTMLElement,
    private view: View,
    private glyphs: Glyphs,
    private readonly send: Send,
  ) {
    this.root = host.appendChild(host.ownerDocument.createElement("div"));
    this.root.className = "qw";
    this.root.tabIndex = -1;
    // Without this, Jupyter takes `d d` on the board for "delete this cell". Notebook 7.2 matches
    // its shortcuts on the focused element before it looks further up, so that needs it too.
    this.root.dataset.lmSuppressShortcuts = "true";
    this.root.addEventListener("focusin", ({ target }) => {
      (target as HTMLElement).dataset.lmSuppressShortcuts = "true";
    });
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    actOnce(this.root);
    this.typist = new Typist(this.root);
    // Ahead of the grid, whose own arrows are still there with Shift.
    this.root.addEventListener("keydown", (event) => this.steer(event), true);
    this.resizing.observe(this.root);
    this.steady = new Steady(this.root, () => this.show(this.view));
    this.stopFollowing = followTheme(host, this.root);
    this.show(view);
  }

  show(view: View, glyphs = this.glyphs): void {
    const { root } = this;
    const focused = root.querySelector<HTMLElement>(":focus");
    const section = focused?.closest<HTMLElement>("[data-section]")?.dataset.section;
    const isInUse = root.matches(":focus-within");
    const said = this.view.notice?.text;
    const asked = root.querySelector("[data-asks]");
    this.view = view;
    this.glyphs = glyphs;
    this.fit();
    root.classList.toggle("qw-replay", !!view.replay);
    root.dataset.rev = String(view.rev);
    this.steady.through(() =>
      render(
        <Font.Provider value={glyphs}>
          <Layout view={view} delay={this.delay} send={this.press} held={this.steady.places} />
        </Font.Provider>,
        root,
      ),
    );
    liftIntoSight(root);
    const question = root.querySelector("[data-asks]");
    if (view.notice && view.notice.text !== said) this.steady.echo(view.notice);
    if (isInUse && question && question !== asked) {
      const first = question.querySelector<HTMLElement>('input, button[tabindex="0"]');
      first?.focus({ preventScroll: true });
      // Its heading and its first answer matter most, if it is taller than the window.
      for (const part of [question, first]) part?.scrollIntoView({ block: "nearest" });
    } else if (focused && !root.querySelector(":focus")) {
      this.refocus(focused, section);
    }
    this.typist.shown(view, isInUse);
  }

  /** A projector's layout needs width. With less, the board keeps only the large type. */
  private fit(): void {
    const { root, view } = this;
    root.classList.toggle("qw-large", view.projector);
    const width = view.projector ? root.offsetWidth || Infinity : 0;
    const least = Math.max(LEAST_PROJECTOR_PIXELS, (view.scene?.least ?? 0) / 0.6);
    root.classList.toggle("qw-projector", width >= least);
  }

  setDelay(delay?: Delay): void {
    if (delay === this.delay) return;
    this.delay = delay;
    this.root.classList.toggle("qw-silent", !!delay && delay !== "working");
    this.show(this.view);
  }

  close(): void {
    this.stopFollowing();
    this.resizing.disconnect();
    render(null, this.root);
    this.root.remove();
  }

  /** The focused element was moved or removed: keep the keys on the board, as near as may be. */
  private refocus(old: HTMLElement, section?: string): void {
    const like = old.localName === "input" ? "input" : "button";
    const near =
      section &&
      this.root.querySelector<HTMLElement>(`[data-section="${CSS.escape(section)}"] ${like}`);
    const square = this.root.querySelector<HTMLElement>('[data-square][tabindex="0"]');
    (old.isConnected ? old : near || square || this.root).focus({ preventScroll: true });
  }

  private readonly press: Send = (intent, repeats) => {
    const page = this.root.ownerDocument;
    if (intent !== FULL_SCREEN.intent) this.send(this.typist.cued(intent, this.view), repeats);
    else void (page.fullscreenElement ? page.exitFullscreen() : this.root.requestFullscreen());
  };

  private onKey(event: KeyboardEvent): void {
    if (isForNotebook(event)) {
      passOn(this.root, event, !this.delay || this.delay === "working");
      return;
    }
    event.stopPropagation();
    if (event.key === "Escape") {
      const declining = !this.delay && questionOf(this.view)?.items.at(-1)?.intent;
      if (declining) this.send(declining);
      else leave(this.root);
    } else if (!event.defaultPrevented) {
      this.pressByKey(event);
    }
  }

  /** A replay is stepped through wherever the focus is. */
  steer(event: KeyboardEvent): void {
    if (this.view.replay && this.pressByKey(event)) event.stopPropagation();
  }

  private pressByKey(event: KeyboardEvent): boolean {
    const { key, shiftKey, target } = event;
    const shortcut = shortcutOf(event).toLowerCase();
    // A field keeps every key but the clicker's, and Undo while it has nothing to undo.
    const field = (target as HTMLElement).closest<HTMLInputElement>("input, textarea");
    const passes = key.startsWith("Page") || (!field?.value && shortcut.startsWith("control+"));
    if (field && !passes) return false;
    const tool = this.view.tools.find((item) =>
      item.shortcut?.toLowerCase().split(" ").includes(shortcut),
    );
    if (!tool?.intent || (shiftKey && key.length > 1)) return false;
    event.preventDefault();
    // Even if it looks disabled: an intent still on its way may be about to enable it.
    if (tool.repeats || !event.repeat) this.send(tool.intent, tool.repeats);
    return true;
  }
}
