import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, pathArguments } from "@dowse/base";
import { type FileChange, parseChanges, patchHeaderOf, splitPatch } from "./diff-output.ts";
import { judgeFiltered } from "./filtered.ts";
import type { CommandOptions, Repository } from "./repository.ts";

export const INDEX = "the index";
export const WORK_TREE = "the working tree";

/** Each side is the hash of a commit or tree, or one of the two names above. The index may come first only against the working tree. */
export interface Sides {
  from: string;
  to: string;
  /** Count files that git does not track yet as added to the working tree. Not for use with the index. */
  untracked?: boolean;
  /** For a submodule: its folder and a slash, to go before each path in a patch. */
  prefix?: string;
}

/** Every choice that config could otherwise make, and every program that it could name. */
export const DIFF_FLAGS: readonly string[] = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--ignore-submodules=dirty",
  "--submodule=short",
  "--diff-algorithm=myers",
  "--indent-heuristic",
  "--inter-hunk-context=0",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "--find-renames",
  "-l0",
];

/** Two states of a repository, for as long as `work` runs. */
export async function compare<Result>(
  repository: Repository,
  sides: Sides,
  work: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  if (sides.to !== WORK_TREE) return work(new Comparison(repository, sides, {}));
  // git tells a touched file from a changed one by rewriting the index, so it is given a copy to rewrite.
  return inScratchFolder("index", async (scratch) => {
    const options = {
      env: { GIT_INDEX_FILE: copyIndex(repository, scratch) },
      config: { "diff.autoRefreshIndex": "true", "core.splitIndex": "false" },
    };
    const uncompared = await passOverFiltered(repository, options);
    const nested = sides.untracked ? await enterUntracked(repository, sides.from.length, options) : [];
    return work(new Comparison(repository, sides, options, nested, uncompared));
  });
}

export class Comparison {
  constructor(
    private readonly repository: Repository,
    readonly sides: Sides,
    private readonly options: CommandOptions,
    /** Untracked folders that are repositories of their own, and so no part of the comparison. */
    readonly nestedRepositories: readonly string[] = [],
    /** Filtered files that may have changed, and are taken to be as in the index. */
    readonly uncompared: readonly string[] = [],
  ) {}

  /** Always for the whole tree: narrowed to a path, git would take half of a rename for a new file. */
  async files(): Promise<FileChange[]> {
    const files = parseChanges(await this.diff(["--raw", "--numstat", "--no-abbrev", "-z"]).then(String));
    // git hashes working-tree files to find renames, but stores no object under those hashes.
    if (this.sides.to !== WORK_TREE) return files;
    for (const { after } of files) delete after?.hash;
    this.repository.checkReadable(files);
    return files;
  }

  /** Far quicker than `files`, for having no renames and no line counts. */
  async entries(): Promise<FileChange[]> {
    return parseChanges(await this.diff(["--raw", "--no-renames", "--no-abbrev", "-z"]).then(String));
  }

  /** The patch of each of `files`, as git printed it. A file in conflict may have none. */
  async patches(files: readonly FileChange[], context: number): Promise<Buffer[]> {
    const wanted = files.filter(({ status }) => status !== "unmerged");
    const paths = wanted.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]));
    const { prefix = "" } = this.sides;
    const flags = ["--patch", `--unified=${context}`, `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
    const [batch, ...more] = pathArguments(paths);
    let sections = splitPatch(batch && more.length === 0 ? await this.diff(flags, batch) : Buffer.alloc(0));
    // Too many to name, a name that is not UTF-8, or renames that pair up differently among fewer files.
    if (wanted.some((file) => !sections.has(patchHeaderOf(file, prefix))))
      sections = splitPatch(await this.diff(flags));
    return files.map((file) => sections.get(patchHeaderOf(file, prefix)) ?? Buffer.alloc(0));
  }

  private diff(flags: string[], paths: string[] = []): Promise<Buffer> {
    const args = ["diff", ...DIFF_FLAGS, ...flags, ...operandsOf(this.sides), "--", ...paths];
    return this.repository.bytes(args, this.options);
  }
}

function operandsOf({ from, to }: Sides): string[] {
  if (from === INDEX) return ["--ours"];
  if (to === INDEX) return ["--cached", from];
  return to === WORK_TREE ? [from] : [from, to];
}

function copyIndex({ layout }: Repository, folder: string): string {
  const [index, copy] = [join(layout.gitDir, "index"), join(folder, "index")];
  if (!existsSync(index)) return copy;
  // git distrusts entries as young as the index, so the copy must not look any newer.
  const written = Math.floor(statSync(index).mtimeMs / 1000);
  copyFileSync(index, copy);
  utimesSync(copy, written, written);
  return copy;
}

/** Marks the filtered files that only seem to have changed, and returns those of which that is not certain. */
async function passOverFiltered(repository: Repository, options: CommandOptions): Promise<string[]> {
  const touched = ["diff", ...DIFF_FLAGS, "--no-renames", "--name-only", "--diff-filter=M", "-z"];
  const { unchanged, unknown } = await judgeFiltered(repository, () => repository.records(touched, options));
  const input = [...unchanged, ...unknown].map((path) => `${path}\0`).join("");
  if (input)
    await repository.bytes(["update-index", "--assume-unchanged", "-z", "--stdin"], { ...options, input });
  return unknown;
}

/** An entry that matches nothing makes git read the file. Unlike `add -N`, this writes no object and enters no submodule. */
async function enterUntracked(
  repository: Repository,
  hashLength: number,
  options: CommandOptions,
): Promise<string[]> {
  const listing = await repository.bytes(["ls-files", "-z", "--others", "--exclude-standard"], options);
  // Latin-1 carries any bytes there and back.
  const paths = listing.toString("latin1").split("\0").slice(0, -1);
  const files = paths.filter((path) => !path.endsWith("/"));
  if (files.length > 0) {
    const placeholder = "f".repeat(hashLength);
    const input = Buffer.from(files.map((path) => `100644 ${placeholder}\t${path}\0`).join(""), "latin1");
    await repository.bytes(["update-index", "-z", "--index-info"], { ...options, input });
  }
  return paths.filter((path) => path.endsWith("/")).map((path) => Buffer.from(path, "latin1").toString());
}
