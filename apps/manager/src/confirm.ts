import { createInterface } from "node:readline";
import { DowseError } from "@dowse/library";

export function atTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Asks a question whose default is no. With nobody to ask it fails, so that a script never takes silence for success. */
export async function confirm(question: string): Promise<boolean> {
  if (!atTerminal())
    throw new DowseError(
      "refused",
      "Nothing was changed: there is no terminal to ask on",
      "Add --yes to go ahead.",
    );
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise<boolean>((resolve, reject) => {
    lines.question(`${question} [y/N] `, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
    // Ctrl-C and Ctrl-D both close it.
    lines.on("close", () => reject(new DowseError("cancelled", "Cancelled", "")));
  }).finally(() => lines.close());
}
