import { existsSync } from "node:fs";
import { DowseError, hasCode, holdsLine, isWithin, linesWithEnds, listed } from "@dowse/base";
import type { Request } from "@dowse/core";
import { type Checkout, inResultOrder, openAround, resolveSides } from "@dowse/core/git";
import type { SymbolFact } from "@dowse/engine";
import { compare, type FileChange, INDEX, listTree, lookUp, type Sides, WORK_TREE } from "@dowse/git";
import { sourceFile, Tier } from "@dowse/sources";
import { dottedName, parseLocator, qualifiedName, symbolAsPath, symbolsOfText } from "@dowse/symbols";
import { diffArrays } from "diff";
import { hunksBetween } from "../symbol-text.ts";
import { type ChangeSet, joinChanges } from "./change.ts";
import { describeChange } from "./describe.ts";
import { GitChange, pathFilter, unknownPath } from "./git-change.ts";
import type { DiffInput, DiffOutput } from "./operation.ts";

const LOCKFILE =
  /(\.lockb?|-lock\.(json|yaml)|\.lock\.json|(^|\/)(go\.sum|npm-shrinkwrap\.json|gradle\.lockfile))$/;

export async function runDiff(given: DiffInput, request: Request): Promise<DiffOutput> {
  const input = await withBarePath(given, request);
  const symbol = await diffedSymbol(request, input.path);
  const { checkout, path } = await openAround(request, symbol?.path ?? input.path);
  // Like git, it covers the whole repository from any folder in it.
  const within = input.path === undefined ? "" : path;
  const sides = { ...(await resolveSides(checkout.repository, input)), untracked: true };
  const isWanted = pathFilter(within, input.filePattern, within || checkout.pathOf(checkout.folder));
  return withChanges([{ checkout, sides }], { within, isWanted }, [], async ([own, ...inSubmodules]) => {
    const change =
      inSubmodules.length === 0 ? (own as ChangeSet) : joinChanges(own as ChangeSet, inSubmodules);
    if (change.files.length === 0 && within !== "") await refuseUnknown(checkout, sides, within);
    request.report.explain("listed the changed files");
    return describeChange(request, symbol ? await narrowToSymbol(request, change, symbol) : change, input);
  });
}

/** Compares each repository and then its submodules. Every comparison must stay open for as long as `work` runs. */
function withChanges(
  [next, ...pending]: readonly { checkout: Checkout; sides: Sides }[],
  scope: { within: string; isWanted(path: string): boolean },
  done: readonly ChangeSet[],
  work: (changes: readonly ChangeSet[]) => Promise<DiffOutput>,
): Promise<DiffOutput> {
  if (!next) return work(done);
  const { checkout, sides } = next;
  const { prefix = "" } = sides;
  const isWanted = (path: string): boolean => scope.isWanted(prefix + path);
  return compare(checkout.repository, sides, async (comparison) => {
    const all = await comparison.files();
    const files = all.filter((file) => isWanted(file.path) || isWanted(file.oldPath ?? file.path));
    const nested = comparison.nestedRepositories.filter(isWanted).map((folder) => checkout.shown(folder));
    if (nested.length > 0)
      checkout.request.report.add(
        "left_out",
        `Not compared, being untracked repositories of their own: ${listed(nested)}.`,
      );
    checkout.skipUncompared(comparison, isWanted);
    const visible = inResultOrder(checkout.visible(files));
    const noteOn = await notesOn(checkout, visible, prefix ? "" : scope.within);
    const change = new GitChange(checkout, comparison, visible, noteOn);

    const isInScope = (path: string): boolean => isWithin(prefix + path, scope.within);
    for (const submodule of sides.to === WORK_TREE ? await checkout.submodules(isInScope) : []) {
      const path = checkout.pathOf(submodule.absolute(""));
      // From the commit that the other side records, if it has moved on from that and still has it.
      const recorded = all.find((file) => file.path === path)?.before?.hash;
      const from = recorded && (await lookUp(submodule.repository, `${recorded}^{commit}`));
      const inner = await resolveSides(submodule.repository, { from });
      pending.push({
        checkout: submodule,
        sides: { ...inner, untracked: true, prefix: `${prefix}${path}/` },
      });
    }
    return withChanges(pending, scope, prefix && visible.length === 0 ? done : [...done, change], work);
  });
}

/** As in `git diff src` and `git diff main src`: a last word that names a file, folder or symbol, and no revision, is the path. */
async function withBarePath(input: DiffInput, request: Request): Promise<DiffInput> {
  const side = input.to === undefined ? "from" : "to";
  const word = input[side];
  if (input.path !== undefined || word === undefined || !(word.includes("#") || isPath(word, request)))
    return input;
  const { checkout } = await openAround(request);
  return (await lookUp(checkout.repository, word)) ? input : { ...input, [side]: undefined, path: word };
}

/** One that the caller may not see is not looked for, so that the reply cannot tell whether it exists. */
function isPath(word: string, { access }: Request): boolean {
  try {
    return existsSync(access.admit(word).real);
  } catch (error) {
    if (error instanceof DowseError) return false;
    throw error;
  }
}

