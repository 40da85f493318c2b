import { createInterface } from "node:readline";
import { type Confirm, type Confirmation, renderDiff, Style } from "@dowse/library";
import { usesColour } from "./terminal.ts";

const VERDICTS: Confirmation[] = ["yes", "no", "all", "quit"];

/** Asks on stderr and reads a line of stdin for each change. Nothing is written until the last answer. */
export function confirmChanges(
  signal: AbortSignal,
  beforeAsking: () => void,
): { confirm: Confirm; close(): void } {
  // The terminal's own line editing leaves Ctrl-C a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answers = lines[Symbol.asyncIterator]();
  const style = new Style("terminal", usesColour(), true);
  const confirm: Confirm = async ({ diff, number, total }) => {
    beforeAsking();
    process.stderr.write(renderDiff(diff, style));
    for (;;) {
      process.stderr.write(`(${number}/${total}) Apply this change? [y]es, [n]o, [a]ll the rest, [q]uit: `);
      const { value, done } = await answers.next();
      if (done || !process.stdin.isTTY) process.stderr.write("\n");
      const typed = done ? "quit" : value.trim().toLowerCase();
      const verdict = typed && VERDICTS.find((one) => one.startsWith(typed));
      if (verdict) return verdict;
    }
  };
  return { confirm, close: () => lines.close() };
}
