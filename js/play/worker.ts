/** The worker: it starts Pyodide from the parts that it is given, and hands requests to Python. */

import type { Signal, Start } from "./messages";

const DIGITS =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;,=>?@^_`{|}~";
/** Past this a rule gets a MemoryError. With no bound, a phone would close the tab. */
const MOST_BYTES = 2 ** 29;
const PAGE_BYTES = 2 ** 16;
const SIGINT = 2;
/** A rule may catch the signal, so it comes again. */
const REPEAT_MS = 50;
// Nothing is fetched from here: Pyodide only needs a name to ask for its files by.
const HOME = "https://parts.invalid/";
const BOARDS = "quetwidgets.web.play.worker";

interface Python {
  setInterruptBuffer(buffer?: object): void;
  pyimport(name: string): { start(page: object, settings: string): PageHost };
}

interface PageHost {
  handle(request: string): void;
  advance(): boolean;
}

const signal = (message: Signal) => postMessage(message);

function bytesOf(part: Start["parts"][string] = ""): Uint8Array<ArrayBuffer> {
  if (typeof part !== "string") return part;
  const values = new Uint8Array(128);
  for (let digit = 0; digit < 85; digit++) values[DIGITS.charCodeAt(digit)] = digit;
  const words = new DataView(new ArrayBuffer(Math.ceil(part.length / 5) * 4));
  for (let at = 0; at < part.length; at += 5) {
    let word = 0;
    // A last group that is short is filled with the highest digit.
    for (let i = at; i < at + 5; i++) word = word * 85 + (values[part.charCodeAt(i) || 126] ?? 0);
    words.setUint32((at / 5) * 4, word);
  }
  return new Uint8Array(words.buffer, 0, Math.floor((part.length * 4) / 5));
}

function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages: number) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_BYTES) throw new RangeError("Too large");
    return grow.call(this, pages);
  };
}

async function start({ parts, own = {}, host = BOARDS, runaways }: Start): Promise<PageHost> {
  const unzipped = (name: string, type: string) =>
    new Response(
      new Blob([bytesOf(parts[name])]).stream().pipeThrough(new DecompressionStream("gzip")),
      { headers: { "Content-Type": type } },
    );
  const imported = async (name: string) =>
    import(`data:text/javascript,${encodeURIComponent(await unzipped(name, "").text())}`);
  const files: Record<string, Response> = {
    "pyodide.asm.wasm": unzipped("wasm", "application/wasm"),
    "python_stdlib.zip": unzipped("engine", "application/zip"),
  };
  globalThis.fetch = async (address) =>
    files[String(address).slice(HOME.length)] ?? Response.error();
  // Pyodide only warns of these failures, and then waits for ever.
  console.warn = console.error = (...words) => {
    const error = words.find((word) => word instanceof Error);
    if (error) signal({ crash: String(error) });
  };
  limitMemory();
  const [loader, glue] = await Promise.all([imported("loader"), imported("glue")]);
  const python: Python = await loader.loadPyodide({
    indexURL: HOME,
    packageBaseUrl: HOME,
    lockFileContents: await unzipped("lock", "").text(),
    createPyodideModule: glue.default,
    stdout() {},
    stderr() {},
  });

  // Pyodide reads this as it runs. Sharing memory with the page would need headers from a server.
  let deadline = Infinity;
  const clock = {
    get 0() {
      const now = performance.now();
      if (now < deadline) return 0;
      deadline = now + REPEAT_MS;
      return SIGINT;
    },
    set 0(_) {},
  };
  const page = {
    part: (name: string) => bytesOf(parts[name]),
    post: (reply: string) => signal({ reply }),
    arm(asking: string, seconds: number) {
      signal({ asking, seconds });
      deadline = performance.now() + 1000 * seconds;
      python.setInterruptBuffer(clock);
    },
    disarm() {
      python.setInterruptBuffer();
      signal({ asking: null });
    },
  };
  const settings = JSON.stringify({ parts: Object.keys(parts), own, runaways });
  return python.pyimport(host).start(page, settings);
}

let ready: Promise<PageHost> | undefined;
let isDriving = false;

function run(action: (host: PageHost) => void): void {
  ready?.then(action).catch((error) => signal({ crash: String(error) }));
}

/** Long work goes in slices, so that requests get in between. */
function drive(): void {
  if (isDriving) return;
  isDriving = true;
  setTimeout(() =>
    run((host) => {
      isDriving = false;
      if (host.advance()) drive();
    }),
  );
}

self.onmessage = ({ data }: MessageEvent<Start | string>) => {
  if (typeof data !== "string") {
    ready = start(data);
    return;
  }
  run((host) => host.handle(data));
  drive();
};
