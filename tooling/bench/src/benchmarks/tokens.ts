// The calls and tokens of ten everyday tasks, with dowse and with ripgrep and ranged reads:
// --before DIR --after DIR --extension py --defines '(def|class)' [--subjects N] [--show TASK].
// The folders hold two releases of one package. Tasks are about functions spread evenly over the later one.

import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { sumBy } from "@dowse/base";
import { startServer } from "@dowse/testkit";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { GrepAgent } from "../grep-agent.ts";
import { geometricMean, required, scratchFolder } from "../measure.ts";
import { commitReleases } from "../releases.ts";
import { type ListedSymbol, symbolsOf } from "../server.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: {
    before: text,
    after: text,
    extension: text,
    defines: text,
    show: text,
    subjects: { ...text, default: "12" },
  },
});
const root = commitReleases([required(values.before, "--before"), required(values.after, "--after")]);
const [extension, defines] = [
  required(values.extension, "--extension"),
  required(values.defines, "--defines"),
];
const newAgent = (): GrepAgent => new GrepAgent(root, extension, defines);
const server = await startServer([root], { env: { DOWSE_CACHE_DIR: scratchFolder() } });

type Ask = (tool: string, input: Record<string, unknown>) => Promise<void>;
interface Task {
  name: string;
  /** It is about the whole repository, and so is done once. */
  once?: boolean;
  dowse(ask: Ask, subject: ListedSymbol, others: ListedSymbol[]): Promise<void>;
  grep(agent: GrepAgent, subject: ListedSymbol, others: ListedSymbol[]): void;
}

const callsOf = (name: string): string => `\\b${name}\\(`;
const TASKS: Task[] = [
  {
    name: "Find a definition",
    dowse: (ask, { name }) => ask("find_symbols", { name, exactMatch: true }),
    grep: (agent, { name }) => agent.findDefinitions([name]),
  },
  {
    name: "Read a function",
    dowse: (ask, { name }) => ask("read", { locators: [`#${name}`] }),
    grep(agent, subject) {
      agent.findDefinitions([subject.name]);
      agent.readFunction(subject);
    },
  },
  {
    name: "Read three functions",
    dowse: (ask, subject, others) =>
      ask("read", { locators: [subject, ...others].map(({ name }) => `#${name}`) }),
    grep(agent, subject, others) {
      agent.findDefinitions([subject, ...others].map(({ name }) => name));
      for (const one of [subject, ...others]) agent.readFunction(one);
    },
  },
  {
    name: "Find the functions that call one",
    dowse: (ask, { name }) => ask("find_references", { symbol: name, relation: "callers" }),
    grep: (agent, { name }) => agent.placeInFunctions(agent.grep(callsOf(name))),
  },
  {
    name: "Find a name, and what each use is in",
    dowse: (ask, { name }) => ask("search", { query: name, wordMatch: true, filePattern: `*.${extension}` }),
    grep: (agent, { name }) => agent.placeInFunctions(agent.grep(name, ".", "-w")),
  },
  {
    name: "See every call's arguments",
    dowse: (ask, { name }) =>
      ask("search", {
        type: "ast_rule",
        query: `rule: {any: [pattern: ${name}($$$), pattern: $_.${name}($$$)]}`,
        filePattern: `*.${extension}`,
      }),
    grep: (agent, { name }) => agent.grep(callsOf(name), ".", "-A4"),
  },
  {
    name: "Outline a file",
    dowse: (ask, { path }) => ask("outline", { path }),
    grep: (agent, { path }) => agent.listDefinitions(path, true),
  },
  {
    name: "Get oriented in a folder",
    dowse: (ask, { path }) => ask("outline", { path: dirname(path) }),
    grep: (agent, { path }) => agent.listDefinitions(dirname(path), false),
  },
  {
    name: "Find the commits that changed a function",
    dowse: (ask, { id }) => ask("history", { locator: id }),
    grep(agent, { name, path, line, endLine }) {
      agent.findDefinitions([name]);
      agent.run("git", "log", "--no-patch", `-L${line},${endLine}:${path}`);
    },
  },
  {
    name: "Review a branch",
    once: true,
    dowse: (ask) => ask("diff", { from: "HEAD~", to: "HEAD", filePattern: `*.${extension}` }),
    grep: (agent) => agent.run("git", "diff", "HEAD~", "HEAD", "--", `*.${extension}`),
  },
];

/** Functions of 5 to 80 lines with a name of their own, called in 1 to 30 places, which ripgrep can find as well. */
async function pickSubjects(count: number): Promise<ListedSymbol[]> {
  const all = await symbolsOf(server, {});
  const isFit = ({ name, kind, path, line, endLine }: ListedSymbol): boolean => {
    if (!["function", "method"].includes(kind) || !path.endsWith(`.${extension}`)) return false;
    if (endLine - line < 4 || endLine - line >= 80 || !/^\w+$/.test(name)) return false;
    if (all.filter((other) => other.name === name).length > 1) return false;
    const calls = newAgent().grep(callsOf(name)).length;
    return calls > 1 && calls <= 30 && newAgent().findDefinitions([name]).length === 1;
  };
  return Array.from(
    { length: count },
    (_, at) => all.slice((at * all.length) / count).find(isFit) ?? [],
  ).flat();
}

const subjects = await pickSubjects(Number(values.subjects));
const tokensOf = (exchanges: string[]): number => sumBy(exchanges, (one) => countTokens(one));
const shares: number[] = [];
const totals = { ours: 0, theirs: 0 };
console.log("Task | dowse: calls, tokens | ripgrep: calls, tokens | share");
for (const task of TASKS) {
  const [ours, agent] = [[] as string[], newAgent()];
  const ask: Ask = async (tool, input) => {
    const reply = await server.call(tool, input);
    if (reply.isError) throw new Error(`${task.name}: ${reply.text}`);
    ours.push(`${tool} ${JSON.stringify(input)}\n${reply.text}`);
    const [, searchId, offset] = /(?:searchId=(\w+) )?offset=(\d+)\s*$/.exec(reply.text) ?? [];
    if (offset) await ask(tool, searchId ? { searchId, offset } : { ...input, offset });
  };
  const tried = task.once ? subjects.slice(0, 1) : subjects;
  for (const [at, subject] of tried.entries()) {
    const others = [1, 2].map((step) => subjects[(at + step) % subjects.length] as ListedSymbol);
    await task.dowse(ask, subject, others);
    task.grep(agent, subject, others);
  }
  if (values.show && task.name.includes(values.show)) console.log([...ours, ...agent.exchanges].join("\n\n"));
  const cost = (exchanges: string[]): string =>
    `${(exchanges.length / tried.length).toFixed(1)}, ${(tokensOf(exchanges) / tried.length).toFixed(0)}`;
  shares.push(tokensOf(ours) / tokensOf(agent.exchanges));
  totals.ours += tokensOf(ours) / tried.length;
  totals.theirs += tokensOf(agent.exchanges) / tried.length;
  console.log(`${task.name} | ${cost(ours)} | ${cost(agent.exchanges)} | ${shares.at(-1)?.toFixed(2)}`);
}
console.log(
  `Each task once: ${totals.ours.toFixed(0)} tokens against ${totals.theirs.toFixed(0)} (${(totals.ours / totals.theirs).toFixed(2)}); geometric mean of the shares ${geometricMean(shares).toFixed(2)}`,
);
console.log(
  `The tool list, paid once: ${countTokens(JSON.stringify(await server.client.listTools()))} tokens`,
);
await server.close();
