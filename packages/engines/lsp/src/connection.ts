// One running server, and the part of the Language Server Protocol that dowse speaks. It never applies an edit or runs a
// command for the server.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { foldersOnPath, type Host, killOnExit, realPath, startOf } from "@dowse/base";
import type { DefinitionSite } from "@dowse/engine";
import { serverIdOf } from "@dowse/languages";
import {
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import type { DiskChange } from "./disk-state.ts";
import type { Launch, ServerSpec } from "./server.ts";

/** From 0, in UTF-16 units. */
export interface Point {
  line: number;
  character: number;
}

export interface Diagnostic {
  range: { start: Point };
  severity?: number;
  message: string;
}

interface DocumentRange {
  uri: string;
  range: { start: Point };
}

interface OpenDocument {
  version: number;
  pushed: Promise<Diagnostic[]>;
  onPush(diagnostics: Diagnostic[]): void;
}

const ERROR = 1;
const LAST_WORDS_LENGTH = 300;
const CAPABILITIES = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
  },
  textDocument: { diagnostic: {}, publishDiagnostics: { versionSupport: true } },
};

export class LspConnection {
  /** Every question waits for it. */
  readonly ready: Promise<void>;
  isRunning = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly rpc: MessageConnection;
  /** Rejects, with the cause, once the server is gone. */
  private readonly ended: Promise<never>;
  private readonly scratch = realPath(mkdtempSync(join(tmpdir(), "dowse-lsp-")));
  private readonly openFiles = new Map<string, OpenDocument>();
  private versions = 0;

  constructor(
    private readonly server: ServerSpec,
    program: string,
    root: string,
    host: Host,
  ) {
    let launch: Launch;
    try {
      launch = server.launch(root, this.scratch);
      this.child = start(program, launch.args, this.scratch, host, { ...server.env, ...launch.env });
    } catch (error) {
      this.removeScratch();
      throw error;
    }
    const { child } = this;
    this.rpc = createMessageConnection(
      new StreamMessageReader(child.stdout),
      new StreamMessageWriter(child.stdin),
    );
    let said = "";
    child.stderr.on("data", (chunk) => {
      said = `${said}${chunk}`.slice(-LAST_WORDS_LENGTH);
    });
    this.ended = new Promise((_, reject) => {
      child.on("error", reject).on("exit", (code, signal) => {
        const ending = signal ? `was killed by ${signal}` : `exited with code ${code}`;
        const lastWords = said.trim().split("\n").at(-1);
        reject(new Error(`it ${ending}${lastWords && `: ${lastWords}`}`));
      });
      this.rpc.onError(([error]) => child.stdin.writable && reject(error));
    });
    this.ended.catch(() => this.close());
    this.listen(launch);
    this.ready = this.initialize(root, launch);
    this.ready.catch(() => this.close());
  }

  open(path: string, text: string): void {
    const version = ++this.versions;
    let onPush!: OpenDocument["onPush"];
    const pushed = new Promise<Diagnostic[]>((resolve) => {
      onPush = resolve;
    });
    this.openFiles.set(path, { version, pushed, onPush });
    const languageId = serverIdOf(path);
    this.notify("textDocument/didOpen", { textDocument: { uri: uriOf(path), languageId, version, text } });
  }

  /** An open file hides what is on disk, so none stays open between questions. */
  closeFiles(paths: readonly string[] = [...this.openFiles.keys()]): void {
    for (const path of paths) {
      if (this.openFiles.delete(path))
        this.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
    }
  }

  tellOf(changes: readonly DiskChange[]): void {
    const params = { changes: changes.map(({ path, type }) => ({ uri: uriOf(path), type })) };
    // A server that is still starting would drop it. This runs before whatever waits for `ready` later.
    this.ready.then(
      () => this.notify("workspace/didChangeWatchedFiles", params),
      () => {},
    );
  }

