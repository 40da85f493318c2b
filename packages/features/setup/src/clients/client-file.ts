import { join } from "node:path";
import { DowseError, messageOf } from "@dowse/base";
import type { Machine } from "../machine.ts";
import { type ConfigChange, emptied, readText } from "./changes.ts";
import type { Client, SetupScope } from "./clients.ts";
import { type ConfigTable, formatOf, isTable, sameData } from "./formats.ts";

export const SERVER_NAME = "dowse";
const BYTE_ORDER_MARK = "\ufeff";

/** One client's list of servers, as it was when read. Refuses a file that it does not fully understand. */
export class ClientFile {
  /** `undefined` if there is no file. */
  readonly text: string | undefined;
  /** dowse's own entry. */
  readonly entry: ConfigTable | undefined;
  private readonly key: string;

  constructor(
    private readonly client: Client,
    readonly path: string,
  ) {
    this.key = serversKey(client);
    this.text = readText(path);
    const data = this.attempt("cannot be parsed", () => formatOf(path).read(this.body));
    const servers = isTable(data) ? (data[this.key] === undefined ? {} : data[this.key]) : undefined;
    if (!isTable(servers) || !(servers[SERVER_NAME] === undefined || isTable(servers[SERVER_NAME])))
      throw this.refusal(`does not hold a table of servers under "${this.key}"`);
    this.entry = servers[SERVER_NAME];
  }

  /** The entry is for a server that runs elsewhere, which set-up never writes. */
  get isRemote(): boolean {
    return ["url", "serverUrl", "httpUrl"].some((field) => this.entry?.[field] !== undefined);
  }

  /** The change that puts these fields in dowse's entry, if it lacks any. */
  update(fields: ConfigTable): ConfigChange[] {
    const format = formatOf(this.path);
    const changed = Object.entries(fields).filter(([name, value]) => !sameData(this.entry?.[name], value));
    const after = this.edit({ ...this.entry, ...fields }, () =>
      format.set(this.body, this.key, SERVER_NAME, Object.fromEntries(changed)),
    );
    return after === this.text ? [] : [this.changeTo(after, fields)];
  }

  /** The change that takes dowse's entry out, if there is one. */
  removal(): ConfigChange[] {
    if (!this.entry || this.isRemote) return [];
    const rest = this.edit(undefined, () => formatOf(this.path).remove(this.body, this.key, SERVER_NAME));
    const isBlank = /^\s*(\{\s*\}\s*)?$/.test(rest);
    return [this.changeTo(isBlank ? emptied(this.path, rest) : rest)];
  }

  refusal(problem: string): DowseError {
    const hint = `It was left alone. Mend it, or edit it by hand: \`dowse setup ${this.client.id} --print\` shows the entry.`;
    return new DowseError("setup", `${this.path} ${problem}`, hint);
  }

  private changeTo(after: string | undefined, fields: ConfigTable = {}): ConfigChange {
    // The entry's old variables and arguments may be the user's own, and hold a key.
    const old = { type: this.entry?.type, program: [this.entry?.command].flat()[0] };
    const values = [old, fields, fields.env ?? {}].flatMap((table) => Object.values(table).flat());
    return { path: this.path, before: this.text, after, shownValues: values };
  }

  /** Reads the edited text back, to prove that it holds `entry` and that nothing else has changed. */
  private edit(entry: ConfigTable | undefined, change: () => string): string {
    return this.attempt("cannot be edited safely", () => {
      const edited = change();
      const [before, after] = [this.body, edited].map((text) => {
        const { [this.key]: servers, ...settings } = formatOf(this.path).read(text) as Record<
          string,
          ConfigTable
        >;
        const { [SERVER_NAME]: ours, ...others } = servers ?? {};
        return { settings, others, ours };
      });
      if (!sameData(after, { ...before, ours: entry }))
        throw new Error("a key is repeated, or is not on its own");
      return (this.text?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "") + edited;
    });
  }

  private get body(): string {
    return this.text?.replace(/^\ufeff/, "") ?? "";
  }

  private attempt<Result>(problem: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.refusal(`${problem}: ${messageOf(error)}`);
    }
  }
}

export function serversKey(client: Client | undefined): string {
  return client?.key ?? "mcpServers";
}

/** `undefined` for a project's file where the client has none, or outside a project. */
export function clientFilePath(machine: Machine, client: Client, scope: SetupScope): string | undefined {
  const [root] = machine.roots;
  return scope === "user"
    ? client.userFile(machine)
    : root && client.projectFile && join(root, client.projectFile);
}

/** A client loads no server from a file that it cannot read. */
export function entryIn(client: Client, path: string): ClientFile["entry"] {
  try {
    return new ClientFile(client, path).entry;
  } catch (error) {
    if (error instanceof DowseError) return undefined;
    throw error;
  }
}
