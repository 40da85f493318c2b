import { existsSync } from "node:fs";
import { DowseError, groupBy, isInside, pathArguments, wayTo } from "@dowse/base";
import type { Request } from "@dowse/core";
import { type Checkout, openAround } from "@dowse/core/git";
import type { FileText } from "@dowse/engine";
import { changedFiles, headCommit, listTree, type StatusEntry } from "@dowse/git";
import { codeView, type Source } from "@dowse/sources";
import { withTexts } from "../contents.ts";

/** What git knows of the files being checked, by their paths in a source. */
export class Committed {
  private status: Promise<StatusEntry[]> | undefined;
  private inner: Promise<Committed[]> | undefined;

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

  /** Staged, unstaged and untracked files inside the source, and in its submodules. */
  async changed(): Promise<string[]> {
    const { checkout, source } = this;
    const inside = (await this.entries()).filter(({ path }) =>
      isInside(source.root, checkout.absolute(path)),
    );
    const paths = checkout.visible(inside).map(({ path }) => wayTo(source.root, checkout.absolute(path)));
    for (const submodule of await this.submodules()) paths.push(...(await submodule.changed()));
    return paths;
  }

  /** The paths that HEAD has and the disk does not, because the file was moved or deleted. */
  async vacated(): Promise<string[]> {
    const { checkout, source } = this;
    const paths = (await this.entries()).map(({ path, oldPath }) => checkout.absolute(oldPath ?? path));
    return paths.filter((path) => !existsSync(path)).map((path) => wayTo(source.root, path));
  }

  /** Each file's text at HEAD, under its old name if it has been renamed. A new file is left out. */
  async textsAtHead(paths: readonly string[]): Promise<FileText[]> {
    if (paths.length === 0) return [];
    const texts = await this.ownTextsAtHead(paths);
    for (const submodule of await this.submodules()) {
      const top = submodule.checkout.absolute("");
      texts.push(
        ...(await submodule.textsAtHead(paths.filter((path) => isInside(top, this.source.absolute(path))))),
      );
    }
    return texts;
  }

  private submodules(): Promise<Committed[]> {
    const { checkout, source } = this;
    this.inner ??= checkout
      .submodules((path) => isInside(source.root, checkout.absolute(path)))
      .then((all) => all.map((one) => new Committed(one, source)));
    return this.inner;
  }

  private async ownTextsAtHead(paths: readonly string[]): Promise<FileText[]> {
    const { checkout } = this;
    const head = await headCommit(checkout.repository);
    if (!head) return [];
    const renamed = (await this.entries()).filter((entry) => entry.oldPath && !checkout.hides(entry));
    const byName = groupBy(paths, (path) => {
      const name = checkout.pathOf(this.source.absolute(path));
      return renamed.find((entry) => entry.path === name)?.oldPath ?? name;
    });
    const texts: FileText[] = [];
    for (const batch of pathArguments([...byName.keys()])) {
      const blobs = (await listTree(checkout.repository, head, ...batch)).filter(
        ({ type }) => type === "blob",
      );
      for (const { path: name, text = "" } of await withTexts(checkout, blobs)) {
        for (const path of byName.get(name) ?? []) texts.push({ path, text: codeView(path, text) ?? "" });
      }
    }
    return texts;
  }

  private entries(): Promise<StatusEntry[]> {
    this.status ??= changedFiles(this.checkout.repository);
    return this.status;
  }
}
