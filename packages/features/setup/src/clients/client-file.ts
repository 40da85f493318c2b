import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DowseError, errnoOf, messageOf } from "@dowse/base";
import type { Machine } from "../machine.ts";
import type { Client, Scope } from "./clients.ts";
import { formatOf, isTable, sameData, type Table } from "./formats.ts";

export const SERVER_NAME = "dowse";
const BYTE_ORDER_MARK = "\ufeff";

/** One client's list of servers, as it was when read. Refuses a file that it does not fully understand. */
export class ClientFile {
  /** `undefined` if there is no file. */
  readonly text: string | undefined;
  /** dowse's own entry. */
  readonly entry: Table | undefined;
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

  /** The file's text with these fields in dowse's entry. */
  withFields(fields: Table): string {
    const format = formatOf(this.path);
    const changed = Object.entries(fields).filter(([name, value]) => !sameData(this.entry?.[name], value));
    return this.attempt("cannot be edited safely", () => {
      const edited = format.set(this.body, this.key, SERVER_NAME, Object.fromEntries(changed));
      const before = format.read(this.body) as Record<string, Table>;
      const servers = { ...before[this.key], [SERVER_NAME]: { ...this.entry, ...fields } };
      if (!sameData(format.read(edited), { ...before, [this.key]: servers }))
        throw new Error("a key is repeated");
      return (this.text?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "") + edited;
    });
  }

  refusal(problem: string): DowseError {
    const hint = `It was left alone. Mend it, or add what \`dowse setup ${this.client.id} --print\` shows by hand.`;
    return new DowseError("setup", `${this.path} ${problem}`, hint);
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
export function clientFilePath(machine: Machine, client: Client, scope: Scope): string | undefined {
  const [root] = machine.roots;
  return scope === "user"
    ? client.userFile(machine)
    : root && client.projectFile && join(root, client.projectFile);
}

export function readText(path: string): string | undefined {
  try {
    const bytes = readFileSync(path);
    if (isUtf8(bytes)) return bytes.toString();
    throw new Error("it is not UTF-8");
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return undefined;
    throw new DowseError(
      "setup",
      `${path} cannot be read: ${messageOf(error)}`,
      "It was left alone. Mend it and try again.",
    );
  }
}
