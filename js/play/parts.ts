/** Gathering the runtime: from the end of this file, or from the site that it was published on. */

import type { PageData, Start } from "./messages";

const UNSERVED =
  "These boards can be played only from a web server. To try them here, run " +
  "“python -m http.server” in this folder, and open the address that it shows.";
const UNREACHED = "The game could not be fetched. Check the connection, and click the board again.";
const CUT_SHORT = "This file is cut short, so Python can't start. Download it again.";

async function embedded(name: string, size: number): Promise<string> {
  if (document.readyState === "loading")
    await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const text = document.getElementById(`qw-part-${name}`)?.textContent?.replace(/\s/g, "") ?? "";
  if (text.length !== Math.ceil((size * 5) / 4)) throw new Error(CUT_SHORT);
  return text;
}

async function fetched(address: string, size: number, count: (bytes: number) => void) {
  if (location.protocol === "file:") throw new Error(UNSERVED);
  try {
    const reader = (await fetch(address)).body?.getReader();
    const bytes = new Uint8Array(size);
    let filled = 0;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      bytes.set(chunk.value, filled);
      filled += chunk.value.length;
      count(chunk.value.length);
    }
    if (filled === size) return bytes;
  } catch {
    // It is told in the same words as a wrong size, which is some server's page of excuses.
  }
  throw new Error(UNREACHED);
}

/** `progress` is told the share that has been fetched. */
export async function gather(
  parts: PageData["parts"],
  progress: (share: number) => void,
): Promise<Start["parts"]> {
  const total = Object.values(parts).reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const count = (bytes: number) => {
    done += bytes;
    progress(done / total);
  };
  const pairs = Object.entries(parts).map(async ([name, { address, size }]) => [
    name,
    await (address ? fetched(address, size, count) : embedded(name, size)),
  ]);
  return Object.fromEntries(await Promise.all(pairs));
}
