import { quoteForGit } from "@dowse/base";

const STATUSES = {
  A: "added",
  // Only `--follow` looks for copies.
  C: "renamed",
  D: "deleted",
  M: "modified",
  T: "modified",
  R: "renamed",
  U: "unmerged",
} as const;

/** One side of a changed file. */
export interface FileVersion {
  /** 100644 or 100755 for a file, 120000 for a link, 160000 for a submodule. */
  mode: string;
  /** Absent if the content is only in the working tree. */
  hash?: string;
}

export interface FileChange {
  path: string;
  oldPath?: string;
  status: (typeof STATUSES)[keyof typeof STATUSES];
  before?: FileVersion;
  after?: FileVersion;
  /** The file at `oldPath` is still there. */
  copied?: true;
  /** In a merge: the file in each parent. `before` is the first of them that exists. */
  parents?: (FileVersion | undefined)[];
  added: number;
  removed: number;
  binary: boolean;
}

/** Reads the output of `--raw --no-abbrev -z`, with or without `--numstat`, and of `-c` with them. */
export function parseChanges(output: string): FileChange[] {
  const records = output.split("\0");
  const changes = new Map<string, FileChange>();
  for (let index = 0; index < records.length; index++) {
    const record = records[index] as string;
    const next = (): string => records[++index] as string;
    if (/^\n?:/.test(record)) {
      const change = rawChange(record, next);
      // A file in conflict may come twice, and the second time says more.
      changes.set(change.path, change);
      continue;
    }
    const [, added, removed, named] = /^(\d+|-)\t(\d+|-)\t(.*)$/s.exec(record) ?? [];
    if (named === undefined) continue;
    // A rename has no name here: its two follow.
    if (named === "") next();
    const counts = added === "-" ? { binary: true } : { added: Number(added), removed: Number(removed) };
    Object.assign(changes.get(named || next()) ?? {}, counts);
  }
  return [...changes.values()];
}

/** A colon for each parent, then all the modes, all the hashes and the letters. The commit's own come last. */
function rawChange(record: string, nextPath: () => string): FileChange {
  const fields = record.replace(/^\n?:+/, "").split(" ");
  const letter = (fields.pop() as string)[0] as keyof typeof STATUSES;
  const sides = fields.length / 2;
  const parents = fields.slice(0, sides).map((mode, side) => entryOf(mode, fields[sides + side] as string));
  const after = parents.pop();
  const before = parents.find(Boolean);
  const common = { ...(before && { before }), ...(after && { after }), added: 0, removed: 0, binary: false };
  if (parents.length > 1)
    return {
      path: nextPath(),
      status: !after ? "deleted" : before ? "modified" : "added",
      parents,
      ...common,
    };
  const moved = STATUSES[letter] === "renamed" && {
    oldPath: nextPath(),
    ...(letter === "C" && { copied: true as const }),
  };
  return { path: nextPath(), status: STATUSES[letter], ...moved, ...common };
}

function entryOf(mode: string, hash: string): FileVersion | undefined {
  if (Number(mode) === 0) return undefined;
  return /^0+$/.test(hash) ? { mode } : { mode, hash };
}

/** Each file's part of a patch, by its first line. A file that became a link has two parts, which are joined. */
export function splitPatch(patch: Buffer): Map<string, Buffer> {
  const starts = [...patch.toString("latin1").matchAll(/(?<=^|\n)(?:diff --git|\* Unmerged path) /g)];
  const sections = new Map<string, Buffer>();
  starts.forEach(({ index }, position) => {
    const section = patch.subarray(index, starts[position + 1]?.index);
    const header = section.toString("utf8", 0, section.indexOf("\n"));
    const earlier = sections.get(header);
    sections.set(header, earlier ? Buffer.concat([earlier, section]) : section);
  });
  return sections;
}

export function patchHeaderOf({ path, oldPath = path }: FileChange, prefix: string): string {
  return `diff --git ${quoteForGit(`a/${prefix}${oldPath}`)} ${quoteForGit(`b/${prefix}${path}`)}`;
}
