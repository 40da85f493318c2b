// How many of the functions and types that Universal Ctags finds dowse finds too, in an even sample of files:
// --corpus DIR --language c|python|go|java [--files COUNT] [--ctags PROGRAM] [--verbose].

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { startServer } from "@dowse/testkit";
import { required, scratchFolder, timedProcess } from "../measure.ts";
import { type ListedSymbol, pagesOf, symbolsOf } from "../server.ts";

const { values } = parseArgs({
  options: {
    corpus: { type: "string" },
    language: { type: "string" },
    files: { type: "string", default: "400" },
    ctags: { type: "string", default: "ctags-universal" },
    verbose: { type: "boolean" },
  },
});
const root = resolve(required(values.corpus, "--corpus"));
const language = required(values.language, "--language");

/** ctags' words for functions and types. */
const KINDS: Record<string, string> = {
  c: "function struct union enum typedef",
  python: "function member class",
  go: "func struct interface type talias",
  java: "method class interface enum annotation",
};
const kinds = required(KINDS[language], "--language, as one of c, python, go and java,").split(" ");
const NOT_DEFINITIONS = ["declaration", "variable", "field"];

const server = await startServer([root], { env: { DOWSE_INDEX: "off", DOWSE_CACHE_DIR: scratchFolder() } });

const pages = await pagesOf<{ files: { path: string }[] }>(server, "list_files", { language });
const all = pages.flatMap(({ files }) => files);
const step = Math.ceil(all.length / Number(values.files));
const sample = all.filter((_, index) => index % step === 0).map(({ path }) => path);
const options = [
  "--quiet",
  "--options=NONE",
  `--language-force=${language}`,
  "--output-format=json",
  "--fields=+n",
  "--sort=no",
];
const output = timedProcess(values.ctags, [...options, "-f", "-", ...sample], root).value.toString();
const tags = (output.match(/.+/g) ?? [])
  .map((record) => JSON.parse(record) as ListedSymbol)
  .filter(({ kind, name }) => kinds.includes(kind) && !/^(?:__anon|anonFunc)/.test(name));

const missed: ListedSymbol[] = [];
for (const path of sample) {
  const symbols = await symbolsOf(server, { path });
  const isFound = (tag: ListedSymbol): boolean =>
    symbols.some(
      ({ name, kind, line, endLine }) =>
        name === tag.name && line <= tag.line && tag.line <= endLine && !NOT_DEFINITIONS.includes(kind),
    );
  missed.push(...tags.filter((tag) => tag.path === path && !isFound(tag)));
}
await server.close();
const share = (100 * (1 - missed.length / tags.length)).toFixed(2);
console.log(
  `Definitions in ${language}: ${share}% of the ${tags.length} that ctags finds in ${sample.length} files`,
);
if (values.verbose)
  for (const { path, line, kind, name } of missed) console.log(`  ${path}:${line} ${kind} ${name}`);