/** A mistyped path must not look like "no changes". */
async function refuseUnknown(checkout: Checkout, sides: Sides, path: string): Promise<void> {
  if (existsSync(checkout.absolute(path))) return;
  for (const side of [sides.from, sides.to].filter((one) => one !== INDEX && one !== WORK_TREE))
    if ((await listTree(checkout.repository, side, path)).length > 0) return;
  throw unknownPath(checkout.shown(path));
}

/** Why each file that gets one line gets no more. Naming a dependency or build folder as `path` opens it up. */
async function notesOn(
  { repository }: Checkout,
  files: readonly FileChange[],
  within: string,
): Promise<(file: FileChange) => string | undefined> {
  const input = files.map(({ path }) => `${path}\0`).join("");
  const attributes = input
    ? await repository.records(["check-attr", "-z", "--stdin", "linguist-generated"], { input })
    : [];
  const isNamed = sourceFile(`${within}/`).tier === Tier.foreign;
  const generated = new Set(files.filter((_, index) => /^(set|true)$/.test(attributes[index * 3 + 2] ?? "")));
  return (file) => {
    const { path, before, after, binary } = file;
    const modes = [before?.mode, after?.mode];
    if (modes.includes("160000")) return "submodule";
    if (modes.includes("120000")) return "link";
    if (binary) return "binary";
    if (LOCKFILE.test(path)) return "lockfile";
    if (path === within) return undefined;
    if (generated.has(file)) return "generated";
    const { tier, intent } = sourceFile(path);
    return tier === Tier.foreign && !isNamed
      ? ({ vendor: "vendored", build: "build output" }[intent as string] ?? "generated")
      : undefined;
  };
}

// A symbol as the `path` of a diff.

interface DiffedSymbol {
  path: string;
  name: string;
  /** Why the working tree does not have it. That is an error only if neither side has it. */
  absence?: DowseError;
}

interface DiffSide {
  /** With their ends. */
  lines: string[];
  /** The symbol's declarations. */
  parts: SymbolFact[];
}

async function diffedSymbol(
  request: Request,
  written: string | undefined,
): Promise<DiffedSymbol | undefined> {
  try {
    return await symbolAsPath(request, written);
  } catch (error) {
    const { path, symbol, at } = parseLocator(request, written as string);
    const isAbsent = hasCode(error, "not_found") || hasCode(error, "bad_path");
    if (!isAbsent || path === undefined || symbol === undefined || at) throw error;
    return { path, name: dottedName(symbol), absence: error };
  }
}

/** The part of one file's change that lies in the symbol. */
async function narrowToSymbol(
  request: Request,
  change: ChangeSet,
  { name, absence }: DiffedSymbol,
): Promise<ChangeSet> {
  const [file] = change.files;
  const [texts] = file ? await change.texts([file]) : [];
  const sideOf = async (path = "", text = ""): Promise<DiffSide> => {
    const symbols = (text && (await symbolsOfText(request, path, text))?.symbols) || [];
    const named = symbols.filter((symbol) => qualifiedName(symbol) === name);
    const isEnding = (symbol: SymbolFact): boolean =>
      absence !== undefined && qualifiedName(symbol).endsWith(`.${name}`);
    return {
      lines: linesWithEnds(text),
      parts: named.length > 0 ? named : symbols.filter(isEnding),
    };
  };
  const before = await sideOf(file?.oldPath ?? file?.path, texts?.before);
  const after = await sideOf(file?.path, texts?.after);
  const names = [...before.parts, ...after.parts].map(qualifiedName);
  if (absence && names.length === 0) throw absence;
  // A file whose text is not compared has no smaller part to show.
  if (!file || !texts) return change;

  const hunks = hunksBetween(withSymbolUnchanged(before, after), after.lines.join(""));
  if (hunks.length === 0) return { files: [], texts: async () => [], patches: async () => [] };
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return {
    files: [{ ...file, added: count("+"), removed: count("-") }],
    texts: async (files) => files.map(() => texts),
    async patches() {
      const [whole = ""] = await change.patches();
      const body = hunks.flatMap(({ header, lines }) => [header, ...lines]);
      return [`${[whole.split("\n@@ ", 1)[0], ...body].join("\n")}\n`];
    },
    tree: async (side) => change.tree?.(side),
    covers: (symbol) => names.some((one) => `${qualifiedName(symbol)}.`.startsWith(`${one}.`)),
  };
}

/** The new file with only the symbol's changes undone. Hunks from it have the new file's line numbers. */
function withSymbolUnchanged(before: DiffSide, after: DiffSide): string {
  const holds = ({ parts }: DiffSide, at: number): boolean => parts.some((part) => holdsLine(part, at));
  const kept: string[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const { value, added, removed } of diffArrays(before.lines, after.lines)) {
    for (const line of value) {
      if (removed ? holds(before, oldLine) : !added || !holds(after, newLine)) kept.push(line);
      if (!added) oldLine++;
      if (!removed) newLine++;
    }
  }
  return kept.join("");
}
