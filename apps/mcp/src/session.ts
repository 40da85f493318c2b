import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { DaemonClient } from "@dowse/daemon";
import { DowseError, realPath, Workspace, type WorkspaceOptions } from "@dowse/library";
import type { ServerOptions } from "./options.ts";

type ChosenRoots = Pick<WorkspaceOptions, "roots" | "rootsMayBeFiles" | "rootIsGuessed">;

/** Decides the roots, and keeps one workspace for as long as they stay the same. */
export class McpSession {
  readonly daemon = new DaemonClient();
  private current: { key: string; workspace: Workspace } | undefined;
  private readonly fixedFolders: string[];

  constructor(readonly options: ServerOptions) {
    // An editor with no folder open leaves its variable as it is, or makes it empty.
    this.fixedFolders = options.folders.filter((folder) => !/^(\$\{\w+\})?$/.test(folder)).map(withHome);
    // A mistyped argument should stop the server now, rather than fail every call.
    if (this.fixedFolders.length > 0) this.workspace();
  }

  /** Never over HTTP, where a client's roots would let it choose any folder of the server's machine. */
  get needsClientRoots(): boolean {
    return this.fixedFolders.length === 0 && !this.options.http;
  }

  workspace(clientRoots: readonly string[] = []): Workspace {
    const roots = this.chooseRoots(clientRoots);
    const key = JSON.stringify(roots);
    if (this.current?.key !== key) {
      const { readOnly, allowSecrets, offline, allowedHosts } = this.options;
      const rights = { confined: true, readOnly, allowSecrets, offline, allowedHosts };
      // An HTTP server is itself what its clients share. On stdio, the background process keeps the index.
      const workspace = new Workspace({ ...roots, ...rights, longLived: this.options.http !== undefined });
      void this.current?.workspace.retire();
      this.current = { key, workspace };
    }
    return this.current.workspace;
  }

  async close(): Promise<void> {
    await this.current?.workspace.close();
  }

  private chooseRoots(clientRoots: readonly string[]): ChosenRoots {
    if (isNotEmpty(this.fixedFolders)) return { roots: this.fixedFolders };
    const offered = clientRoots.flatMap((uri) => pathOf(uri) ?? []);
    if (isNotEmpty(offered)) return { roots: offered, rootsMayBeFiles: true };
    // It comes after the client's roots, which follow the user into added folders while this never changes.
    const project = process.env.CLAUDE_PROJECT_DIR;
    return project ? { roots: [project] } : { roots: [workingFolder()], rootIsGuessed: true };
  }
}

function isNotEmpty(paths: string[]): paths is [string, ...string[]] {
  return paths.length > 0;
}

/** A root should be a `file:` URI, but some clients send a path. One that is not on this machine is passed over. */
function pathOf(uri: string): string | undefined {
  try {
    const path = /^file:/i.test(uri) ? fileURLToPath(uri) : withHome(uri);
    return isAbsolute(path) && existsSync(path) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** No shell stands between a client and the server to do this. */
function withHome(path: string): string {
  return path.replace(/^~(?=[\\/])/, homedir);
}

/** Some clients start servers in the home folder or `/`, which nobody means to search. */
function workingFolder(): string {
  const folder = realPath(process.cwd());
  if (folder !== realPath(homedir()) && folder !== parse(folder).root) return folder;
  const hint =
    "Give the project's folder as a root: `dowse mcp /path/to/project` in the client's configuration.";
  throw new DowseError(
    "no_root",
    `The server has no root: it was started in ${folder}, which is not a project`,
    hint,
  );
}
