import { DowseError } from "@dowse/library";
import type { Command } from "commander";
import { print } from "../terminal.ts";
import { contextsOf } from "./contexts.ts";
import { bashScript, fishScript, zshScript } from "./scripts.ts";

const SCRIPTS = new Map([
  ["bash", bashScript],
  ["zsh", zshScript],
  ["fish", fishScript],
]);

export async function printCompletions(shell: string, program: Command): Promise<void> {
  const script = SCRIPTS.get(shell);
  if (!script)
    throw new DowseError("bad_input", `There are no completions for "${shell}"`, "Use bash, zsh or fish.");
  await print(script(contextsOf(program)));
}
