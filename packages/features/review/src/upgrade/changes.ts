// What differs between two versions of a package, as it is reached from their entry points.
import { addTo, listed } from "@dowse/base";
import { CALLABLE_KINDS, NAMESPACE_KINDS } from "@dowse/engine";
import { withoutLayout } from "../diff/compare-symbols.ts";
import type { DiffExport } from "../diff/operation.ts";
import { narrowed } from "../diff/truncation.ts";
import { declarationOf } from "../symbol-text.ts";
import { isType, unaliased } from "./chains.ts";
import type { CodeTree } from "./code-tree.ts";
import { type Item, type ItemDeclaration, type ItemPart, memberOf } from "./items.ts";
import { differences, type Signature, signatureOf, takes } from "./signatures.ts";

const IMPLEMENTED_KINDS = ["interface", "trait", "protocol"];

/** One thing of the old version that is gone, or is used in another way. */
export interface ExportChange {
  old: Item;
  now: Item | undefined;
  /** What users took it from, and by which name. Absent for a module that they import as a whole. */
  owner: Item | undefined;
  name: string;
  /** How it differs. Empty if it is gone. */
  details: string[];
  /** An entry point leads to it. Any other counts only if the project uses it. */
  isPublic: boolean;
  uses: NonNullable<DiffExport["callers"]>;
}

export class Changes {
  private readonly found = new Map<Item, ExportChange[]>();
  private readonly compared = new Set<Item>();
  /** The modules of the new version that offer each name. */
  private readonly offered = new Map<string, { module: Item; item: Item }[]>();

  constructor(before: CodeTree, after: CodeTree) {
    const pairs: [Item, Item][] = [];
    for (const [name, old] of before.entryPoints) {
      const now = after.entryPoints.get(name);
      if (now) pairs.push([old, now]);
      else if ([...before.membersOf(old).values()].some(({ isPublic }) => isPublic))
        this.note(undefined, name, old, undefined, true);
    }
    this.compareAll(pairs, true);
    // Values can reach a user in ways that no declaration shows, above all where there are no types.
    const tops = (tree: CodeTree): [string, Item][] =>
      [...tree.files.values()].flatMap((file) =>
        file.facts.symbols.flatMap(({ name, parent }, index): [string, Item][] => {
          const item = parent === undefined ? tree.declarationAt(file, index) : undefined;
          return item?.kind === "declaration" ? [[`${file.path} ${name}`, item]] : [];
        }),
      );
    const successors = new Map(tops(after));
    this.compareAll(
      tops(before).flatMap(([key, old]): [Item, Item][] =>
        successors.has(key) ? [[old, successors.get(key) as Item]] : [],
      ),
      false,
    );
  }

  get all(): ExportChange[] {
    return [...this.found.values()].flat();
  }

  /** The change from `old` to `now`, if a user could notice one. */
  note(
    owner: Item | undefined,
    name: string,
    old: Item,
    now: Item | undefined,
    isPublic: boolean = false,
  ): ExportChange | undefined {
    const known = this.found.get(old)?.find((one) => Boolean(one.now) === Boolean(now));
    if (known) return known;
    const details = now ? detailsOf(old, now) : [];
    if (now && details.length === 0) return undefined;
    const change = { old, now, owner, name, details, isPublic, uses: [] };
    addTo(this.found, old, change);
    return change;
  }

  describe({ old, now, owner, name, details, uses }: ExportChange): DiffExport {
    // The project's own class can inherit it.
    const declaredIn =
      old.kind === "declaration" && owner?.tree !== old.tree ? old.parts[0].symbol.container : undefined;
    const container = declaredIn ?? (owner?.kind === "declaration" ? owner.name : undefined);
    const elsewhere =
      now || container ? undefined : this.offered.get(name)?.find(({ item }) => item.kind === old.kind);
    const { path, line, endLine, kind } = placeOf(now ?? old);
    const change = now ? "signature" : "removed";
    const signatures = { oldSignature: textOf(old), signature: now && textOf(now) };
    return {
      ...narrowed({ name, kind, line, endLine, change, ...signatures }),
      path,
      ...(container && { container }),
      ...(owner?.kind === "module" && { module: owner.name }),
      ...(details.length > 0 && { details }),
      ...(elsewhere && {
        movedTo: placeOf(elsewhere.item).path,
        details: [`now in ${elsewhere.module.name}`],
      }),
      ...(uses.length > 0 && { callers: uses, callerCount: uses.length }),
    };
  }

  /** Breadth first, so that each thing goes by the shortest name that leads to it. */
  private compareAll(pairs: [Item, Item][], isPublic: boolean): void {
    for (const [old, now] of pairs) {
      if (this.compared.has(old)) continue;
      this.compared.add(old);
      if (now.kind === "module" && isPublic) this.noteOffers(now);
      for (const [name, member] of old.tree.membersOf(old)) {
        const was = member.isPublic ? member.item() : undefined;
        if (!was) continue;
        const is = offeredBy(now, name, was);
        this.note(old, name, was, is, isPublic);
        if (is) pairs.push([was, is]);
      }
    }
  }

