import { posix } from "node:path";
import { DowseError, isWithin } from "@dowse/base";
import { withheldFrom } from "@dowse/core";
import { type Checkout, patchesOf } from "@dowse/core/git";
import { type Comparison, compare, type FileChange, INDEX, WORK_TREE } from "@dowse/git";
import type { ProjectVersion } from "@dowse/references";
import { compileFilters, sourceFile } from "@dowse/sources";
import { isRegular, withTexts } from "../contents.ts";
import type { ChangedFile, ChangeSet, Texts } from "./change.ts";

/** A version that differs from the working tree in more files than this is not held in memory. */
const MAX_OVERLAID_FILES = 10_000;

export class GitChange implements ChangeSet {
  readonly files: readonly ChangedFile[];
  private readonly origins = new Map<ChangedFile, FileChange>();

  constructor(
    private readonly checkout: Checkout,
    private readonly comparison: Comparison,
    changes: readonly FileChange[],
    /** Why a file's symbols are not compared, if they are not. */
    private readonly noteOn: (change: FileChange) => string | undefined,
  ) {
    for (const change of changes) {
      const { path, oldPath, status, added, removed, before, after } = change;
      const note =
        noteOn(change) ??
        (before && after && before.mode !== after.mode ? `mode ${before.mode} to ${after.mode}` : undefined);
      const paths = { path: checkout.shown(path), ...(oldPath && { oldPath: checkout.shown(oldPath) }) };
      this.origins.set({ ...paths, status, added, removed, ...(note && { note }) }, change);
    }
    this.files = [...this.origins.keys()];
  }

  patches(): Promise<string[]> {
    return patchesOf(this.checkout, this.comparison, [...this.origins.values()], 3);
  }

  async texts(files: readonly ChangedFile[]): Promise<(Texts | undefined)[]> {
    const changes = files.map((file) => this.origins.get(file) as FileChange);
    const sides = changes
      .filter((change) => !this.noteOn(change))
      .flatMap((change) =>
        (["before", "after"] as const).flatMap((side) =>
          change[side] ? [{ change, side, path: change.path, hash: change[side].hash }] : [],
        ),
      );
    const texts = new Map<FileChange, Texts | undefined>(sides.map(({ change }) => [change, {}]));
    for (const { change, side, text, problem } of await withTexts(this.checkout, sides)) {
      if (problem) this.checkout.request.report.skipFile(this.checkout.shown(change.path), problem);
      if (text === undefined) texts.delete(change);
      else Object.assign(texts.get(change) ?? {}, { [side]: text });
    }
    return changes.map((change) => texts.get(change));
  }

  /** Any version is the working tree with some files put back, so the text index serves it too. */
  async tree(side: keyof Texts): Promise<ProjectVersion | undefined> {
    const { checkout } = this;
    const { request, repository } = checkout;
    const from = side === "before" ? this.comparison.sides.from : this.comparison.sides.to;
    const { source, path: folder } = request.access.locate(repository.layout.workTree);
    const isWithheld = withheldFrom(request, source);
    const all =
      from === WORK_TREE
        ? []
        : await compare(repository, { from, to: WORK_TREE, untracked: from !== INDEX }, (one) =>
            one.entries(),
          );
    const differing = all.filter(
      (file) => !checkout.hides(file) && !isWithheld(posix.join(folder, file.path)),
    );
    if (differing.length > MAX_OVERLAID_FILES) {
      request.report.add(
        "limit",
        "These revisions are too far from the working tree to look for callers and tests. Check one of them out first.",
      );
      return undefined;
    }
    const present = differing.flatMap(({ path, before }) =>
      isRegular(before) && before.hash ? [{ path, hash: before.hash }] : [],
    );
    const overlay = new Map<string, string | undefined>(
      differing.map(({ path }) => [posix.join(folder, path), undefined]),
    );
    for (const { path, text } of await withTexts(checkout, present))
      overlay.set(posix.join(folder, path), text);
    return { source, folder, overlay };
  }
}

/** Tests whether a path lies in the folder `within` and fits the globs, which are relative to `base`. */
export function pathFilter(
  within: string,
  filePattern: string[] | undefined,
  base: string = within,
): (path: string) => boolean {
  const matches = compileFilters({ filePattern }, base);
  return (path) => isWithin(path, within) && (matches?.(sourceFile(path)) ?? true);
}

export function unknownPath(path: string): DowseError {
  const hint = "The name-only view lists the files that changed.";
  return new DowseError("bad_path", `${path} does not exist on either side`, hint);
}
