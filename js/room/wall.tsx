/** The teacher's wall: the same in a notebook and at its own address. */

import { render } from "preact";
import { useState } from "preact/hooks";
import { followTheme, passOn } from "../host";
import { isForNotebook } from "../keys";
import { actOnce } from "../presses";
import type { Glyphs, Intent, Send, View } from "../protocol";
import { MountedBoard } from "./mounted";
import { type Sitter, shownName, type Tile, Tiles } from "./tiles";

interface Entrance {
  address: string;
  code: string;
  /** Rows of 0s and 1s. */
  qr: string[];
  note: string;
  /** Each address that the teacher may choose, and its network's name. */
  choices: Record<string, string>;
}

interface Overview {
  entrance: Entrance;
  locked: boolean;
  pairs: boolean;
  tiles: Tile[];
  awaited: string[];
  missed: [concept: string, slipped: number, met: number][];
  /** What to know, while it may be the same class as before or another. */
  classes: string;
  offer: string;
}

/** With a `view`, one board is shown large, and nothing else is sent. */
export type WallState = { paused: boolean; notice: string } & (
  | Overview
  | { view: View; glyphs: Glyphs }
);

function Button(props: { text: string; press: () => void; on?: boolean; primary?: boolean }) {
  const kind = props.primary ? "qw-item qw-primary" : "qw-item";
  return (
    <button type="button" class={kind} aria-pressed={props.on} onClick={props.press}>
      {props.text}
    </button>
  );
}

function WayIn({
  entrance,
  large,
  locked,
  send,
}: {
  entrance: Entrance;
  large: boolean;
  locked: boolean;
  send: Send;
}) {
  const { qr, code } = entrance;
  const dots = qr.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const side = qr.length + 8;
  return (
    <div class={large ? "qw-way-in qw-large" : "qw-way-in"}>
      {large && (
        <svg viewBox={`-4 -4 ${side} ${side}`} role="img" aria-label="A QR code for joining">
          <path d={dots.join("")} />
        </svg>
      )}
      <p>
        <span>Go to</span> <b>{entrance.address.replace(/^http:\/\/|\/$/g, "")}</b>
      </p>
      <p>
        <span>{locked ? "Locked. Code" : "Code"}</span>{" "}
        <b>{`${code.slice(0, 3)} ${code.slice(3)}`}</b>
      </p>
      {large && (
        <div class="qw-ask">
          <p>{entrance.note}</p>
          {Object.entries(entrance.choices).map(([address, network]) => (
            <Button
              key={address}
              text={`${address} (${network})`}
              on={entrance.address.includes(`/${address}:`)}
              press={() => send({ do: "address", address })}
            />
          ))}
        </div>
      )}
    </div>
  );
}

function Manage(props: { sitter: Sitter; named: boolean; send: Send; done: () => void }) {
  const { sitter, named, send, done } = props;
  const [name, setName] = useState(named ? sitter.name : "");
  const [asks, setAsks] = useState(false);
  const deed = (intent: Intent) => () => {
    send({ ...intent, pupil: String(sitter.pupil) });
    done();
  };
  if (asks) {
    const question = `Remove ${shownName(sitter, named)}? Their work leaves the marks.`;
    return <Confirm question={question} yes="Remove" deed={deed({ do: "remove" })} done={done} />;
  }
  return (
    <form
      class="qw-ask"
      onSubmit={(event) => {
        event.preventDefault();
        deed({ do: "rename", name })();
      }}
    >
      <input
        aria-label="New name"
        placeholder={shownName(sitter, named)}
        required
        value={name}
        onInput={(e) => setName(e.currentTarget.value)}
      />
      <button type="submit" class="qw-item qw-primary">
        Rename
      </button>
      <Button text="Free the seat for another device" press={deed({ do: "free" })} />
      <Button text="Remove…" press={() => setAsks(true)} />
      <Button text="Cancel" press={done} />
    </form>
  );
}

function Confirm(props: { question: string; yes: string; deed: () => void; done: () => void }) {
  return (
    <div class="qw-ask" role="alertdialog" aria-label={props.question}>
      <p>{props.question}</p>
      <Button text={props.yes} press={props.deed} primary />
      <Button text="Cancel" press={props.done} />
    </div>
  );
}

function summary({ tiles, awaited, missed }: Overview, named: boolean): string {
  const pupils = tiles.flatMap((tile) => tile.pupils);
  const count = (key: "here" | "done" | "stuck") => pupils.filter((sitter) => sitter[key]).length;
  const concepts = missed
    .map(([concept, many, met]) => `${concept} (${many} of ${met})`)
    .join(", ");
  const absent = named && awaited.length < 7 ? awaited.join(", ") : awaited.length;
  return [
    `${count("here")} here, ${count("done")} done, ${count("stuck")} stuck.`,
    awaited.length ? `Not here yet: ${absent}.` : "",
    concepts && `Most missed: ${concepts}.`,
  ].join(" ");
}

