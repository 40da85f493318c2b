import {
  DowseError,
  findProgram,
  type Host,
  type Program,
  type RunOptions,
  type RunResult,
  run,
  runFailure,
} from "@dowse/base";

export interface GitOptions extends RunOptions {
  cwd: string;
  /** Settings that beat every config file. */
  config?: Readonly<Record<string, string>> | undefined;
  /** The user asked for a change, so git's hooks and filters run as they would at a terminal. */
  writes?: boolean | undefined;
}

/** The first that takes settings from GIT_CONFIG_COUNT. `-c` cannot name a driver that has `=` in its name. */
const OLDEST = { major: 2, minor: 31 };

export const GIT_INSTALL_HINT = `Install git ${OLDEST.major}.${OLDEST.minor} or later from https://git-scm.com/downloads, or name it in DOWSE_GIT_PATH.`;

export const PARTIAL_CLONE_HINT =
  "This is a partial clone, and reading never fetches. Run `git fetch --refetch --no-filter` to get what it lacks.";

/** git takes this spelling on every system. On Windows it cannot open `os.devNull`. */
export const NO_FILE = "/dev/null";

/** What `git rev-parse --local-env-vars` lists, then what changes how paths and diffs are read. */
const UNSET = Object.fromEntries(
  `ALTERNATE_OBJECT_DIRECTORIES CONFIG CONFIG_PARAMETERS OBJECT_DIRECTORY DIR WORK_TREE IMPLICIT_WORK_TREE
   GRAFT_FILE INDEX_FILE NO_REPLACE_OBJECTS REPLACE_REF_BASE PREFIX INTERNAL_SUPER_PREFIX SHALLOW_FILE COMMON_DIR
   NAMESPACE ATTR_SOURCE EXTERNAL_DIFF DIFF_OPTS LITERAL_PATHSPECS GLOB_PATHSPECS NOGLOB_PATHSPECS ICASE_PATHSPECS`
    .split(/\s+/)
    .map((name) => [`GIT_${name}`, undefined]),
);

const ALWAYS = {
  env: { ...UNSET, LANGUAGE: "en", GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: ":" },
  config: {
    "core.fsmonitor": "",
    "core.quotePath": "false",
    "color.ui": "never",
    "diff.orderFile": NO_FILE,
    "submodule.recurse": "false",
  },
};

const READING = {
  env: {
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    // A partial clone would fetch a missing object, through whatever program its remote names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
  },
  config: {
    "core.hooksPath": NO_FILE,
    "diff.autoRefreshIndex": "false",
    "diff.suppressBlankEmpty": "false",
    "log.follow": "false",
    "log.showSignature": "false",
    "i18n.logOutputEncoding": "UTF-8",
  },
};

/** The user's git, never one that the project being searched could have put on PATH. */
export function findGit(host: Host): Promise<Program> {
  return findProgram({ variable: "DOWSE_GIT_PATH", names: ["git"], examine }, host);
}

async function examine(path: string): Promise<{ version: string }> {
  const result = await run(path, ["--version"], { timeoutMs: 10_000 });
  if (result.exitCode !== 0) throw runFailure("git", result);
  const [, version, major, minor] = /^git version ((\d+)\.(\d+)\S*)/.exec(result.stdout.toString()) ?? [];
  if (!version) throw new Error("it is not git");
  if ((Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0)
    throw new Error(`version ${version} is too old`);
  return { version };
}

/**
 * The one way dowse runs git. Unless `writes` is set it takes no lock, runs no hook, reaches no remote and reads
 * paths literally. That is enough for `grep` and `ls-files`; a command that compares content with the working
 * tree also runs filters, so it goes through `Repository`. Any exit code resolves.
 */
export async function runGit(
  program: string,
  args: readonly string[],
  options: GitOptions,
): Promise<RunResult> {
  const { config, writes, env, ...rest } = options;
  const mode = writes ? undefined : READING;
  const settings = Object.entries({ ...ALWAYS.config, ...mode?.config, ...config });
  // The user's own entries stay. Ours follow them, and so win.
  const inherited = entryCount(env?.GIT_CONFIG_COUNT ?? process.env.GIT_CONFIG_COUNT);
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${inherited + index}`, key],
    [`GIT_CONFIG_VALUE_${inherited + index}`, value],
  ]);
  return run(program, ["--no-pager", ...args], {
    ...rest,
    // Killed outright, git would leave its locks behind.
    killSignal: writes ? "SIGTERM" : "SIGKILL",
    env: {
      ...ALWAYS.env,
      ...mode?.env,
      ...env,
      ...Object.fromEntries(numbered),
      GIT_CONFIG_COUNT: String(inherited + settings.length),
    },
  });
}

function entryCount(variable: string = ""): number {
  if (/^\s*\d*$/.test(variable)) return Number(variable);
  throw new DowseError(
    "setup",
    `GIT_CONFIG_COUNT is "${variable}", which is not a count`,
    "Mend it or unset it.",
  );
}

/** git's own words say best what is wrong with a repository. */
export function gitFailure(command: string, result: RunResult): DowseError {
  const said = result.stderr.trim() || result.stdout.toString().trim();
  if (result.signal || !said) return runFailure(`git ${command}`, result);
  const brief = said.length > 4_000 ? `${said.slice(0, 1_000)}\n…\n${said.slice(-3_000)}` : said;
  const [code, hint] = /dubious ownership|unsafe repository/.test(said)
    ? (["setup", "If you trust the repository, do as git says."] as const)
    : /promisor remote|lazy fetching disabled/.test(said)
      ? (["setup", PARTIAL_CLONE_HINT] as const)
      : (["engine_failed", "Mend what git reports and try again."] as const);
  return new DowseError(code, `git ${command} failed: ${brief}`, hint);
}
