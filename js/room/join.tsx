/** The form by which a pupil joins. */

import { useState } from "preact/hooks";

/** What the room says to a page that has no seat. */
export interface Admission {
  /** The code is right. */
  admitted?: boolean;
  names?: string[];
  error?: string;
}

interface Props {
  admission: Admission;
  /** From the address, if it has one. */
  code: string;
  knock: (code: string, name?: string) => void;
}

const CODE_LENGTH = 6;

export function Join({ admission, code: linked, knock }: Props) {
  const [typed, setTyped] = useState("");
  const [name, setName] = useState("");
  const asksCode = !linked || !!typed || (!!admission.error && !admission.admitted);
  const code = typed || linked;
  const sought = name.trim().toLowerCase();
  const names = (admission.names ?? []).filter((listed) => listed.toLowerCase().includes(sought));
  return (
    <form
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
      <p role="alert" class={admission.error && "qw-notice qw-bad"}>
        {admission.error}
      </p>
      {names.length > 0 && (
        <div class="qw-names" role="group" aria-label="The class list">
          {names.map((listed) => (
            <button type="button" class="qw-item" key={listed} onClick={() => setName(listed)}>
              {listed}
            </button>
          ))}
        </div>
      )}
    </form>
  );
}
