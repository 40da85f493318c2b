import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { inScratchFolder, withSlashes } from "@dowse/base";
import type { Request } from "@dowse/core";
import { Checkout, GitProgram, inResultOrder } from "@dowse/core/git";
import { type Comparison, compare, type FileChange, gitFailure, Repository, runGit } from "@dowse/git";
import { sourceFile } from "@dowse/sources";
import type { Target } from "@dowse/targets";
import type { ChangeSet } from "../diff/change.ts";
import { GitChange, pathFilter, unknownPath } from "../diff/git-change.ts";
import type { DiffInput } from "../diff/operation.ts";

/** It beats a package's own attributes, which could otherwise rewrite its files or hide their changes. */
const ATTRIBUTES = "* -text -filter -ident !diff !working-tree-encoding\n";

/** Enters both folders in a throw-away repository, so that counts, renames and patches are git's own. */
export async function compareTargets<Result>(
  request: Request,
  { before, after }: { before: Target; after: Target },
  input: DiffInput,
  work: (change: ChangeSet) => Promise<Result>,
): Promise<Result> {
  const git = await request.store.open(GitProgram).path();
  return inScratchFolder("versions", async (gitDir) => {
    const at = (workTree: string): Repository =>
      new Repository(git, { workTree, gitDir, commonDir: gitDir }, request.signal);
    const treeOf = async ({ folder }: Target, index: string): Promise<string> => {
      const options = { env: { GIT_INDEX_FILE: join(gitDir, index) }, config: { "core.compression": "0" } };
      await at(folder).text(["add", "--all", "--force"], options);
      return (await at(folder).text(["write-tree"], options)).trim();
    };
    const made = await runGit(git, ["init", "--quiet", "--bare", "--template="], {
      cwd: gitDir,
      signal: request.signal,
    });
    if (made.exitCode !== 0) throw gitFailure("init", made);
    mkdirSync(join(gitDir, "info"));
    writeFileSync(join(gitDir, "info/attributes"), ATTRIBUTES);
    const sides = { from: await treeOf(before, "before"), to: await treeOf(after, "after") };
    const checkout = new Checkout(request, at(after.folder), after.folder);
    return compare(checkout.repository, sides, async (comparison) => {
      const files = inResultOrder(checkout.visible(await wantedFiles(comparison, [before, after], input)));
      const change = new GitChange(checkout, comparison, files, (file) => noteOn(file, after.isPackage));
      // Without its `tree`: the callers that matter are the project's, not the package's own.
      return work({
        files: change.files,
        texts: (some) => change.texts(some),
        patches: () => change.patches(),
      });
    });
  });
}

async function wantedFiles(
  comparison: Comparison,
  sides: Target[],
  { path = ".", filePattern }: DiffInput,
): Promise<FileChange[]> {
  const within = posix.normalize(`${withSlashes(path)}/`).replace(/^\.\/$|\/$/, "");
  // A mistyped path must not look like "no changes".
  if (/^(\/|\.\.(\/|$))/.test(within) || !sides.some(({ folder }) => existsSync(join(folder, within))))
    throw unknownPath(path);
  const isWanted = pathFilter(within, filePattern);
  return (await comparison.files()).filter(
    (file) => isWanted(file.path) || isWanted(file.oldPath ?? file.path),
  );
}

function noteOn({ path, binary }: FileChange, isPackage: boolean): string | undefined {
  if (binary) return "binary";
  const { intent } = sourceFile(path);
  if (intent === "generated" || /[.-]min\.[cm]?js$|\.map$/.test(path)) return "generated";
  return intent === "vendor" && !isPackage ? "vendored" : undefined;
}
