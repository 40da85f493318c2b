import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { counted, DowseError, isInside, type Program, realPath, wayTo, withSlashes } from "@dowse/base";
import {
  type Comparison,
  findGit,
  findRepository,
  GIT_INSTALL_HINT,
  isLinkedWorktree,
  type Repository,
  storageOf,
} from "@dowse/git";
import { gitIndexOf, isSecretPath } from "@dowse/sources";
import type { Request } from "../request/request.ts";
import type { Store } from "../request/store.ts";

export class GitProgram {
  private found: Program | undefined;

  constructor(private readonly store: Store) {}

  /** A failure is not remembered, so installing git needs no restart. */
  async path(): Promise<string> {
    if (!this.found?.available) this.found = await findGit(this.store.host);
    if (this.found.available) return this.found.path;
    throw new DowseError("setup", `git is not available: ${this.found.reason}`, GIT_INSTALL_HINT);
  }
}

/** A repository that this call may use, seen from one folder. */
export class Checkout {
  constructor(
    readonly request: Request,
    readonly repository: Repository,
    /** What the caller's paths are relative to. */
    readonly folder: string,
  ) {
    repository.onDenied = (path) => {
      if (!this.hides({ path })) request.report.skipFile(this.shown(path), "permission denied");
    };
  }

  /** A path of the repository as results show it. */
  shown(path: string): string {
    return wayTo(this.folder, this.absolute(path)) || ".";
  }

  absolute(path: string): string {
    return join(this.repository.layout.workTree, path);
  }

  /** The repository's name for an absolute path. */
  pathOf(absolute: string): string {
    return wayTo(this.repository.layout.workTree, absolute);
  }

  /** A file renamed from or to a secret name is hidden under both. */
  hides({ path, oldPath = path }: { path: string; oldPath?: string | undefined }): boolean {
    const { access } = this.request;
    const { folders } = access;
    return [path, oldPath].some((name) => {
      // Only a forged index or tree holds such a name.
      if (/(^|\/)(\.\.|\.git)(\/|$)|^\//i.test(withSlashes(name))) return true;
      if (access.allowSecrets) return false;
      const root = folders.find((folder) => isInside(folder, this.absolute(name)));
      return isSecretPath(root ? wayTo(root, this.absolute(name)) : name);
    });
  }

  /** Leaves out the secret files, and says how many there were. */
  visible<File extends { path: string; oldPath?: string | undefined }>(files: readonly File[]): File[] {
    const shown = files.filter((file) => !this.hides(file));
    const hidden = files.length - shown.length;
    if (hidden > 0)
      this.request.report.add(
        "left_out",
        `Left out ${counted(hidden, "changed file")} that may hold secrets. --allow-secrets shows such files.`,
      );
    return shown;
  }

  skipUncompared({ uncompared }: Comparison, isWanted: (path: string) => boolean = () => true): void {
    const reason =
      "only its git filter, which dowse does not run, could tell whether it has changed. `git status` settles that";
    for (const path of uncompared)
      if (isWanted(path) && !this.hides({ path })) this.request.report.skipFile(this.shown(path), reason);
  }

  /** Those that are checked out. git is not asked to look inside, since it would then obey their config. */
  async submodules(isWanted: (path: string) => boolean): Promise<Checkout[]> {
    const { request } = this;
    const opened: Checkout[] = [];
    for (const { path, kind } of gitIndexOf(this.repository.layout.workTree).irregular) {
      const folder = this.absolute(path);
      if (kind !== "submodule" || !isWanted(path) || this.hides({ path: `${path}/` })) continue;
      if (realPath(folder) !== folder || !existsSync(join(folder, ".git"))) continue;
      try {
        const repository = await openRepository(request, folder);
        if (repository.layout.workTree === folder)
          opened.push(new Checkout(request, repository, this.folder));
      } catch (error) {
        request.signal.throwIfAborted();
        if (!(error instanceof DowseError)) throw error;
        request.report.skipFile(this.shown(path), error.message);
      }
    }
    return opened;
  }
}

/** For the git tools, whose paths are relative to `repo_path` as with `git -C`. */
export async function openRepoPath(request: Request, repoPath: string | undefined): Promise<Checkout> {
  const { source, path, isFile } = request.access.locate(repoPath);
  if (isFile)
    throw new DowseError("bad_path", `${repoPath} is a file`, "repo_path is the repository's folder.");
  const folder = source.absolute(path);
  const repository = await openRepository(request, folder);
  const { workTree } = repository.layout;
  return new Checkout(request, repository, isInside(workTree, folder) ? folder : workTree);
}

/** The repository that holds a path which may no longer exist, and its name for that path. */
export async function openAround(
  request: Request,
  written: string = ".",
): Promise<{ checkout: Checkout; path: string }> {
  const { access } = request;
  const { real } = access.admit(written);
  let folder = real;
  while (!existsSync(folder) || !statSync(folder).isDirectory()) folder = dirname(folder);
  const checkout = new Checkout(request, await openRepository(request, folder), access.base);
  return { checkout, path: isInside(checkout.repository.layout.workTree, real) ? checkout.pathOf(real) : "" };
}

async function openRepository(request: Request, folder: string): Promise<Repository> {
  const { access, store, signal } = request;
  const repository = await findRepository(await store.open(GitProgram).path(), folder, signal);
  if (!repository) {
    const hint = "Name a folder in a repository, or run `git init` there.";
    throw new DowseError("bad_path", `${folder} is not a git repository, nor inside one`, hint);
  }
  const { folders } = access;
  if (!access.confined) return repository;
  const { workTree, commonDir } = repository.layout;
  if (!folders.some((root) => isInside(root, workTree))) {
    const hint = "Make the whole repository a root: `dowse mcp --repository DIR` finds its top.";
    throw new DowseError(
      "outside_roots",
      `The work tree of the repository at ${folder} reaches outside the roots`,
      hint,
    );
  }
  const allowed =
    folders.includes(workTree) && isLinkedWorktree(repository) ? [...folders, commonDir] : folders;
  if ((await storageOf(repository)).every((path) => allowed.some((root) => isInside(root, path))))
    return repository;
  const hint = "Add the folder that holds its git directory, and any objects it borrows, as another root.";
  throw new DowseError(
    "outside_roots",
    `The repository at ${folder} keeps its git data outside the roots`,
    hint,
  );
}
