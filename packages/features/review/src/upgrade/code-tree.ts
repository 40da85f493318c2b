// The names in one body of code, and what each leads to. A tree is one version of a package, or a project on top of
// one. Following a name in the same way under two versions shows what an upgrade does to it.

import { posix } from "node:path";
import { addTo, getOrInsert, groupBy } from "@dowse/base";
import {
  CALLABLE_KINDS,
  type Chain,
  type FileFacts,
  type ImportFact,
  type SymbolFact,
  TYPE_KINDS,
} from "@dowse/engine";
import type { ModuleFinder, ModuleLocation, ProjectFiles } from "@dowse/languages/facts";
import { follow } from "./chains.ts";
import {
  CodeFile,
  type Foreign,
  type Item,
  type ItemDeclaration,
  type ItemPart,
  isConstructor,
  isHidden,
  isPublic,
  type Member,
  Members,
  type Module,
  memberOf,
  rulesFor,
} from "./items.ts";

export class CodeTree {
  readonly files: ReadonlyMap<string, CodeFile>;
  /** The modules that other packages import, by name. */
  readonly entryPoints = new Map<string, Module>();
  private readonly finders = new Map<unknown, ModuleFinder>();
  private readonly modules = new Map<string, Module>();
  private readonly homes = new Map<CodeFile, Module>();
  private readonly namespaces = new Map<string, string[]>();
  private readonly scopes = new Map<object, Members>();
  private readonly members = new Map<Item, Members>();
  /** Members that are declared outside their type, by its name. */
  private readonly detached = new Map<string, ItemPart[]>();

  constructor(
    readonly listing: ProjectFiles,
    facts: ReadonlyMap<string, FileFacts>,
    /** For a project: the package, and the module of it that an import names, if any. */
    private readonly dependency?: { tree: CodeTree; find(specifier: string): Module | undefined },
  ) {
    this.files = new Map([...facts].map(([path, one]) => [path, new CodeFile(this, path, one)]));
    for (const file of this.files.values()) {
      if (file.rules.resolution?.sees === "namespace")
        addTo(this.namespaces, file.facts.namespace ?? "", file.path);
      for (const symbol of file.facts.symbols) {
        const owner =
          symbol.kind === "impl" ? symbol.name : symbol.parent === undefined ? symbol.container : undefined;
        if (owner && !symbol.local) addTo(this.detached, owner, { file, symbol });
      }
    }
  }

  finderFor(path: string): ModuleFinder | undefined {
    const system = rulesFor(path).resolution?.modules;
    return system && getOrInsert(this.finders, system, () => system(this.listing));
  }

  moduleAt(location: ModuleLocation, name: string): Module {
    const key = location.name ?? (location.files.join() || (location.folder ?? ""));
    const module = getOrInsert(
      this.modules,
      key,
      (): Module => ({ kind: "module", tree: this, name, location }),
    );
    // Only some ways of reaching a module tell where its submodules lie.
    if (location.folder) module.location = location;
    return module;
  }

  /** The module that a file is part of. */
  moduleOf(file: CodeFile): Module {
    const sees = file.rules.resolution?.sees;
    if (sees === "namespace") return this.namespaceAt(file.facts.namespace ?? "") as Module;
    const isSibling = (path: string): boolean =>
      this.files.has(path) && this.files.get(path)?.facts.namespace === file.facts.namespace;
    return getOrInsert(this.homes, file, () => {
      const files =
        sees === "folder" ? this.listing.filesIn(posix.dirname(file.path)).filter(isSibling) : [file.path];
      return this.moduleAt({ files }, file.path);
    });
  }

  /** What `specifier` names when `file` imports it. */
  resolveModule(specifier: string, file: CodeFile, scope?: number): Item | undefined {
    const { resolution, syntax } = file.rules;
    if (resolution?.qualifiedNames || resolution?.sees === "namespace") {
      const [head = "", ...rest] = specifier.split(syntax?.moduleSeparator ?? ".").filter(Boolean);
      const start =
        this.rootNamed(head, file, scope) ??
        (resolution.qualifiedNames === "relative" ? this.lookUp(head, file, scope) : undefined);
      return rest.reduce<Item | undefined>((item, name) => item && memberOf(item, name), start);
    }
    const found = this.finderFor(file.path)?.find(specifier, file.path, []);
    const own = typeof found === "object" ? this.moduleAt(found, specifier) : undefined;
    return this.dependency?.find(specifier) ?? own;
  }

  /** What a bare name means in a file, inside the symbol at index `scope`. */
  lookUp(name: string, file: CodeFile, scope?: number): Item | undefined {
    const { implicitSelf, sees } = file.rules.resolution ?? {};
    for (let at = scope; at !== undefined; at = file.facts.symbols[at]?.parent) {
      const isType = TYPE_KINDS.has(file.facts.symbols[at]?.kind ?? "");
      const owner = isType && implicitSelf ? this.declarationAt(file, at) : undefined;
      const found = isType ? owner && memberOf(owner, name) : this.scopeOf(file, at).get(name)?.item();
      // A constructor may bear the name of its type, which is what that name means.
      if (found && !isConstructor(found)) return found;
    }
    const bound = this.scopeOf(file).get(name);
    if (bound) return bound.item();
    const sibling =
      sees === "folder" || sees === "namespace" ? this.membersOf(this.moduleOf(file)).get(name) : undefined;
    return sibling?.item() ?? this.rootNamed(name, file, scope);
  }

