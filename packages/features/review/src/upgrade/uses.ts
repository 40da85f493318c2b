// Finds the lines of the project that an upgrade breaks, by following each name in them under both versions.
import { groupBy, listed } from "@dowse/base";
import { excerpt, type Request } from "@dowse/core";
import { anyOf, type ReferenceFact, readReferences, type SymbolFact } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { factsOf, selectCode } from "@dowse/symbols";
import { PackageFiles } from "@dowse/targets";
import { baseOf, follow, holderOf, isType, unaliased } from "./chains.ts";
import { type Changes, calleeOf, type ExportChange, offeredBy, signaturesOf } from "./changes.ts";
import { CodeTree } from "./code-tree.ts";
import { originOf } from "./guesses.ts";
import { type CodeFile, type Item, memberOf } from "./items.ts";
import {
  argumentsAt,
  type Breakage,
  breakageOf,
  fits,
  hasNamed,
  passesOn,
  type Signature,
} from "./signatures.ts";
import { findModule, type PackageName } from "./versions.ts";

/** A name that is used more often than this on values of unknown type is a common one, and is only counted. */
const MAX_NAMESAKES = 3;

/** Adds the project's uses to each change. `alias` is what the project calls the package, if not by its name. */
export async function addUses(
  request: Request,
  { before, after, changes }: { before: CodeTree; after: CodeTree; changes: Changes },
  published: PackageName,
  alias: string | undefined,
): Promise<void> {
  const names = [...before.entryPoints.keys()];
  const roots = names.filter((name) => !names.some((other) => other !== name && isInModule(name, other)));
  if (roots.length === 0) {
    request.report.add(
      "unsupported",
      `${published.name} has no module that can be read, so no use of it was checked.`,
    );
    return;
  }
  const aliases = alias ? [alias, alias.replaceAll("-", "_")] : [];
  const members = groupBy(
    changes.all.filter(({ owner }) => owner?.kind === "declaration"),
    ({ name }) => name,
  );
  // A file can be handed one of the package's values without importing it.
  const needles = [...roots, ...aliases, ...members.keys()].map((text) => ({ text }));
  const { source, files } = await selectCode(request, {}, anyOf(needles));
  const code = files.filter(({ path }) => published.languages.includes(languageOfPath(path)?.id ?? ""));
  const facts = await factsOf(request, source, code);
  const listing = new PackageFiles(source.root, [...facts.keys()], request.encoding);
  const [old, now] = [before, after].map((tree) => {
    const find = (specifier: string) => {
      const written = aliases.find((one) => isInModule(specifier, one));
      return findModule(tree, written ? roots[0] + specifier.slice(written.length) : specifier);
    };
    return new CodeTree(listing, facts, { tree, find });
  }) as [CodeTree, CodeTree];

  const checks = [...old.files.values()].map((file) => {
    request.signal.throwIfAborted();
    const successor = now.files.get(file.path) as CodeFile;
    const check = new FileCheck(before, changes, file, successor, source.shown(file.path));
    check.run(members);
    return check;
  });
  const common: string[] = [];
  const unplaced = checks.flatMap((check) => check.namesakes);
  for (const [name, namesakes] of groupBy(unplaced, (one) => one.name)) {
    if (namesakes.length > MAX_NAMESAKES) common.push(`${name} (${namesakes.length})`);
    else for (const { record } of namesakes) record();
  }
  if (common.length > 0)
    request.report.add(
      "left_out",
      `Members of these names changed, and the project uses the names on values of unknown type: ${listed(common, 8)}.`,
    );
  const unfollowed = checks.flatMap((check) => check.unfollowed);
  if (unfollowed.length > 0)
    request.report.add(
      "unsupported",
      `These names were not checked, because the old version declares them in no way that dowse can read: ${listed([...new Set(unfollowed)], 8)}.`,
    );
}

/** JavaScript takes any number of arguments, whatever a function declares. */
function isUntyped(signatures: Signature[]): boolean {
  return signatures.some(
    ({ parameters, rules }) => rules.anyTypes?.includes("") && parameters.every(({ type }) => !type),
  );
}

function isInModule(module: string, outer: string): boolean {
  return module.startsWith(outer) && /^($|[/.:])/.test(module.slice(outer.length));
}

/** One file of the project, as it is on top of the old version and of the new. */
class FileCheck {
  /** Names taken from one of the package's modules that were not found there. */
  readonly unfollowed: string[] = [];
  /** Uses that have nothing but their name in common with a change. */
  readonly namesakes: { name: string; record(): void }[] = [];
  /** What the file names of the package. */
  private readonly named = new Set<Item>();

  constructor(
    /** The old version of the package. */
    private readonly dependency: CodeTree,
    private readonly changes: Changes,
    private readonly old: CodeFile,
    private readonly now: CodeFile,
    private readonly shownPath: string,
  ) {}

