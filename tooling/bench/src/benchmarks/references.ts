// Callers against a tool that knows types: --corpus DIR --oracle typescript|jedi|gopls|rustc|javac|clangd
// [--within FOLDER] [--program PATH] [--samples 200] [--seed TEXT] [--truth FILE] [--seconds N] [--cache DIR] [--servers]
// [--verbose]. With --servers, dowse uses the language servers on PATH. Sampling stops after N seconds.
// FILE keeps the oracle's answers between runs.

import { cpSync, existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createDowse } from "@dowse/library";
import { enableServers } from "../language-servers.ts";
import { median, percent, required, scratchFolder, timed } from "../measure.ts";
import { type Callers, type Definition, isInFolder, type Oracle, type Place } from "../oracles/oracle.ts";
import { shuffled } from "../sample.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    oracle: { type: "string", default: "typescript" },
    within: { type: "string", default: "" },
    program: { type: "string" },
    samples: { type: "string", default: "200" },
    seconds: { type: "string", default: "Infinity" },
    seed: { type: "string", default: "" },
    truth: { type: "string" },
    cache: { type: "string" },
    servers: { type: "boolean" },
    verbose: { type: "boolean" },
  },
});
const corpus = realpathSync(required(values.corpus, "--corpus"));
const key = ({ path, line, column }: Place): string => `${path}:${line}:${column}`;

interface Case extends Callers {
  definition: Definition;
}

interface Page {
  references: (Place & { confidence: string; doubt?: string; via?: string; decidedBy?: string })[];
  searchId?: string;
  nextOffset?: number;
  complete?: boolean;
}

async function openOracle(): Promise<Oracle> {
  const { oracle, within, program } = values;
  if (oracle === "jedi") return (await import("../oracles/jedi.ts")).jediOracle(corpus, within, program);
  if (oracle === "gopls") return (await import("../oracles/gopls.ts")).goplsOracle(corpus, within, program);
  if (oracle === "rustc") return (await import("../oracles/rustc.ts")).rustcOracle(corpus);
  if (oracle === "javac") return (await import("../oracles/javac.ts")).javacOracle(corpus);
  if (oracle === "clangd") return (await import("../oracles/clangd.ts")).clangdOracle(corpus, program);
  return (await import("../oracles/typescript.ts")).typescriptOracle(corpus, within);
}

/** Definitions in an order fixed by the seed, until enough have at least one call. */
async function sample(): Promise<Case[]> {
  if (values.truth && existsSync(values.truth)) return JSON.parse(readFileSync(values.truth, "utf8"));
  const oracle = await openOracle();
  const cases: Case[] = [];
  for (const definition of shuffled(oracle.definitions, values.seed, key)) {
    if (cases.length === Number(values.samples) || performance.now() > Number(values.seconds) * 1000) break;
    const answer = await oracle.callers(definition);
    if (answer.calls.length === 0) continue;
    cases.push({ definition, ...answer });
    if (values.truth) writeFileSync(values.truth, JSON.stringify(cases));
  }
  oracle.close?.();
  return cases;
}

const cases = await sample();
const root = values.servers ? realpathSync(scratchFolder()) : corpus;
if (values.servers) cpSync(corpus, root, { recursive: true });
const env = { DOWSE_CACHE_DIR: values.cache ?? scratchFolder(), ...(values.servers && enableServers(root)) };
// The library sets no deadline, so a busy machine changes no answer.
const dowse = createDowse({ root, env: { ...process.env, ...env } });

const ask = (input: Record<string, unknown>): Promise<Page> => dowse.findReferences(input) as Promise<Page>;

async function callersOf(definition: Definition): Promise<Page["references"]> {
  const asked = { symbol: key(definition), relation: "callers", limit: 1000 };
  let page = await ask(asked);
  if (!page.complete) {
    console.error(`The answer for ${asked.symbol} failed or is incomplete, which lowers the recall.`);
    process.exitCode = 1;
  }
  const all = page.references ?? [];
  while (page.nextOffset) {
    page = await ask({ searchId: page.searchId, offset: page.nextOffset });
    all.push(...page.references);
  }
  return all;
}

