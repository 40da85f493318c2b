// It may run in the background process, so it reaches its user only through `terminal`.
import type { StreamName, Terminal } from "@dowse/daemon";
import {
  type Arguments,
  type CliCommand,
  invoke,
  isShareable,
  type Operation,
  operations,
  present,
  Style,
} from "@dowse/library";
import { type CommonOptions, ProgressBar, print, usesColour } from "./terminal.ts";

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
  terminal: Terminal,
): Promise<void> {
  const workspace = terminal.openWorkspace({
    roots: [options.root ?? terminal.cwd],
    offline: options.offline,
  });
  if (!isShareable(operation)) workspace.access.needsCaller();
  // They hold the caches open, and would write them again.
  if (operation === operations.clean) await (await import("@dowse/daemon/control")).stopDaemons();

  const say = (text: string, stream?: StreamName): Promise<void> => print(text, stream, terminal);
  const onScreen = terminal.stdout.kind === "terminal";
  const input = { ...given };
  if (spec.stdin && input[spec.stdin] === undefined && terminal.stdin.kind !== "terminal")
    input[spec.stdin] = new TextDecoder().decode(await terminal.readInput());
  const json = options.json || input.outputFormat === "json";
  if (json && "outputFormat" in operation.input.shape) input.outputFormat = "json";

  const bar = new ProgressBar(terminal);
  let streamed = false;
  const writeLines = (lines: string): Promise<void> => {
    streamed = true;
    bar.clear();
    return say(lines);
  };
  const streaming = options.all && !json && !onScreen;
  const signal = terminal.interruption();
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

    const style = new Style("terminal", usesColour(terminal), usesColour(terminal) || onScreen);
    const shown = json ? { ...answer, input: { outputFormat: "json" } } : answer;
    const { body, warnings, footer } = present(shown, style);
    const found = operation.found?.(answer.output) ?? true;
    await say(answer.plan.map((step) => `plan: ${step}`).join("\n"), "stderr");
    if (!streamed && (found || !streaming)) await say(body);
    if (!options.quiet || !answer.output.complete) await say(warnings, "stderr");
    await say(footer);
    // Finding nothing in a search that did not finish is not "nothing found".
    terminal.exitCode = found ? 0 : answer.output.complete ? 1 : 5;
  } finally {
    asker?.close();
    await workspace.close();
  }
}
