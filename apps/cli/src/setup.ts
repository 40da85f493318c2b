import { DowseError, Style } from "@dowse/library";
import { confirm } from "@dowse/manager";
import {
  applySetup,
  CLIENTS,
  type Client,
  detectClients,
  diffOf,
  findClient,
  type Machine,
  planSetup,
  type Scope,
  shortPath,
  snippetFor,
  thisMachine,
} from "@dowse/setup/clients";
import { type CommonOptions, print, printError, usesColour } from "./terminal.ts";

interface SetupOptions extends CommonOptions {
  scope: Scope;
  print?: boolean;
  yes?: boolean;
}

/** `words` are the client, if any, and then the server's arguments, the first of which is a flag. */
export async function runSetup(words: string[], options: SetupOptions): Promise<void> {
  const machine = thisMachine(options.root);
  const name = words[0]?.startsWith("-") ? undefined : words[0];
  const serverArgs = words.slice(name === undefined ? 0 : 1);
  const client = name === undefined ? undefined : findClient(name);
  if (serverArgs[0]?.startsWith("-") === false) {
    const hint = "Name one client. Give the project with --root DIR, and the server's options after --.";
    throw new DowseError("bad_input", `Unexpected argument "${serverArgs[0]}"`, hint);
  }
  if (options.print) return print(snippetFor(machine, client, options.scope, serverArgs));

  const clients = client ? [client] : detectClients(machine, options.scope);
  if (clients.length === 0) {
    const hint = `Name one: ${CLIENTS.map(({ id }) => id).join(", ")}. Or copy what \`dowse setup --print\` shows.`;
    throw new DowseError("setup", "No MCP client was found", hint);
  }
  for (const one of clients) {
    // One client's broken file does not hold up the others.
    await setUp(machine, one, serverArgs, options).catch((error) => {
      if (error.code === "cancelled") throw error;
      return printError(error, options);
    });
  }
}

async function setUp(
  machine: Machine,
  client: Client,
  serverArgs: string[],
  { scope, yes, quiet }: SetupOptions,
): Promise<void> {
  const setup = planSetup(machine, client, scope, serverArgs);
  if (setup.changes.length === 0) return print(`${client.title} is already set up.`);
  const style = new Style("terminal", usesColour());
  const paint = (line: string): string =>
    style.paint(line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "faint", line);
  const preview = setup.changes.flatMap((change) => [
    `${client.title}: ${change.before === undefined ? "create" : "change"} ${style.path(shortPath(machine, change.path))}`,
    // The skill is the package's own text, and too long to show where it replaces nothing.
    ...(change.before === undefined && change.path.endsWith("SKILL.md") ? [] : diffOf(change).map(paint)),
  ]);
  if (!yes || !quiet) await print(style.finish([...preview, ...setup.notes].join("\n")));
  if (!yes && !(await confirm("Write this?"))) return print(`${client.title} was left as it is.`);
  const { tools } = await applySetup(machine, setup);
  await print(
    `${client.title} is set up: the server answered with ${tools} tools. Restart ${client.title} to load it.`,
  );
}
