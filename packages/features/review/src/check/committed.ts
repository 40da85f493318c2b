import { DowseError, pathArguments } from "@dowse/base";
import type { Request } from "@dowse/core";
import { type Checkout, openAround } from "@dowse/core/git";
import { changedFiles, headCommit, readBlobs, type StatusEntry } from "@dowse/git";
import { decodeText, type Source } from "@dowse/sources";

/** What git knows of the files being checked, by their paths in a source. */
export class Committed {
  private status: Promise<StatusEntry[]> | undefined;

  private constructor(
    private readonly checkout: Checkout,
    private readonly source: Source,
  ) {}

  /** The error instead, if `path` is in no repository that this call may use. */
  static async around(
    request: Request,
    source: Source,
    path: string | undefined,
  ): Promise<Committed | DowseError> {
    try {
      return new Committed((await openAround(request, path)).checkout, source);
    } catch (error) {
      request.signal.throwIfAborted();
      if (error instanceof DowseError) return error;
      throw error;
    }
  }

  /** Staged, unstaged and untracked files inside the source. */
  async changed(): Promise<string[]> {
    const top = this.checkout.pathOf(this.source.root);
    const prefix = top && `${top}/`;
    const inside = (await this.entries()).filter(({ path }) => path.startsWith(prefix));
    return this.checkout.visible(inside).map(({ path }) => path.slice(prefix.length));
  }

  /** Each file's text at HEAD, under its old name if it has been renamed. A new file is left out. */
  async textsAtHead(paths: readonly string[]): Promise<{ path: string; text: string }[]> {
    const { checkout } = this;
    const head = paths.length > 0 && (await headCommit(checkout.repository));
    if (!head) return [];
    const renamed = (await this.entries()).filter((entry) => entry.oldPath && !checkout.hides(entry));
    const names = paths.map((path) => {
      const name = checkout.pathOf(this.source.absolute(path));
      return renamed.find((entry) => entry.path === name)?.oldPath ?? name;
    });
    const hashes = new Map<string | undefined, string | undefined>();
    for (const batch of pathArguments(names)) {
      for (const record of await checkout.repository.records(["ls-tree", "-z", head, "--", ...batch])) {
        const [, hash, name] = /^\d+ blob (\w+)\t(.*)$/s.exec(record) ?? [];
        hashes.set(name, hash);
      }
    }
    const known = paths.flatMap((path, index) => {
      const hash = hashes.get(names[index]);
      return hash ? { path, hash } : [];
    });
    const blobs = await readBlobs(
      checkout.repository,
      known.map(({ hash }) => hash),
    );
    return known.map(({ path }, index) => ({
      path,
      text: decodeText(blobs[index] ?? Buffer.alloc(0), checkout.request.encoding) ?? "",
    }));
  }

  private entries(): Promise<StatusEntry[]> {
    this.status ??= changedFiles(this.checkout.repository);
    return this.status;
  }
}