  /** Of an open file. */
  async errorsIn(path: string): Promise<Diagnostic[]> {
    const textDocument = { uri: uriOf(path) };
    const all = this.server.pushesDiagnostics
      ? await Promise.race([(this.openFiles.get(path) as OpenDocument).pushed, this.ended])
      : (await this.request<{ items: Diagnostic[] }>("textDocument/diagnostic", { textDocument })).items;
    return (all ?? []).filter(({ severity = ERROR }) => severity === ERROR);
  }

  /** In an open file. Empty if the server does not know. */
  async definitionsAt(path: string, position: Point): Promise<DefinitionSite[]> {
    const { definitionMethod, confirmation } = this.server;
    const ask = async <Item>(method: string): Promise<Item[]> => {
      const place = { textDocument: { uri: uriOf(path) }, position };
      const answer = await this.request<Item | Item[] | null>(method, place).catch((error) => {
        // Some answer with an error where a name is undefined.
        if (error instanceof ResponseError) return null;
        throw error;
      });
      return [answer ?? []].flat() as Item[];
    };
    const locations = await ask<DocumentRange>(definitionMethod);
    if (locations.length === 0 || !locations.every(({ uri }) => uri.startsWith("file:"))) return [];
    if (confirmation && !confirmation.accepts(await ask(confirmation.method))) return [];
    return locations.map(({ uri, range: { start } }) => ({
      path: realPath(fileURLToPath(uri)),
      line: start.line + 1,
      offset: start.character,
    }));
  }

  close(): void {
    this.isRunning = false;
    // Where the program is only a launcher, the end of its input is what stops the server behind it.
    this.child.stdin.destroy();
    this.child.kill("SIGKILL");
    this.removeScratch();
  }

  private removeScratch(): void {
    try {
      rmSync(this.scratch, { recursive: true, force: true });
    } catch {
      // Windows holds a folder until the program in it has gone. It is in the temporary one, and small.
    }
  }

  /** A server stalls until its own requests are answered. */
  private listen({ settings = {} }: Launch): void {
    const { rpc } = this;
    rpc.onRequest("workspace/configuration", ({ items }: { items: { section?: string }[] }) =>
      items.map(({ section = "" }) => settings[section] ?? {}),
    );
    rpc.onRequest(() => null);
    rpc.onNotification(
      "textDocument/publishDiagnostics",
      ({ version, diagnostics }: { version?: number; diagnostics: Diagnostic[] }) => {
        for (const file of this.openFiles.values()) if (file.version === version) file.onPush(diagnostics);
      },
    );
    rpc.listen();
  }

  private async initialize(root: string, { initializationOptions }: Launch): Promise<void> {
    await this.request("initialize", {
      processId: process.pid,
      rootUri: uriOf(root),
      workspaceFolders: [{ uri: uriOf(root), name: basename(root) }],
      capabilities: CAPABILITIES,
      initializationOptions,
    });
    this.notify("initialized", {});
  }

  private async request<Answer>(method: string, params: object): Promise<Answer> {
    return this.isRunning
      ? Promise.race([this.ended, this.rpc.sendRequest<Answer>(method, params)])
      : this.ended;
  }

  private notify(method: string, params: object): void {
    // If the server has gone, the next request says why.
    if (this.isRunning && this.child.stdout.readable)
      this.rpc.sendNotification(method, params).catch(() => {});
  }
}

/** It runs in its own folder, with a PATH on which it can find no program of the project's. */
function start(
  program: string,
  words: readonly string[],
  cwd: string,
  host: Host,
  own: Host["env"],
): ChildProcessWithoutNullStreams {
  const { command, args, windowsVerbatimArguments } = startOf(program, words);
  const PATH = [...foldersOnPath(host), dirname(process.execPath)].join(delimiter);
  const env = { ...host.env, PATH, NODE_OPTIONS: undefined, ...own };
  const child = spawn(command, args, { cwd, env, windowsHide: true, windowsVerbatimArguments });
  killOnExit(child);
  child.stdin.on("error", () => {});
  // An idle server does not keep dowse running.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref?.();
  return child;
}

function uriOf(path: string): string {
  return pathToFileURL(path).href;
}