/** The oracle sees no file outside its folder, nor one that a Go build leaves out, so a call in one is neither right nor wrong. */
function isUnseen(place: Place): boolean {
  const { path } = place;
  if (!isInFolder(place, values.within)) return true;
  if (values.oracle !== "gopls") return false;
  const otherPlatform =
    /_(aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|plan9|solaris|wasip1|wasm|windows|zos|386|arm\w*|loong64|mips\w*|ppc\w+|riscv64|s390x)(_\w+)?\.go$/;
  return (
    otherPlatform.test(path) ||
    /(^|\/)(_|testdata\/|cmd\/)/.test(path) ||
    /^\/\/go:build /m.test(readFileSync(`${corpus}/${path}`, "utf8"))
  );
}

const totals = {
  calls: 0,
  own: 0,
  ownRight: 0,
  right: 0,
  wrong: 0,
  rightlyPossible: 0,
  possible: 0,
  unjudged: 0,
  direct: 0,
  directRight: 0,
  byServer: 0,
};
const times: number[] = [];
let sumOfRecalls = 0;

for (const { definition, calls, ofRelatives = [], undecided = [] } of cases) {
  const { value: found, ms } = await timed(() => callersOf(definition));
  times.push(ms);
  const truth = new Set(calls.map(key));
  const unknown = new Set(undecided.map(key));
  const note = (what: string, place: string): void => {
    if (values.verbose) console.log(`${what}\t${definition.name} ${key(definition)}\t${place}`);
  };
  const relatives = new Set(ofRelatives.map(key));
  totals.own += truth.size - relatives.size;
  totals.calls += truth.size;
  const resolved = found.filter((one) => one.confidence === "resolved" && truth.has(key(one)));
  sumOfRecalls += resolved.length / truth.size;
  for (const one of found) {
    const isCall = truth.delete(key(one));
    if (one.decidedBy) totals.byServer++;
    const isJudged = isCall || !(unknown.has(key(one)) || isUnseen(one));
    if (one.confidence === "resolved" && !one.via && isJudged) {
      totals.direct++;
      totals.directRight += Number(isCall && !relatives.has(key(one)));
    }
    if (one.confidence === "possible") {
      totals.possible++;
      totals.rightlyPossible += Number(isCall);
      if (isCall) note(`only possible (${one.doubt})`, key(one));
    } else if (isCall) {
      totals.right++;
      totals.ownRight += Number(!relatives.has(key(one)));
    } else if (!isJudged) totals.unjudged++;
    else {
      totals.wrong++;
      note(one.via ? `wrong (${one.via})` : "wrong", key(one));
    }
  }

  for (const place of truth) note("missed", place);
}
await dowse.close();

const { calls, own, ownRight, right, wrong, rightlyPossible, possible, unjudged, direct, directRight } =
  totals;
console.log(`${cases.length} symbols with ${calls} calls; median ${median(times).toFixed(0)} ms a query`);
const ofOwn = own < calls ? ` (${percent(ownRight, own)} of the ${own} that name the symbol itself)` : "";
console.log(
  `resolved: precision ${percent(right, right + wrong)}, recall ${percent(right, calls)}${ofOwn}; ${unjudged} more that the oracle cannot judge`,
);
if (values.servers) console.log(`resolved by a language server: ${totals.byServer}`);
console.log(`resolved: recall ${percent(sumOfRecalls, cases.length)} as a mean over symbols`);
console.log(`resolved with no via: ${percent(directRight, direct)} of ${direct} name the symbol itself`);
console.log(
  `with possible: recall ${percent(right + rightlyPossible, calls)}; ${rightlyPossible} of ${possible} possible were calls`,
);
