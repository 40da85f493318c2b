import { addTo } from "@dowse/base";
import type { Checkout } from "@dowse/core/git";
import { type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { compare, type FileChange, lookUp } from "@dowse/git";
import { languageOfPath } from "@dowse/languages";
import { codeView } from "@dowse/sources";
import { qualifiedName, symbolsOfText } from "@dowse/symbols";
import { blobsOf, withTexts } from "../contents.ts";
import { declarationOf, hunksBetween, Version } from "../symbol-text.ts";
import { followFile, MERGED, type Trail } from "./follow-file.ts";

const FIRST_WALK = 64;
const BATCH_COMMITS = 16;
const MAX_FILES_SEARCHED = 200;

/** By the hash of each version. */
type RevisionTexts = Map<string | undefined, string | undefined>;

/** A symbol in one version of its file: with its overloads, whose order and number may change. */
interface Found {
  name: string;
  isType: boolean;
  text: string;
  signature: string;
  /** Its text with the lines on either side, which fix where it starts and ends. */
  setting: string;
}

/**
 * Compares the symbol's own text before and after each commit of its file. `git log -L` follows line numbers
 * instead, so it loses a function that moves, and reports commits that only changed its neighbours.
 */
export class SymbolHistory {
  /** The commits listed so far, by the lines that they remove and add. */
  private readonly byChange = new Map<string, string[]>();

  constructor(
    private readonly checkout: Checkout,
    private readonly trail: Trail,
  ) {}

  async follow(start: string, path: string, latest: Found): Promise<void> {
    // Commits of a side branch may come in any order, so every name that the symbol has had stays in play.
    const names = [latest.name];
    let last = latest;
    for await (const { hash, file, texts } of this.commits(start, path)) {
      const [beforeText, afterText] = [texts.get(file.before?.hash), texts.get(file.after?.hash)];
      const after = await this.find(file.path, afterText, names, last);
      const merged = await Promise.all(
        (file.parents ?? []).map((side) => this.find(file.path, texts.get(side?.hash), names, after ?? last)),
      );
      if (merged.some((side) => side?.text === after?.text)) continue;
      if (after && merged.some(Boolean)) {
        if (this.trail.add({ hash, detail: MERGED, patch: patchOf(merged.find(Boolean), after) })) return;
        continue;
      }
      let before = await this.find(file.oldPath ?? file.path, beforeText, names, after ?? last);
      if (after && !before) {
        before = await this.formerSelf(after, file, beforeText, afterText);
        if (before) names.push(before.name);
      }
      if (after && !before) {
        const origin = await this.originOf(hash, file.path, after);
        const detail = origin ? `moved from ${this.checkout.shown(origin.path)}` : "added";
        this.trail.add({ hash, detail, patch: patchOf(origin?.found, after) });
        if (origin && !this.trail.isFull) await this.follow(origin.parent, origin.path, origin.found);
        return;
      }
      if (before && before.text !== after?.text) {
        const patch = patchOf(before, after);
        const isNew = !(await this.isBackport(hash, patch));
        if (isNew && this.trail.add({ hash, detail: detailOf(before, after), patch })) return;
      }
      last = before ?? last;
    }
  }

  /** Whether the same change is listed already, from another branch. One that was undone and made again is not. */
  private async isBackport(hash: string, patch: string): Promise<boolean> {
    const change = patch.match(/^[-+].*/gm)?.join("\n") ?? "";
    for (const twin of this.byChange.get(change) ?? []) {
      const args = ["rev-list", "--left-right", "--count", `${twin}...${hash}`];
      const sides = await this.checkout.repository.text(args);
      if (sides.split("\t").every((count) => Number(count) > 0)) return true;
    }
    addTo(this.byChange, change, hash);
    return false;
  }

  /** The symbol of one of these names in a text. Most commits leave it alone, and need no parse to show it. */
  async find(
    path: string,
    text: string | undefined,
    names: readonly string[],
    likely?: Found,
  ): Promise<Found | undefined> {
    if (!text || !names.some((name) => text.includes(ownName(name)))) return undefined;
    const isInPlace = likely?.setting && `\0\n${text}\n\0`.includes(likely.setting);
    if (isInPlace && text.indexOf(likely.text) === text.lastIndexOf(likely.text)) return likely;
    const version = await this.parse(path, text);
    return names.map((name) => foundIn(version, name)).find(Boolean);
  }

  private async *commits(
    start: string,
    path: string,
  ): AsyncGenerator<{ hash: string; file: FileChange; texts: RevisionTexts }> {
    // git cannot be paused, so it is asked again for more when the first few are not enough.
    for (let [done, most] = [0, FIRST_WALK]; ; most *= 8) {
      const touches: { hash: string; file: FileChange }[] = [];
      await followFile(this.checkout, start, path, (hash, file) =>
        touches.push({ hash, file }) < most ? undefined : "stop",
      );
      for (; done < touches.length; done += BATCH_COMMITS) {
        const batch = touches.slice(done, done + BATCH_COMMITS);
        const texts = await this.textsOf(batch.map(({ file }) => file));
        for (const touch of batch) yield { ...touch, texts };
      }
      if (touches.length < most) return;
    }
  }

  /** A symbol that left the file as this one came, with much the same text. */
  private async formerSelf(
    found: Found,
    { path, oldPath = path }: FileChange,
    beforeText = "",
    afterText = "",
  ): Promise<Found | undefined> {
    const [before, after] = await Promise.all([this.parse(oldPath, beforeText), this.parse(path, afterText)]);
    return likestOf(found, before, after);
  }

  /** Another file of the same commit that lost the symbol. */
  private async originOf(
    hash: string,
    path: string,
    found: Found,
  ): Promise<{ parent: string; path: string; found: Found } | undefined> {
    const { repository } = this.checkout;
    const parent = await lookUp(repository, `${hash}^`);
    if (!parent) return undefined;
    const files = (await compare(repository, { from: parent, to: hash }, (comparison) => comparison.files()))
      .filter((file) => file.path !== path && file.removed > 0 && !this.checkout.hides(file))
      .filter((file) => languageOfPath(file.path) === languageOfPath(path))
      .slice(0, MAX_FILES_SEARCHED);
    const texts = await this.textsOf(files);
    const word = ownName(found.name);
    for (const file of files) {
      const [before = "", after] = [texts.get(file.before?.hash), texts.get(file.after?.hash)];
      const former = before.includes(word) && (await this.formerSelf(found, file, before, after));
      if (former && `.${former.name}`.endsWith(`.${word}`))
        return { parent, path: file.oldPath ?? file.path, found: former };
    }
    return undefined;
  }

  private async textsOf(files: readonly FileChange[]): Promise<RevisionTexts> {
    const { checkout } = this;
    const versions = await withTexts(checkout, blobsOf(files));
    for (const { path, problem } of versions)
      if (problem) checkout.request.report.skipFile(`a version of ${checkout.shown(path)}`, problem);
    return new Map(versions.map(({ hash, text }) => [hash, text]));
  }

  private async parse(path: string, text: string): Promise<Version> {
    const found = text
      ? await symbolsOfText(this.checkout.request, this.checkout.shown(path), text)
      : undefined;
    return new Version(path, codeView(path, text) ?? text, found?.symbols ?? []);
  }
}

function ownName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(".") + 1);
}

