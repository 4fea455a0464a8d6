// Runs bytecode.py in Pyodide, with the working folder as /here. The argument is Pyodide's folder.
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";

const home = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
// The columns of each step are a sixth of the bytecode, and serve only tracebacks.
const python = await loadPyodide({ indexURL: home + sep, env: { PYTHONNODEBUGRANGES: "1" } });
python.FS.mkdir("/here");
python.FS.mount(python.FS.filesystems.NODEFS, { root: process.cwd() }, "/here");
python.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
python.runPython('compile_used("/here")');
