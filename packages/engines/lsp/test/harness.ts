import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { open } from "@dowse/testkit/dowse";

/** `.ci/run` keeps the servers where no other test finds them. */
export const PATH = [
  process.env.DOWSE_TEST_SERVERS ?? [],
  fileURLToPath(new URL("../../../../node_modules/.bin", import.meta.url)),
  process.env.PATH,
]
  .flat()
  .join(delimiter);

export function isMissing(program) {
  if (PATH.split(delimiter).some((folder) => existsSync(join(folder, program)))) return false;
  if (process.env.DOWSE_TEST_NO_SKIP) throw new Error(`This test needs ${program}, which is not installed`);
  return true;
}

export function withServers(rootOrFiles, { env = {}, ...options } = {}) {
  const dowse = open(rootOrFiles, { ...options, env: { PATH, DOWSE_LANGUAGE_SERVERS: "on", ...env } });
  /** Each call, as the word in the comment that ends its line and then its verdict. */
  async function callers(symbol, callOptions = {}) {
    const { references, warnings } = await dowse.json(
      "findReferences",
      { symbol, relation: "callers" },
      callOptions,
    );
    const calls = references.map(({ text, doubt, via, decidedBy = "syntax" }) => [
      /\w+$/.exec(text)[0],
      doubt ?? (via ? `${via}, by ${decidedBy}` : decidedBy),
    ]);
    return { calls: Object.fromEntries(calls), warnings };
  }
  return { ...dowse, callers };
}
