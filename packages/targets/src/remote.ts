import { DowseError } from "@dowse/base";
import { type GitOptions, lookUp, NO_FILE, Repository, runGit } from "@dowse/git";
import type { FetchJob, ResolvedTarget } from "./cache.ts";
import { errorSummary, FETCH_TIMEOUT_MS } from "./client.ts";
import { writeTree } from "./git-tree.ts";
import { prepareLocalRepository } from "./revision.ts";
import type { RepositorySpec } from "./spec.ts";
import { mayUseHost, type Target, type TargetContext } from "./target.ts";

const FULL_HASH = /^([\da-f]{40}|[\da-f]{64})$/;
const SHA256_DIGITS = 64;
/** What a fetch without credentials keeps of the user's git settings: how to reach the network. */
const NETWORK_SETTING = /^(http\.(?:proxy|sslcainfo|sslcapath|sslbackend)) (.*)$/gm;
const MISSING_OR_PRIVATE =
  /not found|does not appear to be a git|could not read Username|Authentication failed|denied/i;
const NO_PROMPTS = {
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "force",
};

export async function prepareRepository(spec: RepositorySpec, context: TargetContext): Promise<Target> {
  const { address, url, host, ref = "HEAD" } = spec;
  if (!host) return prepareLocalRepository(spec, context);
  const anonymous = !mayUseHost(context, host);
  if (anonymous && !url.startsWith("https://github.com/")) {
    const hint = `If you trust it with your git credentials, start the server with --allow-host ${host}.`;
    throw new DowseError("refused", `The server may not fetch ${address}`, hint);
  }
  // Kept apart, so that a private repository fetched with credentials does not reach a caller who has none.
  const keyOf = (name: string): string => `${anonymous ? "public" : "remote"} ${url} ${name}`;
  const git = await context.git();
  const resolve = async (job: FetchJob): Promise<ResolvedTarget> => {
    const remote = new RemoteRepository(git, spec, anonymous, context, job);
    await remote.open();
    const commit = FULL_HASH.test(ref) ? ref : await remote.commitOf(ref);
    return {
      key: keyOf(commit),
      name: `${address}#${commit}`,
      fill: async (writer) => writeTree(await remote.fetch(commit), commit, writer, job),
    };
  };
  const request = { key: keyOf(ref), name: `${address}#${ref}`, moving: !FULL_HASH.test(ref), resolve };
  return { ...(await context.cache.obtain(request, context)), isPackage: false };
}

/** One remote, reached from an empty bare repository. */
class RemoteRepository {
  private readonly options: GitOptions;

  constructor(
    private readonly git: string,
    private readonly spec: RepositorySpec,
    private readonly anonymous: boolean,
    { roots }: TargetContext,
    private readonly job: FetchJob,
  ) {
    this.options = {
      cwd: job.scratch,
      signal: job.signal,
      timeoutMs: FETCH_TIMEOUT_MS,
      // `file` is for the user's own `insteadOf` rules.
      env: { ...NO_PROMPTS, GIT_DIR: job.scratch, GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file" },
      config: {
        "gc.auto": "0",
        "maintenance.auto": "false",
        "fetch.unpackLimit": "1",
        // An allowed host must not send the server on to another. GitHub redirects only to itself, after a rename.
        ...(roots.confined && spec.host !== "github.com" && { "http.followRedirects": "false" }),
      },
    };
  }

  async open(): Promise<void> {
    await this.run(["init", "--quiet", "--bare", "--template="]);
    if (!this.anonymous) return;
    const { stdout } = await runGit(
      this.git,
      ["config", "--get-urlmatch", "http", this.spec.url],
      this.options,
    );
    const kept = [...stdout.toString().matchAll(NETWORK_SETTING)].map(([, key, value]) => [key, value]);
    this.options.config = { ...this.options.config, ...Object.fromEntries(kept) };
    this.options.env = {
      ...this.options.env,
      GIT_ALLOW_PROTOCOL: "https",
      GIT_CONFIG_GLOBAL: NO_FILE,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: "0",
      // curl reads .netrc from here.
      HOME: this.job.scratch,
      NETRC: undefined,
    };
  }

  async commitOf(ref: string): Promise<string> {
    const listing = await this.run(["ls-remote", "--", this.spec.url, ref, `${ref}^{}`]);
    const hashes = new Map(listing.split("\n").map((line) => line.split("\t").reverse() as [string, string]));
    const commit = [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`]
      .flatMap((name) => [hashes.get(`${name}^{}`), hashes.get(name)])
      .find((hash) => hash && FULL_HASH.test(hash));
    if (commit) return commit;
    const hint = /^[\da-f]{4,}$/.test(ref)
      ? "A remote finds a commit only by its full hash."
      : "Give a branch, a tag or a full commit hash. Tags often start with v.";
    throw new DowseError("bad_input", `${this.spec.address} has no branch or tag ${ref}`, hint);
  }

  async fetch(commit: string): Promise<Repository> {
    // Only the remote's answer tells which hash it uses. The repository is still empty, so it can change its own.
    if (commit.length === SHA256_DIGITS) {
      await this.run(["config", "core.repositoryFormatVersion", "1"]);
      await this.run(["config", "extensions.objectFormat", "sha256"]);
    }
    await this.run(["fetch", "--quiet", "--depth=1", "--no-tags", "--", this.spec.url, commit]);
    const { scratch, signal } = this.job;
    const repository = new Repository(
      this.git,
      { workTree: scratch, gitDir: scratch, commonDir: scratch },
      signal,
    );
    if (await lookUp(repository, `${commit}^{commit}`)) return repository;
    throw new DowseError("bad_input", `${commit} is not a commit`, "Give a branch, a tag or a commit.");
  }

  private async run(args: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await runGit(this.git, args, this.options);
    if (exitCode === 0) return stdout.toString();
    const { address, host } = this.spec;
    if (/not our ref|couldn't find remote ref|unadvertised object/.test(stderr))
      throw new DowseError("bad_input", `${address} has no commit ${args.at(-1)}`, "Check the hash.");
    if (MISSING_OR_PRIVATE.test(stderr)) {
      const hint = this.anonymous
        ? `Check the name. For a private repository, start the server with --allow-host ${host}.`
        : "Check the name, and that `git ls-remote` reaches it without a prompt.";
      throw new DowseError(
        "bad_input",
        `${address} does not exist, or needs a login: ${errorSummary(stderr)}`,
        hint,
      );
    }
    const hint = "Check the network and try again. --offline uses what is cached.";
    throw new DowseError("remote", `${address} could not be reached: ${errorSummary(stderr)}`, hint);
  }
}