  /** The symbol at `index` or, for a block that adds to a type, that type. */
  declarationAt(file: CodeFile, index: number): Item | undefined {
    const { kind, name, parent } = file.facts.symbols[index] as SymbolFact;
    return kind === "impl" ? this.lookUp(name, file, parent) : this.scopeOf(file, parent).get(name)?.item();
  }

  membersOf(item: Item): Members {
    const known = this.members.get(item);
    if (known) return known;
    // Stored before it is filled, which ends any cycle.
    const members = new Members();
    this.members.set(item, members);
    if (item.kind === "module") this.addExports(members, item);
    if (item.kind === "declaration") this.addMembers(members, item);
    return members;
  }

  /** A module inside another, which need not be named in it. */
  childOf(parent: Module, name: string): Module | undefined {
    const { location } = parent;
    if (location.name !== undefined) return this.namespaceAt(`${location.name}.${name}`);
    const sample =
      location.files[0] ??
      this.listing.filesIn(location.folder ?? "").find((path) => this.files.has(path)) ??
      "";
    const child = this.finderFor(sample)?.child?.(location, name);
    return (
      child && this.moduleAt(child, `${parent.name}${rulesFor(sample).syntax?.moduleSeparator ?? "."}${name}`)
    );
  }

  /** A namespace exists if it, or one inside it, has files here or in the dependency. */
  private namespaceAt(name: string): Module | undefined {
    const known = this.modules.get(name);
    if (known) return known;
    const holds = [...this.namespaces.keys()].some((one) => `${one}.`.startsWith(`${name}.`));
    return holds
      ? this.moduleAt({ name, files: this.namespaces.get(name) ?? [] }, name)
      : this.dependency?.tree.namespaceAt(name);
  }

  /** The module at which a qualified name starts, with no import. */
  private rootNamed(name: string, file: CodeFile, scope: number | undefined): Item | undefined {
    const { qualifiedNames, pathRoots, sees } = file.rules.resolution ?? {};
    if (sees === "namespace") return this.namespaceAt(name);
    if (!qualifiedNames) return undefined;
    if (!pathRoots?.includes(name)) return this.dependency?.find(name);
    const around = file.facts.symbols[scope ?? -1];
    const inside = around?.kind === "module" ? [around.name] : [];
    const found = this.finderFor(file.path)?.find(name, file.path, inside);
    if (typeof found !== "object") return undefined;
    return found.inside?.length
      ? this.declarationAt(file, scope ?? 0)
      : this.moduleAt({ files: found.files.slice(0, 1) }, name);
  }

  /** The names that a file binds at its top, or directly inside the symbol at index `scope`. */
  private scopeOf(file: CodeFile, scope?: number): Members {
    const parent = file.facts.symbols[scope ?? -1];
    const known = this.scopes.get(parent ?? file);
    if (known) return known;
    const members = new Members();
    this.scopes.set(parent ?? file, members);
    const { api } = file.rules;
    const imports =
      file.facts.imports?.filter((fact) => fact.scope === scope && fact.exported !== "only") ?? [];
    const isPassedOn = (fact: ImportFact): boolean =>
      api?.passesOn?.(fact, file.path, file.lines) ?? Boolean(fact.exported);
    for (const fact of imports.filter(({ name }) => name !== "*"))
      members.set(this.boundName(fact, file), this.imported(fact, file, isPassedOn(fact)));
    const declared = file.facts.symbols.filter(
      (one) => one.parent === scope && one.kind !== "impl" && (parent || !one.container),
    );
    const parts = declared.map((symbol) => ({ file, symbol }));
    this.declare(members, parts);
    for (const fact of imports.filter(({ name }) => name === "*"))
      this.addAll(members, fact, file, isPassedOn(fact));
    return members;
  }

  private boundName({ as, name, module, scope }: ImportFact, file: CodeFile): string {
    const found = (as ?? name) ? undefined : this.resolveModule(module, file, scope);
    const declared = firstFileOf(found)?.facts.namespace;
    return as ?? name ?? declared ?? this.finderFor(file.path)?.nameOf?.(module, file.path) ?? "";
  }

