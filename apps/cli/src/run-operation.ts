import { text } from "node:stream/consumers";
import {
  type Arguments,
  type CliCommand,
  invoke,
  type Operation,
  present,
  Style,
  Workspace,
} from "@dowse/library";
import { type CommonOptions, interruption, ProgressBar, print, usesColour } from "./terminal.ts";

interface RunOptions extends CommonOptions {
  json?: boolean;
  explain?: boolean;
  all?: boolean;
  offline?: boolean;
  interactive?: boolean;
}

export async function runOperation(
  operation: Operation,
  spec: CliCommand,
  given: Arguments,
  options: RunOptions,
): Promise<void> {
  const input = { ...given };
  if (spec.stdin && input[spec.stdin] === undefined && !process.stdin.isTTY)
    input[spec.stdin] = await text(process.stdin);
  const json = options.json || input.outputFormat === "json";
  if (json && "outputFormat" in operation.input.shape) input.outputFormat = "json";

  const workspace = new Workspace({ roots: [options.root ?? process.cwd()], offline: options.offline });
  const bar = new ProgressBar();
  let streamed = false;
  const writeLines = (lines: string): Promise<void> => {
    streamed = true;
    bar.clear();
    return print(lines);
  };
  const streaming = options.all && !json && !process.stdout.isTTY;
  const signal = interruption();
  const asker = options.interactive
    ? (await import("./confirm-changes.ts")).confirmChanges(signal, () => bar.clear())
    : undefined;
  try {
    const answer = await invoke(workspace, operation, input, {
      signal,
      confirm: asker?.confirm,
      onProgress: options.quiet ? undefined : bar.update,
      explain: options.explain || options.verbose,
      all: streaming ? writeLines : options.all,
    }).finally(() => bar.clear());

    const style = new Style("terminal", usesColour(), usesColour() || process.stdout.isTTY === true);
    const shown = json ? { ...answer, input: { outputFormat: "json" } } : answer;
    const { body, warnings, footer } = present(shown, style);
    const found = operation.found?.(answer.output) ?? true;
    await print(answer.plan.map((step) => `plan: ${step}`).join("\n"), process.stderr);
    if (!streamed && (found || !streaming)) await print(body);
    if (!options.quiet || !answer.output.complete) await print(warnings, process.stderr);
    await print(footer);
    // Finding nothing in a search that did not finish is not "nothing found".
    process.exitCode = found ? 0 : answer.output.complete ? 1 : 5;
  } finally {
    asker?.close();
    await workspace.close();
  }
}
