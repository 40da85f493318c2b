import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { DowseError, realPath, Workspace } from "@dowse/library";
import type { ServerOptions } from "./options.ts";

/** Decides the roots, and keeps one workspace for as long as they stay the same. */
export class Session {
  private current: Workspace | undefined;
  private readonly fixedFolders: string[];

  constructor(readonly options: ServerOptions) {
    const project = process.env.CLAUDE_PROJECT_DIR;
    this.fixedFolders = options.folders.length > 0 ? options.folders : project ? [project] : [];
    // A mistyped argument should stop the server now, rather than fail every call.
    if (options.folders.length > 0) this.workspace();
  }

  /** Never over HTTP, where a client's roots would let it choose any folder of the server's machine. */
  get needsClientRoots(): boolean {
    return this.fixedFolders.length === 0 && !this.options.http;
  }

  workspace(clientRoots: readonly { uri: string }[] = []): Workspace {
    const offered = clientRoots.flatMap(({ uri }) => folderOf(uri) ?? []);
    const roots = [this.fixedFolders, offered].find((folders) => folders.length > 0) ?? [workingFolder()];
    if (this.current?.options.roots.join("\0") !== roots.join("\0")) {
      const { readOnly, allowSecrets, offline, allowedHosts } = this.options;
      const next = new Workspace({
        roots: roots as [string],
        confined: true,
        longLived: true,
        readOnly,
        allowSecrets,
        offline,
        allowedHosts,
      });
      void this.current?.close();
      this.current = next;
    }
    return this.current as Workspace;
  }

  async close(): Promise<void> {
    await this.current?.close();
  }
}

function folderOf(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return existsSync(path) ? path : undefined;
  } catch {
    return undefined;
  }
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
