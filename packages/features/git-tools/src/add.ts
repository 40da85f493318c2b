import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DowseError, isInside, listed, realPath } from "@dowse/base";
import { type Checkout, resolveSides } from "@dowse/core/git";
import { compare, gitFailure, type Repository } from "@dowse/git";

/** For commands that only read, but take the pathspecs that `git add` is given. */
const WITH_MAGIC = { env: { GIT_LITERAL_PATHSPECS: undefined } };

export async function add(
  checkout: Checkout,
  { files }: { files: string[] },
): Promise<{ staged: string[]; leftOut: string[] }> {
  const { repository } = checkout;
  const paths = files.map((file) => admit(checkout, file));
  const named = paths.filter((path) => checkout.hides({ path }));
  if (named.length === paths.length) {
    const message = `Nothing was staged: ${listed(named)} may hold secrets, going by name`;
    throw new DowseError(
      "secret_file",
      message,
      "Stage it with git itself, or start the server with --allow-secrets.",
    );
  }
  const before = await indexEntries(repository);
  const isFile = (path: string): boolean => before.has(path) || existsSync(checkout.absolute(path));
  const pathspecs = paths
    .filter((path) => !named.includes(path))
    .map((path) => (isFile(path) ? literal(path) : `./${path}`));

  // git stages the other files before it reports an ignored one, so it is asked first.
  await stage(repository, ["--dry-run"], pathspecs);
  const listing = ["ls-files", "-z", "--modified", "--deleted", "--others", "--exclude-standard", "--"];
  const changed = [...new Set(await repository.records([...listing, ...pathspecs], WITH_MAGIC))];
  const secret = await secretAmong(checkout, changed);
  const safe = changed.filter((path) => !secret.has(path));
  if (secret.size === 0) await stage(repository, [], pathspecs);
  // Only a tracked file in an ignored folder needs the force: the list holds no ignored file.
  else if (safe.length > 0) await stage(repository, ["--force"], safe.map(literal));

  const after = await indexEntries(repository);
  const staged = [...new Set([...after.keys(), ...before.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  const shown = (some: Iterable<string>): string[] =>
    [...new Set(some)].sort().map((path) => checkout.shown(path));
  return { staged: shown(staged), leftOut: shown([...named, ...secret]) };
}

function literal(path: string): string {
  return `:(literal)${path}`;
}

/** A link is staged as a link, so only the folders above it are followed. */
function admit(checkout: Checkout, written: string): string {
  const named = resolve(checkout.folder, written);
  const real = join(realPath(dirname(named)), basename(named));
  const { workTree } = checkout.repository.layout;
  if (isInside(workTree, real) && !/(^|\/)\.git(\/|$)/i.test(checkout.pathOf(real)))
    return checkout.pathOf(real) || ".";
  if (realPath(real) === workTree) return ".";
  throw new DowseError(
    "bad_path",
    `${written} is outside the repository's files`,
    `Give a path inside ${workTree}.`,
  );
}

async function secretAmong(checkout: Checkout, paths: string[]): Promise<Set<string>> {
  if (checkout.request.access.allowSecrets) return new Set();
  const deleted = await checkout.repository.records(["ls-files", "-z", "--deleted"]);
  const sides = { ...(await resolveSides(checkout.repository, {})), untracked: true };
  const mayBeRenamed = deleted.length > 0 && [...deleted, ...paths].some((path) => checkout.hides({ path }));
  const changes = mayBeRenamed
    ? await compare(checkout.repository, sides, (comparison) => comparison.files())
    : [];
  const renamed = new Set(
    changes.filter((file) => checkout.hides(file)).flatMap(({ path, oldPath }) => [path, oldPath]),
  );
  return new Set(paths.filter((path) => renamed.has(path) || checkout.hides({ path })));
}

async function stage(repository: Repository, flags: string[], pathspecs: string[]): Promise<void> {
  const args = ["add", "--all", ...flags, "--pathspec-from-file=-", "--pathspec-file-nul"];
  const result = await repository.attempt(args, { writes: true, input: pathspecs.join("\0") });
  if (result.exitCode === 0) return;
  const unknown = /pathspec '(?::\(literal\)|\.\/)?(.*)' did not match/.exec(result.stderr)?.[1];
  if (unknown)
    throw new DowseError(
      "bad_path",
      `Nothing was staged: ${unknown} matches no file`,
      "git_status shows the files that have changed.",
    );
  const ignored = /ignored by one of your .*\n((?:(?!hint:).+\n)+)/.exec(result.stderr)?.[1];
  if (!ignored) throw gitFailure("add", result);
  const message = `Nothing was staged: git ignores ${listed(ignored.trimEnd().split("\n"))}`;
  throw new DowseError("refused", message, "Leave it out, or change .gitignore.");
}

/** Asked of the index itself, because `git add` succeeds whether or not it staged anything. */
async function indexEntries(repository: Repository): Promise<Map<string, string>> {
  const records = await repository.records(["ls-files", "-z", "--stage"]);
  return new Map(records.map((record) => [record.slice(record.indexOf("\t") + 1), record]));
}