function foundIn(version: Version, name: string): Found | undefined {
  const parts = version.symbols.filter((symbol) => qualifiedName(symbol) === name);
  const [first] = parts;
  if (!first) return undefined;
  return {
    name,
    isType: TYPE_KINDS.has(first.kind),
    text: parts.map((symbol) => version.textOf(symbol)).join("\n"),
    signature: parts.map((symbol) => declarationOf(symbol, version)).join("; "),
    setting: parts.length === 1 ? settingOf(version, first) : "",
  };
}

/** From the nearest line above that is not blank to the nearest below. NUL stands for either end of the file. */
function settingOf({ lines }: Version, { line, endLine }: SymbolFact): string {
  const padded = ["\0", ...lines, "\0"];
  const top = padded.findLastIndex((text, index) => index < line && text.trim() !== "");
  const bottom = padded.findIndex((text, index) => index > endLine && text.trim() !== "");
  return padded.slice(top, bottom + 1).join("\n");
}

/** Of the symbols that `before` has and `after` lacks, the one that shares most lines with `found`, if over half. */
function likestOf(found: Found, before: Version, after: Version): Found | undefined {
  const linesOf = ({ name, text }: Found): Set<string> =>
    new Set(
      text
        .replaceAll(ownName(name), "")
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => /\w/.test(line)),
    );
  const own = linesOf(found);
  const remaining = new Set(after.symbols.map(qualifiedName));
  let best: { found?: Found; share: number } = { share: 0.5 };
  for (const name of new Set(before.symbols.map(qualifiedName))) {
    const candidate = remaining.has(name) ? undefined : foundIn(before, name);
    if (!candidate) continue;
    const theirs = linesOf(candidate);
    const share = [...theirs].filter((line) => own.has(line)).length / Math.max(own.size, theirs.size);
    if (share > best.share) best = { found: candidate, share };
  }
  if (!best.found || best.found.isType === found.isType) return best.found;
  // A class may be most like the longest method of its former self, whose name may live on as an alias.
  const container = best.found.name.replace(/\.?[^.]*$/, "");
  return found.isType && !foundIn(after, container)?.isType ? foundIn(before, container) : undefined;
}

function patchOf(before: Found | undefined, after: Found | undefined): string {
  const textOf = (found: Found | undefined): string => (found ? `${found.text}\n` : "");
  return hunksBetween(textOf(before), textOf(after))
    .flatMap(({ lines }) => ["@@", ...lines])
    .join("\n");
}

function detailOf(before: Found, after: Found | undefined): string | undefined {
  if (!after) return "removed";
  if (before.name !== after.name) return `renamed from ${before.name}`;
  return before.signature === after.signature ? undefined : `signature was ${before.signature}`;
}
