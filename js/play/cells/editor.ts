/** A cell's code as a text box. The box itself is unseen, and lies over a colored copy. */

const KEYWORDS =
  "and as assert break class continue def del elif else except False finally for from global if " +
  "import in is lambda None nonlocal not or pass raise return True try while with yield";
/** In the order of `ROLES`, which are the classes that Pygments gives the author's code. */
const TOKEN = new RegExp(
  String.raw`(#.*)|("""[^]*?"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|\b(\d[\d_.]*)|\b(${KEYWORDS.replace(/ /g, "|")})\b`,
  "g",
);
const ROLES = ["c1", "s2", "mi", "k"];
const INDENT = "    ";

export function color(code: HTMLElement, text: string): void {
  const parts: (string | Node)[] = [];
  let done = 0;
  for (const found of text.matchAll(TOKEN)) {
    const span = document.createElement("span");
    span.className = ROLES[found.slice(1).findIndex(Boolean)] ?? "";
    span.textContent = found[0];
    parts.push(text.slice(done, found.index), span);
    done = found.index + found[0].length;
  }
  code.replaceChildren(...parts, `${text.slice(done)}\n`);
}

/** Write as typing does, so that the browser's own undo goes on working. */
function insert(box: HTMLTextAreaElement, text: string, from = box.selectionStart): void {
  box.selectionStart = from;
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = ({ value, selectionStart }: HTMLTextAreaElement) =>
  value.slice(0, selectionStart).lastIndexOf("\n") + 1;

function shift(box: HTMLTextAreaElement, outwards: boolean): void {
  const from = lineStart(box);
  const lines = box.value.slice(from, box.selectionEnd);
  const isRange = box.selectionStart < box.selectionEnd;
  const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
  if (moved !== lines) insert(box, moved, from);
  if (isRange) box.selectionStart = from;
}

interface Deeds {
  changed(text: string): void;
  run(): void;
  leave(): void;
}

export function editor(text: string, deeds: Deeds): HTMLTextAreaElement {
  const box = document.createElement("textarea");
  Object.assign(box, {
    value: text,
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  box.setAttribute("autocorrect", "off");
  box.setAttribute("aria-label", "Code. Shift+Enter runs it, and Escape leaves it.");
  box.addEventListener("input", () => deeds.changed(box.value));
  // A phone's keyboard sends no key, so a new line is known by what it is about to write.
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const line = box.value.slice(lineStart(box), box.selectionStart);
    const indent = `${/^ */.exec(line)}${/[:([{] *$/.test(line) ? INDENT : ""}`;
    if (!indent) return;
    event.preventDefault();
    insert(box, `\n${indent}`);
  });
  box.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) deeds.run();
    else if (key === "Tab") shift(box, shiftKey);
    else if (key === "Escape") deeds.leave();
    else return;
    event.preventDefault();
  });
  return box;
}
