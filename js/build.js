// Builds quetwidgets/static, which is committed so that installing needs no Node.
import { cpSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const license = readFileSync("node_modules/preact/LICENSE", "utf8").trim();

const shared = { bundle: true, minify: true, target: ["chrome105", "firefox113", "safari16.4"] };
const output = {
  outdir: "../quetwidgets/static",
  footer: { js: `/*! Includes Preact.\n${license} */` },
};

await build({
  ...shared,
  ...output,
  entryPoints: {
    widget: "widget.ts",
    page: "offline/page.ts",
    board: "board.css",
    pupil: "room/pupil.tsx",
    "wall-page": "room/wall-page.ts",
    "wall-widget": "room/wall-widget.ts",
    room: "room/room.css",
    task: "tasks/page.ts",
  },
  format: "esm",
});

const worker = await build({
  ...shared,
  entryPoints: ["play/worker.ts"],
  format: "esm",
  write: false,
});

const define = { WORKER: JSON.stringify(worker.outputFiles[0].text) };

await build({
  ...shared,
  ...output,
  entryPoints: { invent: "tasks/class-page.ts" },
  format: "esm",
  define,
});

// Not a module, which a published page that is opened as a file could not load to say what to do.
await build({
  ...shared,
  ...output,
  entryPoints: [
    { in: "play/main.ts", out: "play" },
    { in: "play/play.css", out: "play" },
    { in: "play/article.css", out: "article" },
  ],
  format: "iife",
  define,
});

const mathjax = "node_modules/mathjax-full";
await build({
  ...shared,
  outdir: output.outdir,
  entryPoints: ["play/math.ts"],
  format: "iife",
  footer: { js: `/*! Includes MathJax.\n${readFileSync(`${mathjax}/LICENSE`, "utf8").trim()} */` },
});
cpSync(`${mathjax}/es5/output/chtml/fonts/woff-v2`, `${output.outdir}/fonts`, { recursive: true });
