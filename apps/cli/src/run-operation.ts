// It may run in the background process, so it reaches its user only through `terminal`.

import type { StreamName, Terminal } from "@dowse/daemon";
import {
  type Arguments,
  type CliCommand,
  invoke,
  isShareable,
  type Operation,
  type Outcome,
  operations,
  present,
  Style,
  Workspace,
} from "@dowse/library";
import { namesStandardInput, saveStandardInput } from "./standard-input.ts";
import { type CommonOptions, ProgressBar, print, usesColour } from "./terminal.ts";

interface OperationFlags extends CommonOptions {
  json?: boolean;
  explain?: boolean;
  all?: boolean;
  offline?: boolean;
  interactive?: boolean;
}

export async function runOperation(
  operation: Operation,
  spec: CliCommand,
  written: Arguments,
  options: OperationFlags,
  terminal: Terminal,
): Promise<void> {
  const usual = terminal.openWorkspace({
    roots: [options.root ?? terminal.cwd],
    offline: options.offline,
  });
  const searchesStdin = spec.searchesStdin !== undefined && namesStandardInput(written);
  if (searchesStdin || !isShareable(operation)) usual.access.needsCaller();
  const saved = searchesStdin
    ? await saveStandardInput({ ...spec.searchesStdin, ...written }, terminal)
    : undefined;
  const workspace = saved ? new Workspace({ roots: [saved.root] }) : usual;
  const given = saved?.given ?? written;
  const all = searchesStdin || options.all;
  // They hold the caches open, and would write them again.
  if (operation === operations.clean) await (await import("@dowse/daemon/control")).stopDaemons();

  const say = (text: string, stream?: StreamName): Promise<void> => print(text, stream, terminal);
  const onScreen = terminal.stdout.kind === "terminal";
  const json = options.json || given.outputFormat === "json";
  const input = { ...(!onScreen && !json && spec.onPipe?.(given)), ...given };
  if (spec.stdin && input[spec.stdin] === undefined && terminal.stdin.kind !== "terminal")
    input[spec.stdin] = new TextDecoder().decode(await terminal.readInput());
  if (spec.dashIsStdin && String(input[spec.dashIsStdin]) === "-") {
    const text = new TextDecoder().decode(await terminal.readInput());
    input[spec.dashIsStdin] = Array.isArray(input[spec.dashIsStdin]) ? [text] : text;
  }
  if (json && "outputFormat" in operation.input.shape) input.outputFormat = "json";

  const bar = new ProgressBar(terminal);
  let streamed = false;
  const writeLines = (lines: string): Promise<void> => {
    streamed = true;
    bar.clear();
    return lines.endsWith("\0") ? terminal.write("stdout", lines) : terminal.write("stdout", `${lines}\n`);
  };
  const isList = (asked: Arguments): boolean => {
    const when = json ? undefined : operation.list?.when(asked);
    return when === "always" || (when === "piped" && !onScreen);
  };
  const asksForPage = ["limit", "offset", "searchId"].some((name) => name in input);
  const streaming = (all && !json && !onScreen) || (isList(input) && !asksForPage);
  const signal = terminal.interruption();
  const asker = options.interactive
    ? (await import("./confirm-changes.ts")).confirmChanges(signal, () => bar.clear())
    : undefined;
  try {
    const answer = await invoke(workspace, operation, input, {
      signal,
      printed: true,
      confirm: asker?.confirm,
      onProgress: options.quiet ? undefined : bar.update,
      explain: options.explain || options.verbose,
      all: streaming ? writeLines : all,
    }).finally(() => bar.clear());

    const style = new Style("terminal", usesColour(terminal), usesColour(terminal) || onScreen);
    const shown = json ? { ...answer, input: { outputFormat: "json" } } : answer;
    const { body, warnings, footer } = present(shown, style);
    const found = operation.found?.(answer.output) ?? true;
    await say(answer.plan.map((step) => `plan: ${step}`).join("\n"), "stderr");
    const printsList = isList(answer.input);
    if (printsList) {
      const lines = streamed
        ? ""
        : (answer.parts ?? [answer]).map((part) => operation.list?.lines(part.output, part.input)).join("\n");
      if (lines !== "") await writeLines(lines);
      // The totals are the first line of the usual text.
      if (!options.quiet && !answer.input.plain)
        await say(body.split("\n", answer.output.target ? 2 : 1).join("\n"), "stderr");
    } else if (!streamed && (found || !streaming)) await say(body);
    if (!options.quiet || !answer.output.complete) await say(warnings, "stderr");
    await say(footer, printsList ? "stderr" : "stdout");
    terminal.exitCode = exitCodeOf(answer.output, found);
  } finally {
    asker?.close();
    await workspace.close();
  }
}

function exitCodeOf({ complete, notices }: Outcome, found: boolean): number {
  if (notices.some(({ code }) => code === "bad_path")) return 2;
  if (found) return 0;
  // Finding nothing in a search that did not finish is not "nothing found".
  return complete ? 1 : 5;
}
