// One structural rewrite of many files, then its undo: --corpus DIR (of TypeScript) [--files 5000]. Linux only.
// The tree is made of copies of the corpus's files, each with one call added.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DOWSE_BIN, footprintOf, writeFiles } from "@dowse/testkit";
import { required, scratchFolder, timed } from "../measure.ts";

const LIMIT_MB = 500;

const { values } = parseArgs({
  options: { corpus: { type: "string" }, files: { type: "string", default: "5000" } },
});
const corpus = required(values.corpus, "--corpus");
const samples = (readdirSync(corpus, { recursive: true }) as string[])
  .filter((path) => path.endsWith(".ts"))
  .sort()
  .map((path) => `${readFileSync(join(corpus, path), "utf8")}\noldCall(1, 2);\n`);
const root = scratchFolder();
const files = Array.from({ length: Number(values.files) }, (_, index) => ({
  path: `${index % 100}/${index}.ts`,
  text: samples[index % samples.length] as string,
}));
for (const { path, text } of files) writeFiles(root, { [path]: text });
const env = { ...process.env, DOWSE_DATA_DIR: scratchFolder() };

/** Of a process and all below it. */
function residentMegabytes(pid: number): number {
  try {
    const own = footprintOf(pid).megabytes;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + residentMegabytes(Number(child)), own);
  } catch {
    // It ended while it was being measured.
    return 0;
  }
}

/** Progress is drawn only on a terminal, which `script` provides. */
async function measure(args: string, expected: (text: string) => string): Promise<void> {
  const child = spawn("script", ["-qec", `exec '${process.execPath}' '${DOWSE_BIN}' ${args}`, "/dev/null"], {
    cwd: root,
    env,
  });
  let [peak, screen] = [0, ""];
  const sampler = setInterval(() => {
    peak = Math.max(peak, residentMegabytes(child.pid as number));
  }, 20);
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  const { ms } = await timed(() => once(child, "close"));
  clearInterval(sampler);
  const updates = Array.from(screen.matchAll(/\r([A-Z][a-z ]+) [█░]/g), ([, phase]) => phase);
  const wrong = files.filter(
    ({ path, text }) => readFileSync(join(root, path), "utf8") !== expected(text),
  ).length;
  console.log(
    `${args}: ${(ms / 1000).toFixed(1)} s, peak ${peak.toFixed(0)} MB with parsers, ${wrong} files wrong, ${updates.length} progress updates (${[...new Set(updates)].join(", ")})`,
  );
  if (wrong > 0 || peak > LIMIT_MB) process.exitCode = 1;
}

console.log(
  `${files.length} files, ${(files.reduce((sum, { text }) => sum + text.length, 0) / 2 ** 20).toFixed(0)} MB`,
);
await measure(
  `replace 'oldCall($A, $B)' 'newCall($B, $A)' --write --max-replacements ${files.length}`,
  (text) => text.replace("oldCall(1, 2)", "newCall(2, 1)"),
);
await measure("undo", (text) => text);
