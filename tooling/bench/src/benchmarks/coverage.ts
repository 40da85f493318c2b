// Whether find_references accounts for every file in which `git grep -w` finds a name, for an even sample of the
// names that a repository declares: --corpus DIR --language NAME [--names COUNT] [--verbose].

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { git, startServer } from "@dowse/testkit";
import { required, scratchFolder } from "../measure.ts";
import { type ListedSymbol, pagesOf, symbolsOf } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    language: { type: "string" },
    names: { type: "string", default: "25" },
    verbose: { type: "boolean" },
  },
});
const root = resolve(required(values.corpus, "--corpus"));
const language = required(values.language, "--language");

/** Comments and strings, found without any of dowse's parsers. */
const STRINGS = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/;
const COMMENTS = ["python", "ruby"].includes(language) ? /#.*/ : /\/\/.*|\/\*[\s\S]*?\*\/|^\s*#\s*include.*/;
const REGEX_LITERALS = /(?<=[(,=:] *)\/(?:\\.|[^/\n])+\//;
const NOT_CODE = new RegExp(`${COMMENTS.source}|${STRINGS.source}|${REGEX_LITERALS.source}`, "gm");

interface Place {
  path: string;
}

interface Page {
  references: Place[];
  definitions: Place[];
  namesakeFiles?: string[];
  unreadFiles?: string[];
  unreadFileCount?: number;
  notices: Partial<Place>[];
}

const server = await startServer([root, "--allow-secrets"], { env: { DOWSE_CACHE_DIR: scratchFolder() } });

/** How the answer accounts for each file that holds the symbol's name. */
async function accountFor({ id, name }: ListedSymbol): Promise<[string, string][]> {
  const pages = await pagesOf<Page>(server, "find_references", { symbol: id });
  const [{ definitions, notices, namesakeFiles = [], unreadFiles = [], unreadFileCount = 0 }] = pages as [
    Page,
  ];
  const used = [...definitions, ...pages.flatMap(({ references }) => references)].map(({ path }) => path);
  const word = new RegExp(`\\b${name}\\b`);
  const bound = new RegExp(
    `\\b${name} *:?=(?!=)|\\w ${name} *[,)]|\\b${name}(, \\w+)*\\) *(=>|\\{)|\\bfor\\b.*\\b${name}\\b.*\\b(in|of)\\b`,
  );
  const calledOrMember = new RegExp(`(\\.|::)${name}\\b|\\b${name} *\\(`);
  const accountOf = (path: string): string => {
    if (used.includes(path)) return "a use";
    if (unreadFiles.includes(path) || notices.some((notice) => notice.path === path))
      return "named as not read";
    if (namesakeFiles.includes(path)) return "a namesake";
    const code = readFileSync(join(root, path), "utf8").replace(NOT_CODE, " ");
    if (!word.test(code)) return "a comment or string";
    if (bound.test(code) && !calledOrMember.test(code)) return "a local variable";
    return unreadFileCount > unreadFiles.length ? "perhaps among those counted as not read" : "MISSED";
  };
  const holding = git(root, "grep", "-Ilwz", "--fixed-strings", "-e", name).split("\0").filter(Boolean);
  return holding.map((path) => [path, accountOf(path)]);
}

const kinds = ["function", "method", "class", "struct"];
const declared = await symbolsOf(server, { language, intent: ["production"], kinds });
const named = [...new Map(declared.map((one) => [one.name, one])).values()].filter(({ name }) =>
  /^\w+$/.test(name),
);
const step = Math.ceil(named.length / Number(values.names));
const sample = named.filter((_, index) => index % step === 0);
const tally: Record<string, number> = {};
for (const symbol of sample) {
  for (const [path, account] of await accountFor(symbol)) {
    tally[account] = (tally[account] ?? 0) + 1;
    if (account === "MISSED" || values.verbose) console.log(`${symbol.id}: ${path}: ${account}`);
  }
}
console.log(`${sample.length} names:`, tally);
await server.close();
process.exitCode = tally.MISSED ? 1 : 0;
