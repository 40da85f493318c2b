import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { filesUnder, type Oracle, oracleOf, type Site } from "./oracle.ts";

const PROGRAM = fileURLToPath(new URL("Calls.java", import.meta.url));

export function javacOracle(corpus: string): Oracle {
  const args = ["-XX:TieredStopAtLevel=1", PROGRAM, ...filesUnder(corpus, "", /(?<!module-info)\.java$/)];
  const rows = execFileSync("java", args, { cwd: corpus, encoding: "utf8", maxBuffer: 2 ** 28 })
    .split("\n")
    .map((row) => row.split("\t"));
  const sites = (wanted: string): Site[] =>
    rows.flatMap(([role, path = "", line, column, name = "", symbol]) =>
      role === wanted
        ? { path, line: Number(line), column: Number(column), name, symbol: symbol || undefined }
        : [],
    );
  return oracleOf(sites("definition"), sites("call"));
}
