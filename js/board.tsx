/** A whole board: the same in a notebook and in an offline page. */

import { render } from "preact";
import { Grid } from "./grid";
import { followTheme, isForNotebook, leave } from "./host";
import type { Item, Send, View } from "./protocol";
import { Entry, Panel } from "./sections";

const SILENT =
  "The kernel is not answering. If a cell is running, your moves will follow it. " +
  "If the kernel was stopped or restarted, run this cell again.";

interface Props {
  view: View;
  silent: boolean;
  send: Send;
  enlarge: () => void;
}

function Layout({ view, silent, send, enlarge }: Props) {
  const { scene, busy } = view;
  const notice = silent ? { tone: "bad", text: SILENT } : view.notice;
  const panels = (under: boolean) =>
    view.sections
      .filter((section) => section.under === under)
      .map((section) => <Panel key={section.key} section={section} send={send} />);
  const sizes = scene && { "--best": `${scene.best}px`, "--aspect": scene.width / scene.height };
  return (
    <>
      <div class="qw-top">
        <div class="qw-title">{view.title}</div>
        <div class="qw-tools">
          {view.tools.map((item) => (
            <Entry key={item.key} item={item} send={send} />
          ))}
          {view.projector && (
            <button type="button" class="qw-item" data-key="fullscreen" onClick={enlarge}>
              Full screen
            </button>
          )}
        </div>
      </div>
      <div class="qw-banner" data-player={view.player}>
        <div role="status">
          <p class="qw-status">{view.status}</p>
          {notice && <p class={`qw-notice qw-${notice.tone}`}>{notice.text}</p>}
        </div>
        {busy && !silent && (
          <div class="qw-busy">
            <progress value={busy.fraction} aria-label="Progress" />
            <span>{busy.text}</span>
            <Entry item={{ key: "stop", text: "Stop", intent: { do: "stop" } }} send={send} />
          </div>
        )}
      </div>
      <div class="qw-body" style={sizes ?? undefined}>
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

function shortcutOf(event: KeyboardEvent): string {
  const key = event.key.toLowerCase();
  if (!event.ctrlKey && !event.metaKey) return event.altKey ? "" : key;
  return `Control+${key === "z" && event.shiftKey ? "y" : key}`;
}

export class Board {
  readonly root: HTMLElement;
  private silent = false;
  private readonly stopFollowing: () => void;

  constructor(
    host: HTMLElement,
    private view: View,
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
    this.stopFollowing = followTheme(host, this.root);
    this.show(view);
  }

  show(view: View): void {
    const { root } = this;
    const focused = root.querySelector<HTMLElement>(":focus");
    const section = focused?.closest<HTMLElement>("[data-section]")?.dataset.section;
    const asked = root.querySelector("[data-asks]");
    this.view = view;
    root.classList.toggle("qw-projector", view.projector);
    root.dataset.rev = String(view.rev);
    render(
      <Layout view={view} silent={this.silent} send={this.send} enlarge={this.enlarge} />,
      root,
    );
    const question = root.querySelector("[data-asks]");
    if (focused && question && question !== asked) {
      question.querySelector<HTMLElement>('button[tabindex="0"]')?.focus();
    } else if (focused && !root.querySelector(":focus")) {
      this.refocus(focused, section);
    }
  }

  setSilent(silent: boolean): void {
    if (silent === this.silent) return;
    this.silent = silent;
    this.root.classList.toggle("qw-silent", silent);
    this.show(this.view);
  }

  close(): void {
    this.stopFollowing();
    render(null, this.root);
    this.root.remove();
  }

  /** The focused element was moved or removed: keep the keys on the board, as near as may be. */
  private refocus(old: HTMLElement, section?: string): void {
    const near =
      section &&
      this.root.querySelector<HTMLElement>(`[data-section="${CSS.escape(section)}"] button`);
    const square = this.root.querySelector<HTMLElement>('[data-square][tabindex="0"]');
    (old.isConnected ? old : near || square || this.root).focus({ preventScroll: true });
  }

  private readonly enlarge = (): void => {
    const page = this.root.ownerDocument;
    void (page.fullscreenElement ? page.exitFullscreen() : this.root.requestFullscreen());
  };

  private onKey(event: KeyboardEvent): void {
    event.stopPropagation();
    if (isForNotebook(event)) {
      leave(this.root, event);
    } else if (event.key === "Escape") {
      leave(this.root);
    } else if (!(event.target as HTMLElement).matches("input, textarea")) {
      const shortcut = shortcutOf(event);
      const tool: Item | undefined = this.view.tools.find((item) => item.shortcut === shortcut);
      if (!tool?.intent) return;
      event.preventDefault();
      // Even if it looks disabled: an intent still on its way may be about to enable it.
      this.send(tool.intent);
    }
  }
}