  run(changedMembers: ReadonlyMap<string, ExportChange[]>): void {
    this.checkImports();
    const unknown = readReferences(this.old.facts.references).filter((reference) => !this.check(reference));
    this.checkSubtypes();
    if (this.named.size === 0) return;
    for (const reference of unknown) this.guess(reference, changedMembers.get(reference.name) ?? []);
  }

  /** With no owner to go by, a changed member of the same name may be meant. */
  private guess(reference: ReferenceFact, candidates: ExportChange[]): void {
    const { name, receiver = "", scope, line, column } = reference;
    const call = candidates.length > 0 ? argumentsAt(this.old, line, column, name) : undefined;
    // A call that the old member could not take is of something else.
    const mayBeMeant = (olds: Signature[]): boolean =>
      !call || olds.length === 0 || fits(call, olds) || isUntyped(olds);
    const breaking = candidates.filter(
      (change) => mayBeMeant(signaturesOf(change.old)) && this.breakage(reference, change),
    );
    const [first] = breaking;
    const origin = first && originOf(receiver, this.old, scope, this.dependency);
    if (!first || origin === "elsewhere") return;
    const types = [...this.named].filter(({ kind }) => kind === "declaration");
    const ofNamedType = breaking.find(({ old }) => types.some((type) => memberOf(type, name) === old));
    const record = (): void => this.record(ofNamedType ?? first, line, "possible");
    if (origin === "dependency" || (ofNamedType && reference.kind === "call")) record();
    else this.namesakes.push({ name, record });
  }

  private isInPackage(item: Item | undefined): item is Item {
    return item?.tree === this.dependency;
  }

  private checkImports(): void {
    for (const { module, name, scope, line } of this.old.facts.imports ?? []) {
      const old = this.old.tree.resolveModule(module, this.old, scope);
      if (!this.isInPackage(old)) continue;
      this.named.add(old);
      const now = this.now.tree.resolveModule(module, this.now, scope);
      if (old.kind === "module" && !now)
        this.record(this.changes.note(undefined, old.name, old, undefined), line, "certain");
      // A default import does not spell what it takes, so it is no reference.
      const taken = name === "default" ? memberOf(old, name) : undefined;
      if (taken && now && !memberOf(now, "default"))
        this.record(this.changes.note(old, "default", taken, undefined), line, "certain");
    }
  }

  /** False if what the name is a member of is not known. */
  private check(reference: ReferenceFact): boolean {
    const { name, receiver, scope, line, site } = reference;
    if (receiver === undefined || site === "alias") {
      const [old, now] = [this.old, this.now].map((file) =>
        receiver === undefined ? file.tree.lookUp(name, file, scope) : follow(receiver, file, scope)?.item,
      );
      // Importing a default that is gone gives the module itself, which is no successor.
      const isLost = old?.kind === "declaration" && now?.kind === "module" && !memberOf(now, "default");
      if (old) this.compare(reference, undefined, old, isLost ? undefined : now, "certain");
      return true;
    }
    if (receiver.startsWith("#")) return true;
    const [owner, successor] = [this.old, this.now].map((file) =>
      holderOf(follow(receiver, file, scope), name),
    );
    if (owner && (owner.item.kind === "foreign" || owner.wraps > 0)) return true;
    // A keyword argument names a field only of a type that has no constructor of its own.
    const isArgument = site === "key" && this.old.rules.api?.keywordArgument !== undefined;
    if (isArgument && (!owner || signaturesOf(calleeOf(owner.item)).length > 0)) return true;
    const old = owner && memberOf(owner.item, name);
    if (!owner || !old) {
      const isModule = this.isInPackage(owner?.item) && owner.item.kind === "module";
      if (isModule && owner.item.tree.entryPoints.has(owner.item.name))
        this.unfollowed.push(`${name} (${this.shownPath}:${line})`);
      return isModule || isArgument;
    }
    if (!this.isInPackage(old)) return true;
    // The owner is gone, which is reported where it is named, or it has a type that cannot be followed.
    if (!successor || successor.wraps > 0 || successor.item.kind === "foreign") return isArgument;
    const [was, is] = [owner, successor].map(({ item }) => item.tree.membersOf(item));
    const now = was?.get(name)?.isPublic
      ? offeredBy(successor.item, name, old)
      : memberOf(successor.item, name);
    const catchAll = is?.has(this.old.rules.api?.catchAll ?? "");
    const mayStillExist = !now && (catchAll || (is?.unknownSources ?? 0) > (was?.unknownSources ?? 0));
    this.compare(reference, owner.item, old, now, mayStillExist ? "possible" : "certain");
    return true;
  }