const DEEDS = {
  pair: ["Give everyone a new partner and a new game?", "Pair again"],
  next: ["End this class, and wait for the next? Its marks are kept.", "Next class"],
};

/** A switch that outlasts the wall, since a cell that is run again must not unhide anything. */
function useShown(what: string): [boolean, (shown: boolean) => void] {
  const key = `quetwidgets/wall hides ${what}`;
  const stored = <T,>(use: (storage: Storage) => T): T | undefined => {
    try {
      return use(sessionStorage);
    } catch {
      return undefined; // This browser stores nothing.
    }
  };
  const [shown, setShown] = useState(() => !stored((storage) => storage.getItem(key)));
  const set = (now: boolean) => {
    stored((storage) => storage.setItem(key, now ? "" : "yes"));
    setShown(now);
  };
  return [shown, set];
}

function Layout({ state, send, enlarge }: { state: WallState; send: Send; enlarge: () => void }) {
  const [named, setNamed] = useShown("names");
  const [numbered, setNumbered] = useShown("numbers");
  const [inviting, setInviting] = useState(true);
  const [asked, setAsked] = useState<number | keyof typeof DEEDS>();
  const flip = (what: string, on: boolean) => () => send({ do: what, on: String(!on) });
  const pause = (
    <Button text="Pause everyone" on={state.paused} press={flip("pause", state.paused)} />
  );
  const whole = <Button text="Full screen" press={enlarge} />;
  if ("view" in state) {
    return (
      <>
        <div class="qw-tools">
          <Button text="← All boards" press={() => send({ do: "shrink" })} />
          {pause}
        </div>
        <MountedBoard view={state.view} glyphs={state.glyphs} send={send} />
      </>
    );
  }
  const done = () => setAsked(undefined);
  const chosen = state.tiles.flatMap((tile) => tile.pupils).find(({ pupil }) => pupil === asked);
  const way = { entrance: state.entrance, locked: state.locked, send };
  return (
    <>
      <div class="qw-top">
        <div class="qw-tools">
          {pause}
          <Button text="Lock the door" on={state.locked} press={flip("lock", state.locked)} />
          <Button text="How to join" on={inviting} press={() => setInviting(!inviting)} />
          <Button text="Hide names" on={!named} press={() => setNamed(!named)} />
          <Button text="Hide numbers" on={!numbered} press={() => setNumbered(!numbered)} />
          {state.pairs && <Button text="Pair again…" press={() => setAsked("pair")} />}
          <Button text="Next class…" press={() => setAsked("next")} />
          {whole}
          {state.offer && <Button text={state.offer} press={() => send({ do: "send" })} primary />}
        </div>
        {!inviting && <WayIn {...way} large={false} />}
      </div>
      <div class="qw-news">
        {chosen ? (
          <Manage
            key={`${chosen.pupil} ${named}`}
            sitter={chosen}
            named={named}
            send={send}
            done={done}
          />
        ) : typeof asked === "string" ? (
          <Confirm
            question={DEEDS[asked][0] as string}
            yes={DEEDS[asked][1] as string}
            deed={() => {
              send({ do: asked });
              done();
            }}
            done={done}
          />
        ) : (
          <p>
            {state.paused && <b>Paused. </b>}
            {summary(state, named)} <b role="status">{state.notice}</b>
          </p>
        )}
      </div>
      {state.classes && (
        <div class="qw-ask qw-classes">
          <p>{state.classes}</p>
          <Button text="It is the same class" press={() => send({ do: "same" })} />
          <Button text="It is a new class" press={() => send({ do: "apart" })} />
        </div>
      )}
      {inviting && <WayIn {...way} large />}
      <Tiles tiles={state.tiles} named={named} numbered={numbered} send={send} choose={setAsked} />
    </>
  );
}

export class Wall {
  private readonly root: HTMLElement;
  private readonly stopFollowing: () => void;
  private rev = 0;

  constructor(
    host: HTMLElement,
    private readonly transmit: (message: object) => void,
  ) {
    this.root = host.appendChild(host.ownerDocument.createElement("div"));
    this.root.className = "qw qw-wall";
    this.root.dataset.lmSuppressShortcuts = "true";
    this.root.addEventListener("keydown", (event) => {
      if (isForNotebook(event)) passOn(this.root, event);
      else event.stopPropagation();
    });
    actOnce(this.root);
    this.stopFollowing = followTheme(host, this.root);
  }

  private readonly send: Send = (intent) => this.transmit({ ...intent, rev: this.rev });

  private readonly enlarge = (): void => {
    const page = this.root.ownerDocument;
    void (page.fullscreenElement ? page.exitFullscreen() : this.root.requestFullscreen());
  };

  show(state: WallState): void {
    this.rev = "view" in state ? state.view.rev : 0;
    render(<Layout state={state} send={this.send} enlarge={this.enlarge} />, this.root);
  }

  /** In place of the wall. */
  say(text: string): void {
    render(<p class="qw-warning">{text}</p>, this.root);
  }

  close(): void {
    this.stopFollowing();
    render(null, this.root);
    this.root.remove();
  }
}
