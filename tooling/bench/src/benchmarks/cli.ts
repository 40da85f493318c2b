// Commands through the background process, against `node -e 0`: --corpus DIR [--rounds N] [--base DOWSE_JS].
// The first call is compared with that of the build that --base names, or else with this one's with the process off.
import { realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import { Daemons, DOWSE_BIN } from "@dowse/testkit";
import { median, required, scratchFolder, type Timed, timedProcess } from "../measure.ts";
import { someFunctions } from "../sample.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    rounds: { type: "string", default: "15" },
    base: { type: "string" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const OFF = { DOWSE_DAEMON: "off" };

function dowse(args: string[], env: Record<string, string>, script = DOWSE_BIN): Timed<Buffer> {
  return timedProcess(process.execPath, [script, ...args], corpus, env);
}

function line(label: string, ours: number[], peer: number[]): void {
  const [oursMs, peerMs] = [median(ours), median(peer)];
  console.log(
    `${label}: ${(oursMs / peerMs).toFixed(2)}x (${oursMs.toFixed(0)} ms against ${peerMs.toFixed(0)} ms)`,
  );
}

const functions = someFunctions(corpus, Number(values.rounds));
const COMMANDS: Record<string, (one: (typeof functions)[number]) => string[]> = {
  search: ({ name }) => ["search", "-F", name],
  read: ({ id }) => ["read", id],
  outline: ({ path }) => ["outline", path],
  symbols: ({ name }) => ["symbols", name],
};

const first: [number[], number[]] = [[], []];
for (const { name } of functions.slice(0, 7)) {
  const daemons = new Daemons();
  first[1].push(dowse(["search", "-F", name], { ...OFF, DOWSE_CACHE_DIR: scratchFolder() }, values.base).ms);
  first[0].push(dowse(["search", "-F", name], daemons.env).ms);
  await daemons.of(corpus);
  await daemons.stop();
}
line("The first call, with an empty cache", ...first);

// Every call asks about another function, and nothing is run to build an index.
const daemons = new Daemons();
const { value: listing } = dowse(["files", "--all"], daemons.env);
console.log(`Later calls on ${listing.toString().trim().split("\n").length} files, in times \`node -e 0\`:`);
await daemons.of(corpus);
const answers = new Map<string[], string>();
for (const [label, argsOf] of Object.entries(COMMANDS)) {
  const [ours, bare]: [number[], number[]] = [[], []];
  for (const args of functions.map(argsOf)) {
    bare.push(timedProcess(process.execPath, ["-e", "0"], corpus).ms);
    const { value, ms } = dowse(args, daemons.env);
    ours.push(ms);
    answers.set(args, value.toString());
  }
  line(`  ${label}`, ours, bare);
}
await daemons.stop();

const withoutIds = (text: string): string => text.replace(/--search-id \w+/, "");
for (const [args, answer] of answers) {
  if (withoutIds(answer) === withoutIds(dowse(args, { ...daemons.env, ...OFF }).value.toString())) continue;
  console.log(`MISMATCH with the background process off: ${args.join(" ")}`);
  process.exitCode = 1;
}
