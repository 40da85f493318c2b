// Seeded renames with default options, each on a copy of a package and judged by its language's compiler.
// --typescript DIR --python DIR --go DIR --rust DIR --java DIR --c DIR --cpp DIR, each optional and repeatable;
// [--samples 20] [--seed TEXT] [--servers] [--verbose]. `tsc`, `ty`, `go`, `cargo`, `javac`, `gcc` and `g++` come from the
// PATH. With --servers, so do the language servers.

import { spawnSync } from "node:child_process";
import { cpSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { createDowse } from "@dowse/library";
import { runCli } from "@dowse/testkit";
import { enableServers, includeFlags } from "../language-servers.ts";
import { scratchFolder } from "../measure.ts";
import { filesUnder } from "../oracles/oracle.ts";
import { shuffled } from "../sample.ts";
import type { ListedSymbol } from "../server.ts";

const MAX_BROKEN_SHARE = 0.01;

interface Toolchain {
  sources: RegExp;
  /** The command that checks the package at `root`. It may write to `out`. */
  check(root: string, out: string): string[];
  /** The lines of its output that are errors. */
  error: RegExp;
}

/** It links too, since a definition that was renamed apart from its prototype still compiles. */
function linking(compiler: string, units: RegExp): Toolchain["check"] {
  return (root, out) => [
    ...[compiler, "-shared", "-fPIC", "-Wl,--no-undefined", "-o", join(out, "all.so")],
    ...includeFlags(root),
    ...filesUnder(root, "", units),
    "-lm",
  ];
}

const TOOLCHAINS: Record<string, Toolchain> = {
  typescript: {
    sources: /\.tsx?$/,
    check: () => ["tsc", "--noEmit", "--pretty", "false"],
    error: /error TS/,
  },
  python: {
    sources: /\.py$/,
    check: () => ["ty", "check", "--output-format", "concise"],
    error: /: error\[/,
  },
  // Unlike `go build`, it also type-checks the tests.
  go: { sources: /\.go$/, check: () => ["go", "vet", "-atomic", "./..."], error: /\.go:\d+/ },
  rust: {
    sources: /\.rs$/,
    check: (_, out) => [
      "cargo",
      "check",
      "-q",
      "--all-targets",
      "--message-format=short",
      "--target-dir",
      out,
    ],
    error: /\berror\b/,
  },
  java: {
    sources: /\.java$/,
    check: (root, out) => [
      "javac",
      "-J-XX:TieredStopAtLevel=1",
      "-proc:none",
      "-d",
      out,
      ...filesUnder(root, "", /\.java$/),
    ],
    error: /: error:/,
  },
  c: { sources: /\.[ch]$/, check: linking("gcc", /\.c$/), error: /error:|undefined reference/ },
  cpp: {
    sources: /\.(cc|cpp|h|hpp)$/,
    check: linking("g++", /\.(cc|cpp)$/),
    error: /error:|undefined reference/,
  },
};

const { values } = parseArgs({
  options: {
    ...Object.fromEntries(
      Object.keys(TOOLCHAINS).map((id) => [id, { type: "string", multiple: true }] as const),
    ),
    samples: { type: "string", default: "20" },
    seed: { type: "string", default: "" },
    servers: { type: "boolean", default: false },
    verbose: { type: "boolean", default: false },
  },
});

/** One symbol of each kind, and then any. */
function sample(symbols: ListedSymbol[]): ListedSymbol[] {
  // Nobody asks to rename an operator, a constructor, an `impl` block or an anonymous class.
  const named = symbols.filter(
    ({ name, kind }) => /^[A-Za-z_]\w*$/.test(name) && !["constructor", "impl", "object"].includes(kind),
  );
  const ordered = shuffled(named, values.seed, ({ id }) => id);
  const oneOfEach = new Map(ordered.map((symbol) => [symbol.kind, symbol])).values();
  return [...new Set([...oneOfEach, ...ordered])].slice(0, Number(values.samples));
}

function errorsOf(toolchain: Toolchain, root: string, out: string): string[] {
  const [program = "", ...args] = toolchain.check(root, out);
  const { stdout, stderr, error } = spawnSync(program, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error) throw error;
  return `${stdout}\n${stderr}`.split("\n").filter((line) => toolchain.error.test(line));
}

/** A rename moves columns and changes messages, but no line. */
function placeOf(error: string): string {
  return /^.*?[:(]\d+/.exec(error)?.[0] ?? error;
}

type Outcome = "compiles" | "breaks" | "undecided" | "refused";

async function measure(corpus: string, toolchain: Toolchain): Promise<Outcome[]> {
  const [root, out] = [realpathSync(scratchFolder()), scratchFolder()];
  cpSync(corpus, root, { recursive: true });
  const env = {
    DOWSE_CACHE_DIR: scratchFolder(),
    DOWSE_DATA_DIR: scratchFolder(),
    ...(values.servers && enableServers(root)),
  };
  const listed = runCli(["symbols", "", "--all", "--json"], { cwd: root, env });
  const { symbols } = JSON.parse(listed.stdout) as { symbols: ListedSymbol[] };
  const known = new Set(errorsOf(toolchain, root, out).map(placeOf));
  if (known.size > 0) console.log(`${basename(corpus)} has errors on ${known.size} lines before any rename`);

  // The library sets no deadline, so a busy machine changes no outcome.
  const dowse = createDowse({ root, env: { ...process.env, ...env } });
  const outcomes: Outcome[] = [];
  for (const { id, name, kind } of sample(symbols.filter(({ path }) => toolchain.sources.test(path)))) {
    const replacement = `${name}${name === name.toUpperCase() ? "_RENAMED" : "Renamed"}`;
    // The limit counts edits, and says nothing of whether they are right.
    const input = {
      query: id,
      replacement,
      type: "symbol",
      dryRun: false,
      maxReplacements: 100_000,
    } as const;
    const error = await dowse.replace(input).then(
      () => undefined,
      (thrown: { code: string; message: string }) => thrown,
    );
    const added = error ? [] : errorsOf(toolchain, root, out).filter((one) => !known.has(placeOf(one)));
    const refusal = error?.code === "undecided" ? "undecided" : "refused";
    const outcome = error ? refusal : added.length > 0 ? "breaks" : "compiles";
    outcomes.push(outcome);
    if (outcome === "breaks" || (values.verbose && error)) {
      const detail = (error?.message.split("\n") ?? added).slice(0, 5).join("\n    ");
      console.log(`  ${outcome} ${kind} ${id}: ${detail}`);
    }
    if (!error) await dowse.replace({ undo: true, dryRun: false });
  }
  await dowse.close();
  return outcomes;
}

function tally(label: string, outcomes: Outcome[]): void {
  const count = (outcome: Outcome): number => outcomes.filter((one) => one === outcome).length;
  console.log(
    `${label}: of ${outcomes.length}, ${count("compiles")} compile, ${count("breaks")} break the build, ` +
      `${count("undecided")} wait for undecided uses and ${count("refused")} are refused`,
  );
}

const all: Outcome[] = [];
for (const [language, toolchain] of Object.entries(TOOLCHAINS)) {
  for (const corpus of ((values as Record<string, unknown>)[language] as string[] | undefined) ?? []) {
    const outcomes = await measure(corpus, toolchain);
    tally(`${language} (${basename(corpus)})`, outcomes);
    all.push(...outcomes);
  }
}
tally("In all", all);
if (all.length === 0 || all.filter((outcome) => outcome === "breaks").length > all.length * MAX_BROKEN_SHARE)
  process.exitCode = 1;
