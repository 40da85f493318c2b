import { accessSync, constants, realpathSync } from "node:fs";
import { join } from "node:path";
import { DowseError, errnoOf, type RunResult } from "@dowse/base";
import { type GitOptions, gitFailure, runGit } from "./runner.ts";

export type CommandOptions = Omit<GitOptions, "cwd" | "signal">;

const NO_FILTER = { clean: "", smudge: "", process: "", required: "false" };
const CLEAR_UP_MS = 60_000;
/** git warns of a folder or file that it may not look at, and then succeeds without it. */
const DENIED =
  /^(?:warning: could not open directory '(.+)'|(?!warning: |error: |fatal: )(.+)): Permission denied$/gm;

/** Real paths, after every redirection: a `.git` file or link, `commondir` and `core.worktree`. */
export interface GitFolders {
  workTree: string;
  gitDir: string;
  /** Where objects and refs are. It differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

/** The repository that holds `folder`, if any, for the length of one request. `program` is from `findGit`. */
export async function findRepository(
  program: string,
  folder: string,
  signal?: AbortSignal,
): Promise<Repository | undefined> {
  const ask = ["--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"];
  const result = await runGit(program, ["rev-parse", ...ask], { cwd: folder, signal });
  if (/not a git repository \(or any/.test(result.stderr)) return undefined;
  if (/must be run in a work tree/.test(result.stderr)) {
    const hint = "Use a clone that has files checked out.";
    throw new DowseError("bad_path", `${folder} is a bare repository, with no work tree`, hint);
  }
  if (result.exitCode !== 0) throw gitFailure("rev-parse", result);
  const paths = result.stdout.toString().split("\n").slice(0, -1);
  if (paths.length !== 3)
    throw new DowseError("bad_path", "The repository's path holds a line end", "Rename the folder.");
  const [workTree = "", gitDir = "", commonDir = ""] = paths.map((path) => realpathSync.native(path));
  return new Repository(program, { workTree, gitDir, commonDir }, signal);
}

/** Runs commands at the top of one work tree. Paths going in and out are relative to it. */
export class Repository {
  /** Hears of each path in the work tree that git could not read, and so may have said nothing true about. */
  onDenied: (path: string) => void = () => {};
  private filters: Promise<Set<string>> | undefined;

  constructor(
    private readonly program: string,
    readonly layout: GitFolders,
    private readonly signal?: AbortSignal,
  ) {}

  /** For clearing up, which must go on after the request has been cancelled. */
  uninterrupted(): Repository {
    return new Repository(this.program, this.layout, AbortSignal.timeout(CLEAR_UP_MS));
  }

  /** Any exit code resolves. */
  async attempt(args: readonly string[], options: CommandOptions = {}): Promise<RunResult> {
    if (options.writes) return this.spawn(args, options);
    // No flag turns filters off, so each is emptied by name.
    const filtersOff = [...(await this.filterNames())].flatMap((name) =>
      Object.entries(NO_FILTER).map(([key, value]) => [`filter.${name}.${key}`, value]),
    );
    const config = { ...Object.fromEntries(filtersOff), ...options.config };
    const result = await this.spawn(args, { ...options, config });
    for (const [, folder, file = ""] of result.stderr.matchAll(DENIED)) this.onDenied(folder ?? file);
    return result;
  }

  /** Without a warning, git takes a file that it may not read for changed or deleted. */
  checkReadable(changed: readonly { path: string }[]): void {
    for (const { path } of changed) {
      try {
        accessSync(join(this.layout.workTree, path), constants.R_OK);
      } catch (error) {
        if (errnoOf(error) === "EACCES") this.onDenied(path);
      }
    }
  }

  async bytes(args: readonly string[], options?: CommandOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.exitCode !== 0 && !result.stopped) throw gitFailure(args[0] ?? "", result);
    return result.stdout;
  }

  async text(args: readonly string[], options?: CommandOptions): Promise<string> {
    return (await this.bytes(args, options)).toString();
  }

  /** The output of a command given `-z`. */
  async records(args: readonly string[], options?: CommandOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\0").slice(0, -1);
  }

  /** The filters that git's config defines. */
  filterNames(): Promise<Set<string>> {
    this.filters ??= this.findFilters();
    return this.filters;
  }

  private spawn(args: readonly string[], options: CommandOptions): Promise<RunResult> {
    const { workTree, gitDir } = this.layout;
    // Pinned, because discovery from the work tree could lead to a repository other than the one that was checked.
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: workTree, ...options.env };
    return runGit(this.program, args, { ...options, env, cwd: workTree, signal: this.signal });
  }

  private async findFilters(): Promise<Set<string>> {
    const result = await this.spawn(["config", "-z", "--name-only", "--get-regexp", "^filter\\."], {});
    if (result.exitCode !== 0 && result.exitCode !== 1) throw gitFailure("config", result);
    const keys = result.stdout.toString();
    if (keys.includes("\ufffd")) {
      const hint = "Remove that filter from git's config.";
      throw new DowseError("refused", "A git filter's name is not UTF-8, so it cannot be turned off", hint);
    }
    return new Set(keys.split("\0").flatMap((key) => /^filter\.(.*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  }
}
