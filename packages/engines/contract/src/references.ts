import type { Chain } from "./chain.ts";

const KINDS = ["read", "call", "new", "write", "type", "import", "export", "extends", "implements"] as const;
const SITES = [
  "plain",
  "specifier",
  "aliased",
  "shorthand",
  "pattern",
  "key",
  "alias",
  "qualified",
  "label",
] as const;

export type ReferenceKind = (typeof KINDS)[number];

/**
 * How the name is written, which a rename must know.
 * - `specifier`: in an import or export list, where it also names the binding. `aliased`: there, before `as`.
 * - `shorthand`: `{ name }` in a literal, both a key and a value. `pattern`: the same when destructuring.
 * - `key`: `{ name: … }`, or a keyword argument.
 * - `alias`: a local name that stands for what `receiver` leads to.
 * - `qualified`: after the separator of a module path, as in `a::name`.
 * - `label`: in a `case`, where it is a member of `receiver` if that has one, and otherwise a bare name.
 */
export type ReferenceSite = (typeof SITES)[number];

export interface ReferenceFact {
  name: string;
  line: number;
  column: number;
  /** A type is only told from a `read` where the grammar's rules say so; what it resolves to settles the rest. */
  kind: ReferenceKind;
  site: ReferenceSite;
  /** What the name is a member of. Absent for a bare name. */
  receiver?: Chain | undefined;
  /** The index of the innermost enclosing symbol. */
  scope?: number | undefined;
  /** In code whose meaning the grammar cannot know, such as a macro's arguments. */
  uncertain?: boolean | undefined;
  /** For a call, in a language that tells overloads apart by their arguments. */
  argumentCount?: number | undefined;
}

/**
 * A file has some 50 references per kilobyte, so they are kept as text, which is small and quick to pass on.
 * `uses[i]` holds those of `names[i]`, and only the names asked for are ever unpacked.
 */
export interface PackedReferences {
  names: string[];
  uses: string[];
  receivers: Chain[];
}

// Numbers are written five bits to a character, in a range that JSON does not escape.
const LAST_DIGIT = 48;
const MORE_DIGITS = 93;
const NUMBERS_PER_USE = 5;
const FORMS = SITES.length * 2 * KINDS.length;

function digits(value: number): string {
  if (value < 32) return String.fromCharCode(LAST_DIGIT + value);
  return String.fromCharCode(MORE_DIGITS + (value & 31)) + digits(value >>> 5);
}

/** `references` must be in source order. */
export function packReferences(references: readonly ReferenceFact[]): PackedReferences {
  const byName = new Map<string, { uses: string; line: number }>();
  const receivers = new Map<Chain, number>();
  for (const {
    name,
    line,
    column,
    kind,
    site,
    receiver,
    scope,
    uncertain,
    argumentCount = -1,
  } of references) {
    const entry = byName.get(name) ?? { uses: "", line: 0 };
    if (entry.line === 0) byName.set(name, entry);
    if (receiver !== undefined && !receivers.has(receiver)) receivers.set(receiver, receivers.size);
    const form = (SITES.indexOf(site) * 2 + (uncertain ? 1 : 0)) * KINDS.length + KINDS.indexOf(kind);
    entry.uses +=
      digits(line - entry.line) +
      digits(column) +
      digits(form + (argumentCount + 1) * FORMS) +
      digits(receiver === undefined ? 0 : (receivers.get(receiver) as number) + 1) +
      digits((scope ?? -1) + 1);
    entry.line = line;
  }
  return {
    names: [...byName.keys()],
    uses: Array.from(byName.values(), ({ uses }) => uses),
    receivers: [...receivers.keys()],
  };
}

/** The uses of one name, or of all, in source order. */
export function readReferences(packed: PackedReferences | undefined, name?: string): ReferenceFact[] {
  if (!packed) return [];
  if (name !== undefined) return unpack(packed, packed.names.indexOf(name));
  return packed.names
    .flatMap((_, index) => unpack(packed, index))
    .sort((a, b) => a.line - b.line || a.column - b.column);
}

export function countReferences(packed: PackedReferences | undefined): number {
  let numbers = 0;
  for (const uses of packed?.uses ?? []) {
    for (let at = 0; at < uses.length; at++) if (uses.charCodeAt(at) < MORE_DIGITS) numbers++;
  }
  return numbers / NUMBERS_PER_USE;
}

function unpack({ names, uses, receivers }: PackedReferences, index: number): ReferenceFact[] {
  const text = uses[index] ?? "";
  let at = 0;
  const next = (): number => {
    const code = text.charCodeAt(at++);
    return code < MORE_DIGITS ? code - LAST_DIGIT : code - MORE_DIGITS + next() * 32;
  };
  const references: ReferenceFact[] = [];
  for (let line = 0; at < text.length; ) {
    line += next();
    const column = next();
    const counted = next();
    const form = counted % FORMS;
    const receiver = next();
    const scope = next();
    const written = Math.floor(form / KINDS.length);
    references.push({
      name: names[index] as string,
      line,
      column,
      kind: KINDS[form % KINDS.length] as ReferenceKind,
      site: SITES[written >> 1] as ReferenceSite,
      receiver: receiver === 0 ? undefined : receivers[receiver - 1],
      scope: scope === 0 ? undefined : scope - 1,
      uncertain: (written & 1) === 1,
      ...(counted >= FORMS && { argumentCount: Math.floor(counted / FORMS) - 1 }),
    });
  }
  return references;
}
