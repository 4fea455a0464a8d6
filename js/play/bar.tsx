/** The line under a board in a page: how it is doing, and what can be done with its game. */

import { useEffect, useRef, useState } from "preact/hooks";

export interface Offer {
  label: string;
  text: string;
  advice: string;
}

export type Actions = Record<string, (() => void) | undefined | false>;

export interface Other {
  key: string;
  text: string;
  open: () => void;
}

export interface Props {
  status: string;
  problem?: string;
  /** Text that the reader asked for. It goes to the clipboard, and is shown in case that fails. */
  offer?: Offer;
  actions: Actions;
  /** The reader's other games on this board. */
  others: Other[];
  startOver?: () => void;
}

export function Buttons({ actions }: { actions: Actions }) {
  return (
    <>
      {Object.entries(actions).map(
        ([text, act]) =>
          act && (
            <button type="button" key={text} onClick={act}>
              {text}
            </button>
          ),
      )}
    </>
  );
}

export function Offered({ offer }: { offer: Offer }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(offer.text);
      setCopied(true);
    } catch {
      setCopied(false);
    }
  };
  useEffect(() => void copy(), [offer]);
  return (
    <div class="qw-offer">
      <input ref={field} readOnly value={offer.text} aria-label={offer.label} onClick={copy} />
      <p role="status">
        <strong>{copied ? "Copied." : "Copy this."}</strong> {offer.advice}
      </p>
    </div>
  );
}

export function Bar({ status, problem, offer, actions, others, startOver }: Props) {
  const [asking, setAsking] = useState(false);
  const answer = (yes: boolean) => () => {
    setAsking(false);
    if (yes) startOver?.();
  };
  return (
    <>
      {problem && (
        <p class="qw-trouble" role="alert">
          {problem}
        </p>
      )}
      <div class="qw-bar">
        <p class="qw-state">{status}</p>
        <div class="qw-actions">
          <Buttons actions={actions} />
          {actions.Download && (
            <button type="button" disabled={!startOver} onClick={() => setAsking(true)}>
              Start over
            </button>
          )}
        </div>
      </div>
      {asking && startOver && (
        <div class="qw-bar" role="alertdialog" aria-label="Start over?">
          <p>Start over? Your moves on this board will be lost.</p>
          <div class="qw-actions">
            <button type="button" onClick={answer(true)}>
              Yes, start over
            </button>
            <button type="button" onClick={answer(false)}>
              Keep playing
            </button>
          </div>
        </div>
      )}
      {offer && <Offered offer={offer} />}
      {others.length > 0 && (
        <details class="qw-others" open={!actions.Download}>
          <summary>Your other games ({others.length})</summary>
          {others.map(({ key, text, open }) => (
            <div class="qw-bar" key={key}>
              <Buttons actions={{ [text]: open }} />
            </div>
          ))}
        </details>
      )}
    </>
  );
}
