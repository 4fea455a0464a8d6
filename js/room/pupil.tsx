/** A pupil's page: the way in, and then their board. See quetwidgets/classroom/room/server.py. */

import { render } from "preact";
import { followTheme } from "../host";
import type { Glyphs, Send, View } from "../protocol";
import { Queue, type Ticket } from "../queue";
import { type Admission, Join } from "./join";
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
}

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
let knocking: object = { do: "knock", code: linkedCode };
let shown: Partial<Message> = {};
let dismissal = "";
let isSeated = false;
let isDown = false;
let unanswered: Ticket[] = [];

const queue = new Queue((ticket) => {
  unanswered.push(ticket);
  if (isSeated) line.send(ticket);
});

const line: Line<Message> = new Line({
  opened: () => line.send({ ...knocking, token }),
  heard(message) {
    queue.acknowledge(message.ack);
    unanswered = unanswered.filter(queue.awaits);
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

const send: Send = (intent, repeats) =>
  queue.push({ ...intent, session: shown.head?.session ?? "" }, shown.view?.rev ?? 0, repeats);

function knock(code: string, name?: string): void {
  knocking = { do: name === undefined ? "knock" : "join", code, name };
  line.send({ ...knocking, token });
}

function changePupil(): void {
  if (!confirm(`Leave ${shown.head?.name}'s seat? Only the teacher can give it back.`)) return;
  token = newToken();
  shown = {};
  line.drop();
}

function Seat({ head }: { head: Head }) {
  return (
    <div class="qw-seat">
      <p>
        <strong>{head.name}</strong>
        {head.against && `: ${head.against}`}
      </p>
      {head.rematch && (
        <button type="button" class="qw-item qw-primary" onClick={() => send({ do: "rematch" })}>
          Rematch
        </button>
      )}
    </div>
  );
}

function Page() {
  const { head, admission, view, glyphs = {} } = shown;
  const curtain = dismissal || head?.curtain;
  const down = head
    ? "No connection. Your moves are safe, and will be played when it is back."
    : "Looking for the room…";
  const warning = isDown && !dismissal ? down : head?.trouble;
  return (
    <>
      <div class="qw qw-frame" data-theme={root.dataset.theme}>
        {head && !dismissal && <Seat head={head} />}
        {!head && !dismissal && admission && (
          <Join admission={admission} code={linkedCode} knock={knock} />
        )}
        {curtain && <p class="qw-halt">{curtain}</p>}
        {dismissal && (
          <button type="button" class="qw-item" onClick={() => location.reload()}>
            Join again
          </button>
        )}
        <div role="status">{warning && <p class="qw-warning">{warning}</p>}</div>
      </div>
      {head && view && !curtain && (
        <MountedBoard key={head.session} view={view} glyphs={glyphs} send={send} />
      )}
      {head && !dismissal && (
        <button type="button" class="qw-leave" onClick={changePupil}>
          I am not {head.name}
        </button>
      )}
    </>
  );
}

function draw(): void {
  render(<Page />, root);
}

followTheme(root, root);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
setInterval(() => line.send({ do: "hello" }), HELLO_MS);
