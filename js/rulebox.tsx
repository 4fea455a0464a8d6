/** Where a rule is typed or searched for. Python reads the text, and answers with a list. */

import { useState } from "preact/hooks";
import type { Search, Send } from "./protocol";

export function RuleBox({ search, send }: { search: Search; send: Send }) {
  const [text, setText] = useState(search.text);
  const [before, at, after] = search.problem?.parts ?? [];
  return (
    <>
      <input
        data-box
        type="search"
        maxLength={500}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        value={text}
        placeholder={search.hint}
        aria-label={search.hint}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          send({ do: "search", text: value });
        }}
        onKeyDown={(event) => {
          if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
          event.preventDefault();
          // Shift may still be down for a digit, and Shift+Enter would run the cell.
          event.stopPropagation();
          const text = event.currentTarget.value; // Keys can outrun painting.
          // Until Python has seen all of the text, the list is that of an earlier one.
          if (event.key === "Enter" && text.trim() && (search.readable || search.text !== text)) {
            event.currentTarget.select(); // If it is refused, a second try takes its place.
            send({ do: "pick", text, slot: search.slot });
          } else {
            event.currentTarget.parentElement?.querySelector("button")?.focus();
          }
        }}
      />
      <div class="qw-problem" aria-live="polite">
        {search.problem?.parts && (
          <p class="qw-code" aria-hidden="true">
            {before}
            <mark>{at || " "}</mark>
            {after}
          </p>
        )}
        {search.problem && <p>{search.problem.text}</p>}
      </div>
    </>
  );
}