  private noteOffers(module: Item): void {
    for (const [name, member] of module.tree.membersOf(module)) {
      const item = member.isPublic ? member.item() : undefined;
      if (item) addTo(this.offered, name, { module, item });
    }
  }
}

/** The successor of `was`, a public member of the old `owner`. One that the compiler now keeps from users is gone. */
export function offeredBy(owner: Item, name: string, was: Item): Item | undefined {
  const isChecked = was.kind === "declaration" && was.parts[0].file.rules.api?.isChecked;
  return isChecked && owner.tree.membersOf(owner).get(name)?.isPublic === false
    ? undefined
    : memberOf(owner, name);
}

/** What a call of it runs: a type's constructor, or the thing itself. */
export function calleeOf(called: Item | undefined): Item | undefined {
  const item = called && unaliased(called);
  if (item?.kind === "module") return memberOf(item, "default");
  if (item?.kind !== "declaration" || !isType(item)) return item;
  return memberOf(item, item.parts[0].file.rules.resolution?.constructorName ?? item.name);
}

export function signaturesOf(item: Item | undefined): Signature[] {
  if (item?.kind !== "declaration") return [];
  // An overload that is kept from users takes none of their calls.
  const parts = item.parts.some(({ symbol }) => symbol.exported)
    ? item.parts.filter(({ symbol }) => symbol.exported)
    : item.parts;
  return parts.flatMap((part) => signatureOf(part) ?? []);
}

function detailsOf(old: Item, now: Item): string[] {
  if (old.kind !== "declaration" || now.kind !== "declaration") return [];
  if (isType(old)) return isType(now) ? newDuties(old, now) : [];
  const [olds, news] = [signaturesOf(old), signaturesOf(calleeOf(now))];
  if (olds.length > 0 && news.length > 0) return differences(olds, news);
  const [[was], [is]] = [old.parts, now.parts];
  const { api = {} } = was.file.rules;
  if (NAMESPACE_KINDS.has(was.symbol.kind) || isType(now)) return [];
  const [wasCallable, isCallable] = [was, is].map(({ symbol }) => CALLABLE_KINDS.has(symbol.kind));
  // A variable can hold a function, so only a member says by its kind how it is used.
  if (wasCallable !== isCallable)
    return was.symbol.container && api.isChecked ? [`is now a ${is.symbol.kind}`] : [];
  const [before, after] = [declarationOf(was.symbol, was.file), declarationOf(is.symbol, is.file)];
  // Where parameters cannot be read, any change to the text may matter.
  if (wasCallable) return withoutLayout(before) === withoutLayout(after) ? [] : [`is now ${after}`];
  const [oldType, newType] = [before, after].map((text) => typeIn(text, old.name)) as [string, string];
  return newType === "" || takes(oldType, newType, api) || takes(newType, oldType, api)
    ? []
    : [`is now ${newType}, not ${oldType}`];
}

/** The members that an interface newly asks of whoever implements it. */
function newDuties(old: ItemDeclaration, now: ItemDeclaration): string[] {
  const isRequired = ({ file, symbol }: ItemPart): boolean =>
    file.rules.api?.required?.test(file.lines.slice(symbol.nameLine - 1, symbol.endLine).join(" ")) ?? false;
  const duties = (type: ItemDeclaration): string[] =>
    [...type.tree.membersOf(type)].flatMap(([name, member]) => {
      const item = member.item();
      return item?.kind === "declaration" && item.parts.some(isRequired) ? name : [];
    });
  if (!IMPLEMENTED_KINDS.includes(now.parts[0].symbol.kind)) return [];
  const known = new Set(duties(old));
  const added = duties(now).filter((name) => !known.has(name));
  return added.length > 0 ? [`must now have ${listed(added, 5)}`] : [];
}

/** A variable's declaration without its name, value and modifiers. */
function typeIn(declaration: string, name: string): string {
  const at = declaration.indexOf(name);
  const after = declaration.slice(at + name.length).replace(/^\??:?\s*|\s*(`.*|[,;])$/g, "");
  const before = /(\S+) $/.exec(declaration.slice(0, at))?.[1] ?? "";
  return after || before.replace(/^(const|let|var)$/, "");
}

function textOf(item: Item): string | undefined {
  return item.kind === "declaration" ? declarationOf(item.parts[0].symbol, item.parts[0].file) : undefined;
}

function placeOf(item: Item): Pick<DiffExport, "path" | "line" | "endLine" | "kind"> {
  if (item.kind === "foreign")
    return { path: item.file.path, line: item.line, endLine: item.line, kind: "export" };
  if (item.kind === "module") {
    const { files, folder = item.name } = item.location;
    return { path: files[0] ?? folder, line: 1, endLine: 1, kind: "module" };
  }
  const [{ file, symbol }] = item.parts;
  return { path: file.path, line: symbol.line, endLine: symbol.endLine, kind: symbol.kind };
}
