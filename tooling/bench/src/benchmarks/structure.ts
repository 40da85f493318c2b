// Structural search against `ast-grep run`: --corpora DIR --patterns FILE [--indexed [--cache DIR]] [--ast-grep PROGRAM]
// [--compact] [--verbose]. With --compact it times a reply of `path:line` alone, which names no scopes.
// FILE holds [{"corpus": folder in DIR, "language": id, "patterns": [pattern…]}…].
import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { astGrepProgram, type Server, startServer } from "@dowse/testkit";
import { type Race, report, required, scratchFolder, timed, timedDowse, timedProcess } from "../measure.ts";
import { pagesOf, startDefaultServer, untilFiltered } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpora: { type: "string" },
    patterns: { type: "string" },
    "ast-grep": { type: "string" },
    cache: { type: "string" },
    compact: { type: "boolean" },
    indexed: { type: "boolean" },
    verbose: { type: "boolean" },
  },
});
const program = values["ast-grep"] ?? astGrepProgram();

interface Suite {
  corpus: string;
  language: string;
  patterns: string[];
}
interface Place {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}
interface Reported {
  file: string;
  range: Record<"start" | "end", { line: number; column: number }>;
}

function peerMatches(output: Buffer): Place[] {
  return (output.toString().match(/.+/g) ?? []).map((record) => {
    const { file, range } = JSON.parse(record) as Reported;
    const { start, end } = range;
    return {
      path: file,
      line: start.line + 1,
      column: start.column + 1,
      endLine: end.line + 1,
      endColumn: end.column + 1,
    };
  });
}

async function allMatches(server: Server, first: Record<string, unknown>): Promise<Place[]> {
  return (await pagesOf<{ matches: Place[] }>(server, "search", first)).flatMap(({ matches }) => matches);
}

function filesThatDiffer(ours: Place[], theirs: Place[]): string[] {
  const key = ({ path, line, column, endLine, endColumn }: Place): string =>
    [path, line, column, endLine, endColumn].join();
  const onlyIn = (some: Place[], others: Place[]): Place[] => {
    const known = new Set(others.map(key));
    return some.filter((place) => !known.has(key(place)));
  };
  return [...new Set([...onlyIn(ours, theirs), ...onlyIn(theirs, ours)].map(({ path }) => path))];
}

async function race(server: Server, root: string, language: string, query: string): Promise<Race> {
  const astGrep = (...args: string[]) =>
    timedProcess(program, ["run", "--lang", language, "--json=stream", ...args], root);
  const peer = astGrep(`--pattern=${query}`);
  const input = { query, type: "ast", language };
  const compact =
    values.compact &&
    (await timed(() => server.call("search", { ...input, outputFormat: "compact", limit: 1_000 })));
  const ours = await timed(() => allMatches(server, input));
  const listed = compact ? (compact.value.text.match(/^.+:\d+$/gm) ?? []) : undefined;
  if (listed && listed.join() !== ours.value.map(({ path, line }) => `${path}:${line}`).join())
    throw new Error(`The compact reply to ${query} does not list every match`);
  const differing = filesThatDiffer(ours.value, peerMatches(peer.value));
  // A parser recovers from errors differently in an excerpt, and on the UTF-16 that the addon gives it.
  const [wrong] = differing.filter((path) => astGrep("--kind=ERROR", path).value.length === 0);
  const aside = differing.length > 0 && !wrong ? `; differs in ${differing.length} with parse errors` : "";
  const label = `${query} (${ours.value.length} matches${aside})`;
  return {
    label,
    oursMs: (compact || ours).ms,
    peerMs: peer.ms,
    mismatch: wrong && `the matches in ${wrong} differ`,
  };
}

const races: Race[] = [];
for (const suite of JSON.parse(readFileSync(required(values.patterns, "--patterns"), "utf8")) as Suite[]) {
  const { corpus, language, patterns } = suite;
  const root = realpathSync(resolve(required(values.corpora, "--corpora"), corpus));
  const env = {
    DOWSE_INDEX: values.indexed ? "on" : "off",
    DOWSE_CACHE_DIR: values.cache ?? scratchFolder(),
  };
  if (values.indexed) timedDowse(["index"], root, env);
  const server = await (values.indexed
    ? startDefaultServer(root, env.DOWSE_CACHE_DIR)
    : startServer([root], { env }));
  if (values.indexed) await untilFiltered(server.json);
  // Starts the parsers and reads the files once, for the peer's good too. No tree or result is kept.
  await server.json("search", {
    query: "rule: {kind: ERROR, regex: return}",
    type: "ast_rule",
    language,
    filePattern: "a*",
  });
  await server.json("count", { query: "warm[- ]?up" });
  for (const query of patterns) races.push(await race(server, root, language, query));
  await server.close();
}
report("Structural search", races, values.verbose);
