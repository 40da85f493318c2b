// How many possible callers a language server settles: --corpus DIR --symbol NAME [--most 50] [--verbose].
// The server must be on PATH, and the project's dependencies installed.
import { realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import { required, scratchFolder, timedDowse } from "../measure.ts";

interface Callers {
  references: { path: string; line: number; column: number; text: string; confidence: string }[];
  resolved: number;
  namesakes: number;
}

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    symbol: { type: "string" },
    most: { type: "string", default: "50" },
    verbose: { type: "boolean" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const args = ["callers", required(values.symbol, "--symbol"), "--all", "--json"];
const cache = scratchFolder();

function measure(servers: "on" | "off"): Callers & { ms: number } {
  const env = { DOWSE_CACHE_DIR: cache, DOWSE_LANGUAGE_SERVERS: servers };
  const { value, ms } = timedDowse(args, corpus, env);
  return { ...(JSON.parse(value.toString()) as Callers), ms };
}

const possibleIn = ({ references, resolved }: Callers): number => references.length - resolved;

// The first run fills the cache of parsed files.
measure("off");
const [bySyntax, withServer] = [measure("off"), measure("on")];
for (const [label, one] of Object.entries({ "syntax alone": bySyntax, "with a server": withServer }))
  console.log(
    `${label}: ${one.resolved} resolved, ${possibleIn(one)} possible, ${one.namesakes} namesakes, in ${(one.ms / bySyntax.ms).toFixed(1)} times the time`,
  );
if (values.verbose)
  for (const { confidence, path, line, text } of withServer.references)
    console.log(`${confidence}\t${path}:${line}\t${text.trim()}`);
if (possibleIn(withServer) >= Number(values.most)) process.exitCode = 1;