  private imported(fact: ImportFact, file: CodeFile, isPublic: boolean): Member {
    const { module, name, as, scope, line } = fact;
    const find = (): Item | undefined => {
      const foreign: Foreign = { kind: "foreign", tree: this, name: as ?? name ?? module, file, line };
      if (module === "" && name)
        return (
          (fact.exported ? this.lookUp(name, file, scope) : this.rootNamed(name, file, scope)) ?? foreign
        );
      const source = this.resolveModule(module, file, scope);
      // `import fruit from "fruit"` gives the module itself, if that has no default.
      const found =
        source && name ? (memberOf(source, name) ?? (name === "default" ? source : undefined)) : source;
      // What the dependency lacks is missing. What a package's own module lacks is made in some way that syntax hides.
      return found ?? (this.dependency && source?.tree !== this ? undefined : foreign);
    };
    let state: { item?: Item | undefined } | undefined;
    const item = (): Item | undefined => {
      if (!state) {
        state = {};
        state.item = find();
      }
      return state.item;
    };
    return { item, isPublic: isPublic && !isHidden(as ?? name ?? "") };
  }

  /** What a `*` import brings. A name that is already bound keeps its meaning. */
  private addAll(members: Members, fact: ImportFact, file: CodeFile, isPublic: boolean): void {
    const source = this.resolveModule(fact.module, file, fact.scope);
    if (!source || source.kind === "foreign") members.unknownSources++;
    if (!source) return;
    const all = source.tree.membersOf(source);
    const sourceFile = firstFileOf(source);
    const listed = sourceFile?.rules.api?.listedNames?.(sourceFile.text);
    members.unknownSources += all.unknownSources;
    for (const [name, member] of all) {
      if (members.has(name) || name === "default" || (listed && !listed.includes(name))) continue;
      members.set(name, { item: member.item, isPublic: isPublic && member.isPublic });
    }
  }

  private declare(members: Members, parts: readonly ItemPart[]): void {
    const byName = groupBy(parts, ({ symbol }) => symbol.name);
    for (const [name, same] of byName) {
      const [{ file, symbol }] = same as [ItemPart];
      const declaration: ItemDeclaration = {
        kind: "declaration",
        tree: this,
        name,
        parts: same as [ItemPart],
      };
      // `mod fruit;` stands for a file.
      const isFile = symbol.kind === "module" && symbol.line === symbol.endLine;
      const child = isFile ? this.childOf(this.moduleOf(file), name) : undefined;
      members.set(name, { item: () => child ?? declaration, isPublic: same.some(isPublic) });
    }
  }

  private addExports(members: Members, { location }: Module): void {
    for (const file of location.files.flatMap((path) => this.files.get(path) ?? [])) {
      const { api, resolution } = file.rules;
      const listed = api?.listedNames?.(file.text);
      const imported = new Set(
        resolution?.importsAreExported ? [] : file.facts.imports?.map((fact) => fact.as ?? fact.name),
      );
      const scope = this.scopeOf(file);
      const own = new Set(file.facts.symbols.map(({ name }) => name));
      for (const [name, member] of scope) {
        const isVisible = resolution?.explicitExports
          ? member.isPublic
          : resolution?.importsAreExported || (own.has(name) && !imported.has(name));
        if (isVisible && !members.has(name))
          members.set(name, listed ? { ...member, isPublic: listed.includes(name) } : member);
      }
      members.unknownSources += resolution?.importsAreExported ? scope.unknownSources : 0;
      const exports =
        file.facts.imports?.filter(({ exported, scope }) => exported === "only" && scope === undefined) ?? [];
      for (const fact of exports.filter(({ name }) => name !== "*"))
        members.set(this.boundName(fact, file), this.imported(fact, file, true));
      for (const fact of exports.filter(({ name }) => name === "*")) this.addAll(members, fact, file, true);
    }
  }

  private addMembers(members: Members, item: ItemDeclaration): void {
    const [first] = item.parts;
    const detached = (this.detached.get(item.name) ?? []).filter(
      ({ file, symbol }) => this.lookUp(item.name, file, symbol.parent) === item,
    );
    const isBlock = ({ symbol }: ItemPart): boolean => symbol.kind === "impl";
    const blocks = [...item.parts, ...detached.filter(isBlock)];
    const methods = detached.filter((part) => !isBlock(part));
    this.declare(members, methods);
    for (const { file, symbol } of blocks.filter(({ symbol }) => !CALLABLE_KINDS.has(symbol.kind))) {
      for (const [name, member] of this.scopeOf(file, file.facts.symbols.indexOf(symbol)))
        if (!members.has(name)) members.set(name, member);
    }
    const inherit = (chain: Chain, { file, symbol }: ItemPart): void => {
      const source = follow(chain, file, symbol.parent);
      if (!source || source.wraps > 0 || source.item.kind === "foreign") members.unknownSources++;
      else
        for (const [name, member] of source.item.tree.membersOf(source.item))
          if (!members.has(name)) members.set(name, member);
    };
    for (const part of blocks) for (const chain of part.symbol.supertypes ?? []) inherit(chain, part);
    // An alias has the members of what it stands for.
    if (first.symbol.kind === "type" && first.symbol.type) inherit(first.symbol.type, first);
  }
}

function firstFileOf(item: Item | undefined): CodeFile | undefined {
  return item?.kind === "module" ? item.tree.files.get(item.location.files[0] ?? "") : undefined;
}
