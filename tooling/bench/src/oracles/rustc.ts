import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../measure.ts";
import { definitionsMatching, filesUnder, type Oracle, oracleOf, type Site } from "./oracle.ts";

const HEAD = /^\s*(?:pub(?:\([^)]*\))? |const |async |unsafe )*fn (\w+)/;

/** In a copy, every function is marked as deprecated, so that the compiler names each use of it. */
export function rustcOracle(corpus: string): Oracle {
  const copy = scratchFolder();
  cpSync(corpus, copy, { recursive: true });
  const paths = filesUnder(corpus, "", /\.rs$/);
  const definitions = definitionsMatching(corpus, paths, HEAD).map((one, index) => ({
    ...one,
    symbol: `#${index}`,
  }));
  for (const path of paths) {
    // A second such attribute would be an error, after which no test or example is checked.
    const lines = readFileSync(join(copy, path), "utf8")
      .replace(/#\[deprecated[^\]]*\]/g, (own) => own.replace(/[^\n]/g, " "))
      .split("\n");
    for (const { line, symbol } of definitions.filter((one) => one.path === path))
      lines[line - 1] = `#[deprecated(note = "${symbol}")] ${lines[line - 1]}`;
    writeFileSync(join(copy, path), lines.join("\n"));
  }
  const { stdout } = spawnSync(
    "cargo",
    ["check", "--all-targets", "--all-features", "--keep-going", "--message-format=json"],
    {
      cwd: copy,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      env: { ...process.env, RUSTFLAGS: "--force-warn deprecated --cap-lints warn" },
    },
  );
  const calls = stdout.split("\n").flatMap((record): Site | [] => {
    const { message } = JSON.parse(record || "{}");
    const used = definitions[Number(/^use of deprecated .*#(\d+)$/.exec(message?.message)?.[1])];
    if (!used) return [];
    const [{ file_name: path, line_end: line, column_end: end, text }] = message.spans;
    const isCall = /^(::<.*>)?\(/.test([...(text.at(-1)?.text ?? "")].slice(end - 1).join(""));
    return isCall ? { ...used, path, line, column: end - used.name.length } : [];
  });
  return oracleOf(definitions, calls);
}
