import { DowseError, Style } from "@dowse/library";
import { confirm } from "@dowse/manager";
import { checkStdioOptions } from "@dowse/mcp/options";
import {
  applySetup,
  CLIENTS,
  type Client,
  type ConfigChange,
  detectClients,
  diffOf,
  dowseOnPath,
  findClient,
  type Machine,
  planInstructions,
  planRemoval,
  planSetup,
  SCOPES,
  type SetupScope,
  shortPath,
  snippetFor,
  thisMachine,
  writeChanges,
} from "@dowse/setup/clients";
import { type CommonOptions, print, printError, usesColour } from "./terminal.ts";

interface SetupOptions extends CommonOptions {
  scope?: SetupScope;
  print?: boolean;
  remove?: boolean;
  instructions: boolean;
  yes?: boolean;
}

/** `words` are the client, if any, and then the server's arguments, the first of which is a flag. */
export async function runSetup(words: string[], options: SetupOptions): Promise<void> {
  const machine = thisMachine(options.root);
  const name = words[0]?.startsWith("-") ? undefined : words[0];
  const serverArgs = words.slice(name === undefined ? 0 : 1);
  const client = name === undefined ? undefined : findClient(name);
  if (serverArgs.length > 0 && (options.remove || !serverArgs[0]?.startsWith("-"))) {
    const hint = options.remove
      ? "--remove takes out a whole entry, so name only the client."
      : "Name one client. Give the project with --root DIR, and the server's options after --.";
    throw new DowseError("bad_input", `Unexpected argument "${serverArgs[0]}"`, hint);
  }
  if (options.remove) return remove(machine, client ? [client] : CLIENTS, options);
  checkStdioOptions(serverArgs);
  const scope = options.scope ?? "user";
  if (options.print) return print(snippetFor(machine, client, scope, serverArgs));

  const clients = client ? [client] : detectClients(machine, scope);
  if (clients.length === 0) {
    const hint = `Name one: ${CLIENTS.map(({ id }) => id).join(", ")}. Or copy what \`dowse setup --print\` shows.`;
    throw new DowseError("setup", "No MCP client was found", hint);
  }
  for (const one of clients) {
    try {
      const isSetUp = await setUp(machine, one, scope, serverArgs, options);
      if (isSetUp && options.instructions) await offerInstructions(machine, one, scope, options);
    } catch (error) {
      if (error instanceof DowseError && error.code === "cancelled") throw error;
      // One client's broken file does not hold up the others.
      await printError(error, options);
    }
  }
}

/** False if the user declined. */
async function setUp(
  machine: Machine,
  client: Client,
  scope: SetupScope,
  serverArgs: string[],
  options: SetupOptions,
): Promise<boolean> {
  const { title } = client;
  const setup = planSetup(machine, client, scope, serverArgs);
  const isNew = setup.changes.length > 0;
  const shown = [...preview(machine, setup.changes), ...setup.notes];
  if (isNew && !(await agrees("Write this?", shown, options))) {
    await print(`${title} was left as it is.`);
    return false;
  }
  const tools = await applySetup(machine, setup);
  const proof = tools === undefined ? "" : `: the server answered, with ${tools} tools`;
  const outcome = isNew ? `set up${proof}. Restart ${title} to load it` : `already set up${proof}`;
  await print(`${title} is ${outcome}.`);
  return true;
}

async function offerInstructions(
  machine: Machine,
  client: Client,
  scope: SetupScope,
  options: SetupOptions,
): Promise<void> {
  const changes = planInstructions(machine, client, scope);
  if (changes.length === 0) return;
  const lines = [
    "Agents use a tool far more often when their instructions name it.",
    ...preview(machine, changes),
  ];
  if (!dowseOnPath(machine)) lines.push("They name the dowse command, which is not on your PATH yet.");
  if (await agrees("Add these lines?", lines, options)) writeChanges(machine, changes);
}

async function remove(machine: Machine, clients: readonly Client[], options: SetupOptions): Promise<void> {
  const { changes, failures } = planRemoval(machine, clients, options.scope ? [options.scope] : SCOPES);
  for (const failure of failures) await printError(failure, options);
  if (changes.length === 0) return print("Nothing was found to remove.");
  if (!(await agrees("Remove this?", preview(machine, changes), options)))
    return print("Nothing was removed.");
  writeChanges(machine, changes);
  await print("Removed. Restart any client that is running.");
}

async function agrees(question: string, shown: string[], { yes, quiet }: SetupOptions): Promise<boolean> {
  if (!yes || !quiet) await print(new Style("terminal", usesColour()).finish(shown.join("\n")));
  return yes || confirm(question);
}

function preview(machine: Machine, changes: ConfigChange[]): string[] {
  const style = new Style("terminal", usesColour());
  const paint = (line: string): string =>
    style.paint(line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "faint", line);
  return changes.flatMap((change) => {
    const verb = change.before === undefined ? "Create" : change.after === undefined ? "Delete" : "Change";
    // A change to dowse's own file is shown, since the user may have edited it.
    const lines = change.isOwn && verb !== "Change" ? [] : diffOf(change).map(paint);
    return [`${verb} ${style.path(shortPath(machine, change.path))}`, ...lines];
  });
}
