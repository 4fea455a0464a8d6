/** Where a player in practice types the value that they have worked out. */

import { useRef } from "preact/hooks";
import type { Blank, Send } from "./protocol";

export function AnswerBox({ blank, send }: { blank: Blank; send: Send }) {
  const field = useRef<HTMLInputElement>(null);
  const submit = () => {
    field.current?.focus();
    field.current?.select();
    send({ ...blank.intent, value: field.current?.value ?? "" });
  };
  // A phone's number pad has no minus.
  const negate = () => {
    const box = field.current as HTMLInputElement;
    box.value = /^[-−]/.test(box.value) ? box.value.slice(1) : `−${box.value}`;
    box.focus();
  };
  return (
    <div class="qw-blank">
      <input
        ref={field}
        data-box
        inputMode="numeric"
        enterkeyhint="done"
        maxLength={40}
        autocomplete="off"
        aria-label={blank.label}
        onKeyDown={(event) => {
          if (event.isComposing || event.key !== "Enter") return;
          event.preventDefault();
          // Shift may still be down for a digit, and Shift+Enter would run the cell.
          event.stopPropagation();
          submit();
        }}
      />
      <button type="button" class="qw-item" aria-label="Change the sign" onClick={negate}>
        ±
      </button>
      <button type="button" class="qw-item qw-primary" data-key="answer" onClick={submit}>
        Check
      </button>
    </div>
  );
}