  private compare(
    reference: ReferenceFact,
    owner: Item | undefined,
    old: Item,
    now: Item | undefined,
    most: Breakage,
  ): void {
    const report = (change: ExportChange | undefined): void => {
      const breakage = change && this.breakage(reference, change);
      this.record(change, reference.line, breakage === "certain" ? most : breakage);
    };
    if (this.isInPackage(old)) {
      this.named.add(old);
      report(this.changes.note(owner, old.name, old, now));
    }
    // The project's own class can inherit its constructor from the package.
    const [callee, successor] = [calleeOf(old), calleeOf(now)];
    const isCalled = reference.kind === "call" || reference.kind === "new";
    if (!isCalled || callee === old || !this.isInPackage(callee) || !now || !successor) return;
    const [holder, name] = callee === unaliased(old) ? [owner, reference.name] : [old, callee.name];
    report(this.changes.note(holder, name, callee, successor));
    this.checkPassedOn(reference, unaliased(old), unaliased(now));
  }

  /** A constructor that takes any keyword most likely hands it to that of its base. */
  private checkPassedOn({ name, line, column }: ReferenceFact, old: Item, now: Item): void {
    const withBases = (type: Item): Item[] => {
      const types = new Set([type]);
      for (const one of types) types.add(baseOf(one) ?? one);
      return [...types];
    };
    for (const keyword of argumentsAt(this.old, line, column, name)?.named ?? []) {
      // Under each version, the first type whose constructor either takes it by name or rejects it.
      const [was, is] = [old, now].map((type) =>
        withBases(type).find((one) => !passesOn(keyword, signaturesOf(calleeOf(one)))),
      );
      const [before, after] = [calleeOf(was), calleeOf(is)];
      const takes = (callee: Item): boolean => signaturesOf(callee).some((one) => hasNamed(one, keyword));
      if (before !== calleeOf(old) && this.isInPackage(before) && after && takes(before) && !takes(after))
        this.record(this.changes.note(was, before.name, before, after), line, "possible");
    }
  }

  private breakage({ kind, name, line, column }: ReferenceFact, { old, now }: ExportChange): Breakage {
    if (!now) return "certain";
    if (kind === "import" || kind === "export") return undefined;
    if (old.kind === "declaration" && isType(old)) return kind === "implements" ? "certain" : undefined;
    const [olds, news] = [signaturesOf(old), signaturesOf(calleeOf(now))];
    const call = olds.length > 0 && news.length > 0 ? argumentsAt(this.old, line, column, name) : undefined;
    return call ? breakageOf(call, olds, news) : "possible";
  }

  /** A subtype must keep up with the methods that it overrides, and with the constructor that its own runs. */
  private checkSubtypes(): void {
    const { symbols } = this.old.facts;
    for (const symbol of symbols) {
      const type = symbols[symbol.parent ?? -1];
      for (const chain of type?.supertypes ?? []) {
        const [owner, successor] = [this.old, this.now].map(
          (file) => follow(chain, file, type?.parent)?.item,
        );
        if (!owner || !successor) continue;
        if (symbol.kind === "constructor") this.checkSuperCall(symbol, owner, successor);
        else if (symbol.kind === "method") this.checkOverride(symbol, owner, successor);
      }
    }
  }

  private checkOverride({ name, nameLine }: SymbolFact, owner: Item, successor: Item): void {
    const old = memberOf(owner, name);
    if (this.isInPackage(old) && old !== calleeOf(owner))
      this.record(this.changes.note(owner, name, old, memberOf(successor, name)), nameLine, "possible");
  }

  /** `super(…)` names nothing, so it is no reference. Where it is left out, it has no arguments. */
  private checkSuperCall({ nameLine, endLine }: SymbolFact, owner: Item, successor: Item): void {
    const [old, now] = [calleeOf(owner), calleeOf(successor)];
    if (!this.isInPackage(old) || !now) return;
    const { self, super: parent } = this.old.rules.syntax ?? {};
    const delegation = new RegExp(String.raw`\b(${self}|${parent})(?=\s*\()`);
    const offset = this.old.lines.slice(nameLine - 1, endLine).findIndex((text) => delegation.test(text));
    const line = nameLine + Math.max(offset, 0);
    const written = delegation.exec(this.old.lines[line - 1] ?? "");
    if (written && written[0] !== parent) return;
    const call = written
      ? argumentsAt(this.old, line, written.index + 1, written[0])
      : { positional: 0, named: [], isOpen: false, usesResult: false };
    const breakage = call && breakageOf(call, signaturesOf(old), signaturesOf(now));
    this.record(this.changes.note(owner, old.name, old, now), line, breakage);
  }

  private record(change: ExportChange | undefined, line: number, breakage: Breakage): void {
    const path = this.shownPath;
    if (!change || !breakage || change.uses.some((use) => use.path === path && use.line === line)) return;
    const text = excerpt(this.old.lines[line - 1]?.trim() ?? "", 100, 1);
    change.uses.push({ path, line, text, confidence: breakage === "certain" ? "resolved" : "possible" });
  }
}
