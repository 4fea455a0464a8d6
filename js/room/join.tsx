/** The form by which a pupil joins. */

import { useEffect, useRef, useState } from "preact/hooks";

/** What the room says to a page that has no seat. */
export interface Admission {
  /** The code is right. */
  admitted?: boolean;
  names?: string[];
  /** This device had a seat: under this name, or if it is empty, in a class that has ended. */
  former?: string;
  error?: string;
}

interface Props {
  admission: Admission;
  /** From the address, if it has one. */
  code: string;
  knock: (code: string, name?: string) => void;
  /** Take the former seat again. */
  resume: () => void;
}

export function Names({ names, pick }: { names: string[]; pick: (name: string) => void }) {
  return (
    <div class="qw-names" role="group" aria-label="The class list">
      {names.map((name) => (
        <button type="button" class="qw-item" key={name} onClick={() => pick(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}

const CODE_LENGTH = 6;

/** Without case, accents and punctuation, which a phone's keyboard makes hard to get right. */
const bare = (name: string) =>
  name
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

export function Join({ admission, code: linked, knock, resume }: Props) {
  const [typed, setTyped] = useState("");
  const [name, setName] = useState("");
  const asksCode = !linked || !!typed || (!!admission.error && !admission.admitted);
  const code = typed || linked;
  const form = useRef<HTMLFormElement>(null);
  // A pupil at a keyboard types without clicking first.
  useEffect(() => {
    if (matchMedia("(pointer: fine)").matches) form.current?.querySelector("input")?.focus();
  }, []);
  const listed = admission.names ?? [];
  const alike = listed.filter((one) => bare(one).includes(bare(name)));
  const names = alike.length ? alike : listed;
  return (
    <form
      ref={form}
      class="qw-join"
      onSubmit={(event) => {
        event.preventDefault();
        knock(code, name);
      }}
    >
      <h1 class="qw-title">Join the class</h1>
      {asksCode && (
        <label>
          Code
          <input
            required
            maxLength={20}
            autocomplete="off"
            autocapitalize="characters"
            spellcheck={false}
            value={typed}
            onInput={({ currentTarget: { value } }) => {
              setTyped(value);
              if (value.replace(/\W/g, "").length === CODE_LENGTH) knock(value);
            }}
          />
        </label>
      )}
      <label>
        Name
        <input
          required
          maxLength={200}
          autocomplete="off"
          spellcheck={false}
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
      </label>
      <button type="submit" class="qw-item qw-primary">
        Join
      </button>
      {admission.former && (
        <button type="button" class="qw-item" onClick={resume}>
          I am {admission.former}: go on
        </button>
      )}
      <p role="alert" class={admission.error && "qw-notice qw-bad"}>
        {admission.error}
      </p>
      {names.length > 0 && <Names names={names} pick={setName} />}
    </form>
  );
}
