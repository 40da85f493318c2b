// Structural rewrites against `ast-grep run -U`, each on a copy: --typescript DIR --python DIR --go DIR [--verbose].

import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { addTo } from "@dowse/base";
import { astGrepProgram } from "@dowse/testkit";
import { scratchFolder, timedDowse, timedProcess } from "../measure.ts";

const { values } = parseArgs({
  options: {
    typescript: { type: "string" },
    python: { type: "string" },
    go: { type: "string" },
    verbose: { type: "boolean" },
  },
});

const EXTENSIONS = { typescript: ".ts", python: ".py", go: ".go" };
const REWRITES: [keyof typeof EXTENSIONS, pattern: string, replacement: string][] = [
  ["typescript", "Option.some($A)", "Option.of($A)"],
  ["typescript", "$A === undefined", "isUndefined($A)"],
  ["typescript", "core.flatMap($A, $B)", "core.chain($B, $A)"],
  ["typescript", "new Error($$$ARGS)", "makeError(scope, $$$ARGS)"],
  ["python", "isinstance($A, $B)", "is_a($B, $A)"],
  ["python", "super().__init__($$$ARGS)", "Base.__init__(self, $$$ARGS)"],
  ["python", "raise ValueError($A)", "raise BadValue(\n    $A\n)"],
  ["go", "$A != nil", "!isNil($A)"],
  ["go", "return nil, $E", "return nil, wrap($E)"],
  ["go", "defer $F($$$ARGS)", "defer guard($F)($$$ARGS)"],
];

/** Which documented difference accounts for two outputs that are not equal. */
function explain(ours: string, theirs: string, hasParseErrors: () => boolean): string {
  const [own = "", other = ""] = [ours, theirs].map((text) =>
    text.replace(/\s+/g, "").replace(/,(?=[)\]}])/g, ""),
  );
  if (own === other) return "line breaks and last commas";
  let at = 0;
  const keepsMore = [...other].every((character) => {
    at = own.indexOf(character, at) + 1;
    return at > 0;
  });
  if (keepsMore) return "added brackets, or kept what ast-grep deleted";
  // A parser recovers from errors differently on UTF-16, which the addon gives it, than on UTF-8.
  return hasParseErrors() ? "parse errors" : "MISMATCH";
}

const scratch = scratchFolder();

function copyOf(corpus: string, extension: string): string {
  const folder = mkdtempSync(join(scratch, "copy-"));
  cpSync(corpus, folder, {
    recursive: true,
    filter: (path) => path === corpus || !/\.\w+$/.test(path) || path.endsWith(extension),
  });
  return folder;
}

for (const [language, pattern, replacement] of REWRITES) {
  const corpus = values[language];
  if (corpus === undefined) continue;
  const extension = EXTENSIONS[language];
  const [ours, theirs] = [copyOf(corpus, extension), copyOf(corpus, extension)];
  const astGrep = (cwd: string, ...args: string[]) =>
    timedProcess(astGrepProgram(), ["run", "-l", language, ...args], cwd);
  const peer = astGrep(theirs, "-U", "-p", pattern, "-r", replacement);
  const flags = ["--language", language, "--write", "--json", "--max-replacements", "1000000"];
  const own = timedDowse(["replace", pattern, replacement, ...flags], ours, { DOWSE_DATA_DIR: scratch });
  const { total, fileCount } = JSON.parse(own.value.toString());

  const differences = new Map<string, string[]>();
  for (const path of readdirSync(ours, { recursive: true }) as string[]) {
    if (!path.endsWith(extension)) continue;
    const [a = "", b = ""] = [ours, theirs].map((folder) => readFileSync(join(folder, path), "utf8"));
    if (a === b) continue;
    const name = explain(a, b, () => astGrep(corpus, "--kind=ERROR", path).value.length > 0);
    addTo(differences, name, path);
    if (values.verbose)
      console.log(timedProcess("diff", [join(theirs, path), join(ours, path)], ours).value.toString());
  }
  const outcome = Array.from(differences, ([name, paths]) => `${name} in ${paths.length} (${paths[0]})`).join(
    ", ",
  );
  const times = `${own.ms.toFixed(0)} ms against ${peer.ms.toFixed(0)} ms`;
  console.log(`${pattern}: ${total} in ${fileCount} files, ${outcome || "identical"}; ${times}`);
  if (differences.has("MISMATCH") || total === 0) process.exitCode = 1;
  for (const folder of [ours, theirs]) rmSync(folder, { recursive: true });
}
