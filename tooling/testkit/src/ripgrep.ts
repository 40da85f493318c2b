import { rgPath } from "@vscode/ripgrep";
import { makeProgram } from "./tree.ts";

export const RIPGREP: string = rgPath;

/** A ripgrep that passes every probe, and runs `misbehaviour` once it is given a real search. */
export function makeFaultyRipgrep(misbehaviour: string): string {
  const real = `require("child_process").spawnSync(${JSON.stringify(rgPath)}, process.argv.slice(2), { stdio: "inherit" })`;
  return makeProgram(
    "rg",
    `if (["--regexp", "--file=-"].some((flag) => process.argv.includes(flag))) { ${misbehaviour} } else process.exit(${real}.status);`,
  );
}
