import { posix } from "node:path";
import { DowseError, linesWithEnds, withSlashes } from "@dowse/base";
import { clip, type Request, warnOfInvalidBytes } from "@dowse/core";
import { type Checkout, openRepoPath, pageOfPatch, patchBetween } from "@dowse/core/git";
import {
  type Commit,
  emptyTree,
  isShallow,
  listTree,
  lookUp,
  PARTIAL_CLONE_HINT,
  readBlobs,
  readCommits,
  resolveCommit,
  type TreeEntry,
} from "@dowse/git";
import { decode, encodingOf, endsLinesInCr, isMalformed, withoutLoneCrs } from "@dowse/sources";
import { shownCommit, sizeOfCommit } from "./read.ts";
import type { ShowOutput } from "./read-operations.ts";

/** A colon inside braces belongs to the revision, as in `main@{10:30}`, and `:/text` searches messages. */
const REVISION_AND_PATH = /^(?!:\/)(:[0-3](?=:)|(?:[^:{]|\{[^}]*\})*):(.*)$/s;

export async function show(
  input: { revision: string; repo_path?: string | undefined; offset?: number | undefined },
  request: Request,
): Promise<ShowOutput> {
  const checkout = await openRepoPath(request, input.repo_path);
  const [, revision = "", path] = REVISION_AND_PATH.exec(input.revision.replace(/\^\{tree\}$/, ":")) ?? [];
  if (path === undefined) return showCommit(checkout, input.revision, input.offset);
  const { kind, text } = await contentOf(checkout, await entryAt(checkout, revision, admit(checkout, path)));
  const whole = linesWithEnds(text);
  const longest = request.budget.inCharacters / 4;
  const lines = whole.map((line) => (line.length > longest ? `${clip(line, longest)}\n` : line));
  const { items, position } = request.budget.page(lines, input.offset, (line) => line.length);
  if (items.some((line, index) => line !== whole[position.offset - 1 + index]))
    request.report.add("truncated", "Very long lines were shortened.");
  return { kind, text: items.join(""), ...position };
}

async function showCommit(
  checkout: Checkout,
  revision: string,
  offset: number | undefined,
): Promise<ShowOutput> {
  const { request, repository } = checkout;
  const object = await lookUp(repository, revision);
  if (object && !(await lookUp(repository, `${object}^{commit}`))) {
    const message = `${revision} is a bare blob or tree, which has no name and so could be a secret file`;
    throw new DowseError("refused", message, "Name it as REV:path, such as HEAD:src/main.ts.");
  }
  const [found] = (await readCommits(repository, [await resolveCommit(repository, revision)])) as [Commit];
  const [parent, ...others] = found.parents;
  if (others.length > 0)
    request.report.add("repository", "This is a merge, and the patch is against its first parent.");
  if (!parent && (await isShallow(repository)))
    request.report.add(
      "shallow_clone",
      "This shallow clone has no parent for the commit, so every file shows as added.",
    );
  const sides = { from: parent ?? (await emptyTree(repository)), to: found.hash };
  const commit = shownCommit(request, found);
  const budget = request.budget.after([commit], sizeOfCommit);
  const { patch, ...position } = pageOfPatch(request, await patchBetween(checkout, sides, 3), offset, budget);
  return { kind: "commit", commit, text: patch, ...position };
}

/** As for git, a path starts at the top unless it starts with `./` or `../`. */
function admit(checkout: Checkout, written: string): string {
  const start = /^\.\.?(\/|$)/.test(written) ? checkout.pathOf(checkout.folder) : "";
  const path = posix.join(start || ".", withSlashes(written)).replace(/\/$/, "");
  if (/^\.\.(\/|$)/.test(path) || written.startsWith("/"))
    throw new DowseError(
      "bad_path",
      `${written} is outside the repository`,
      "Give a path from the repository's top.",
    );
  if (!checkout.hides({ path })) return path === "." ? "" : path;
  throw new DowseError(
    "secret_file",
    `${written} may hold secrets, going by its name, so it is not read`,
    "If it is safe to show, start the server with --allow-secrets.",
  );
}

/** An empty revision, or `:0` to `:3`, means the index. Any other must be a commit: a tree could be a secret folder. */
async function entryAt({ repository }: Checkout, revision: string, path: string): Promise<TreeEntry> {
  if (/^(:[0-3])?$/.test(revision)) {
    const hash = await lookUp(repository, `${revision || ":0"}:${path}`);
    if (hash) return { path, type: "blob", hash };
  } else {
    const commit = await resolveCommit(repository, revision.replace(/\^\{tree\}$/, ""));
    const [entry] = path
      ? await listTree(repository, commit, path)
      : [{ path, type: "tree", hash: commit } as const];
    if (entry) return entry;
  }
  const hint = `git_show ${revision.replace(/^(:[0-3])?$/, "HEAD")}: lists the top folder.`;
  throw new DowseError("bad_path", `${path} does not exist in ${revision || "the index"}`, hint);
}

async function contentOf(
  checkout: Checkout,
  { path, type, hash }: TreeEntry,
): Promise<Pick<ShowOutput, "kind" | "text">> {
  if (type === "commit") return { kind: "submodule", text: `${path} is a submodule, at commit ${hash}` };
  if (type === "tree") {
    const entries = await listTree(checkout.repository, hash);
    const shown = entries.filter((entry) => !checkout.hides({ path: posix.join(path, entry.path) }));
    return {
      kind: "folder",
      text: shown
        .map((entry) => `${entry.path.replaceAll("\n", "␊")}${entry.type === "blob" ? "" : "/"}\n`)
        .join(""),
    };
  }
  const [bytes] = await readBlobs(checkout.repository, [hash]);
  if (!bytes)
    throw new DowseError("setup", `The content of ${path} is not in this clone`, PARTIAL_CLONE_HINT);
  const encoding = encodingOf(bytes, checkout.request.encoding);
  if (!encoding) return { kind: "binary", text: `${path} is a binary file of ${bytes.length} bytes` };
  if (isMalformed(bytes, checkout.request.encoding)) warnOfInvalidBytes(checkout.request, [path]);
  const text = decode(bytes, encoding);
  return { kind: "file", text: endsLinesInCr(text) ? withoutLoneCrs(text) : text };
}
