/** A pupil's page: the way in, and then their board. See quetwidgets/classroom/room/server.py. */

import { render } from "preact";
import { followTheme } from "../host";
import type { Glyphs, Send, View } from "../protocol";
import { Queue, type Ticket } from "../queue";
import { type Admission, Join, Names } from "./join";
import { Line } from "./line";
import { MountedBoard } from "./mounted";

interface Head {
  name: string;
  session?: string;
  against?: string;
  rematch?: boolean;
  /** It is shown in place of the board. */
  curtain?: string;
  trouble?: string;
  /** What has changed since the pupil last said that they had seen it. */
  news?: string;
  /** One of two partners has asked for a rematch. */
  wish?: { own: boolean; partner: string };
  /** To pick from, if the pupil's name is not on the list. */
  names?: string[];
  /** Another class has the room. */
  ended?: boolean;
}

type Move = Ticket & { session?: string };

interface Message {
  ack: unknown;
  admission?: Admission;
  head?: Head;
  view?: View;
  glyphs?: Glyphs;
}

const KEY = `quetwidgets/seat${location.pathname}`;
const HELLO_MS = 5000;

/** The page draws its own, so that joining can be tried again if the answer is lost. */
function newToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const token = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    localStorage.setItem(KEY, token);
  } catch {
    location.hash = token; // This browser stores nothing, but a reload keeps the address.
  }
  return token;
}

function keptToken(): string {
  try {
    return localStorage.getItem(KEY) ?? (location.hash.slice(1) || newToken());
  } catch {
    return location.hash.slice(1) || newToken();
  }
}

const root = document.getElementById("room") as HTMLElement;
const linkedCode = new URLSearchParams(location.search).get("code") ?? "";
let token = keptToken();
// A page that was opened anew may be in another pupil's hands, and one that was reloaded is not.
const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
let knocking: object = { do: "knock", code: linkedCode, fresh: arrival?.type === "navigate" };
let shown: Partial<Message> = {};
let dismissal = "";
let isSeated = false;
let isDown = false;
let unanswered: Move[] = [];
/** Moves for a game that the teacher has left. They are played if the class comes back to it. */
let parked: Move[] = [];

const queue = new Queue((ticket) => {
  unanswered.push(ticket);
  if (isSeated) line.send(ticket);
});

const line: Line<Message> = new Line({
  opened: () => line.send({ ...knocking, token }),
  heard(message) {
    const isHere = (move: Move) => move.session === message.head?.session;
    if (message.head) {
      const away = unanswered.filter((move) => move.session && !isHere(move));
      for (const move of parked.filter(isHere)) line.send(move);
      parked = [...new Set([...parked.filter((move) => !isHere(move)), ...away])];
    }
    queue.acknowledge(message.ack);
    unanswered = unanswered.filter(queue.awaits);
    // Sent again after a crash, a name that was refused would pass for the next class's first.
    if (message.admission && "name" in knocking)
      knocking = { ...knocking, do: "knock", name: undefined };
    if (message.head && !isSeated) {
      knocking = { do: "knock", code: linkedCode };
      for (const ticket of unanswered) line.send(ticket);
    }
    const isSameSession = message.head?.session === shown.head?.session;
    shown = { ...(isSameSession ? shown : { glyphs: shown.glyphs }), head: undefined, ...message };
    isSeated = !!message.head;
    isDown = false;
    draw();
  },
  dropped(reason) {
    [isSeated, isDown, dismissal] = [false, true, reason ?? ""];
    draw();
  },
});

function markSeen(): void {
  const { news, session } = shown.head ?? {};
  if (news) line.send({ do: "seen", news, session });
}

const send: Send = (intent, repeats) => {
  markSeen();
  queue.push({ ...intent, session: shown.head?.session ?? "" }, shown.view?.rev ?? 0, repeats);
};

function knock(code: string, name?: string): void {
  const former = shown.admission?.former?.toLowerCase();
  if (name && former !== undefined && former !== name.trim().toLowerCase()) token = newToken();
  knocking = { do: name === undefined ? "knock" : "join", code, name, fresh: name === undefined };
  line.send({ ...knocking, token });
}

function resume(): void {
  knocking = { do: "knock", code: linkedCode };
  line.send({ ...knocking, token });
}

function changePupil(): void {
  const { name, ended } = shown.head as Head;
  if (!ended && !confirm(`Leave ${name}'s seat? Only the teacher can give it back.`)) return;
  token = newToken();
  [shown, parked] = [{}, []];
  line.drop();
}

function Rematch() {
  return (
    <button type="button" class="qw-item qw-primary" onClick={() => send({ do: "rematch" })}>
      Rematch
    </button>
  );
}

function Seat({ head: { name, against, rematch, wish } }: { head: Head }) {
  return (
    <div class="qw-seat">
      <p>
        <strong>{name}</strong>
        {against && `: ${against}`}
      </p>
      {rematch && !wish && <Rematch />}
    </div>
  );
}

/** It lies over the page, so that it is in sight and moves nothing under a finger. */
function Banner({ head }: { head?: Head }) {
  const down = head
    ? "No connection, or the room has closed. Your moves are safe, and will be played if it is back."
    : "Looking for the room…";
  const warning = isDown ? down : head?.trouble;
  const wish = head?.curtain ? undefined : head?.wish;
  return (
    <div class="qw qw-frame qw-banner" data-theme={root.dataset.theme} role="status">
      {warning && <p class="qw-warning">{warning}</p>}
      {!warning && wish && (
        <div class="qw-told">
          <p>
            {wish.own
              ? `Waiting for ${wish.partner} to agree.`
              : `${wish.partner} asks for a rematch.`}
          </p>
          {!wish.own && <Rematch />}
        </div>
      )}
      {!warning && !wish && head?.news && (
        <div class="qw-told">
          <p>{head.news}</p>
          <button type="button" class="qw-item" onClick={markSeen}>
            OK
          </button>
        </div>
      )}
    </div>
  );
}

function Page() {
  const { admission, view, glyphs = {} } = shown;
  const head = dismissal ? undefined : shown.head;
  const curtain = dismissal || head?.curtain;
  return (
    <>
      <div class="qw qw-frame" data-theme={root.dataset.theme}>
        {head && <Seat head={head} />}
        {!head && !dismissal && admission && (
          <Join admission={admission} code={linkedCode} knock={knock} resume={resume} />
        )}
        {curtain && <p class="qw-halt">{curtain}</p>}
        {!!head?.names?.length && (
          <Names names={head.names} pick={(name) => send({ do: "name", name })} />
        )}
        {(dismissal || head?.ended) && (
          <button
            type="button"
            class="qw-item"
            onClick={dismissal ? () => location.reload() : changePupil}
          >
            {dismissal ? "Join again" : "Join the next class"}
          </button>
        )}
      </div>
      {head && view && !curtain && (
        <MountedBoard key={head.session} view={view} glyphs={glyphs} send={send} />
      )}
      {head && !head.ended && (
        <button type="button" class="qw-leave" onClick={changePupil}>
          I am not {head.name}
        </button>
      )}
      {!dismissal && <Banner head={head} />}
    </>
  );
}

function draw(): void {
  render(<Page />, root);
}

followTheme(root, root);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
setInterval(() => line.send({ do: "hello" }), HELLO_MS);
