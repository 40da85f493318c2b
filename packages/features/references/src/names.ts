import type { ImportFact } from "@dowse/engine";
import type { ModuleLocation } from "@dowse/languages/facts";
import { qualifiedName } from "@dowse/symbols";
import type { Codebase } from "./project.ts";
import type { Resolver } from "./resolver.ts";
import { isListed } from "./steps.ts";
import {
  type Declaration,
  enclosing,
  extendsNamesake,
  isFilePrivate,
  isMember,
  isNamespace,
  isType,
  isUnscoped,
  parentOf,
  type Unit,
} from "./unit.ts";
import { EXTERNAL, LOST, Memo, merge, symbolsOf, symbolValue, type Value } from "./values.ts";

/** Follows names through scopes, imports and modules. */
export class Names {
  private readonly lookups: Memo<string, Value | undefined>;

  constructor(
    private readonly project: Codebase,
    private readonly resolver: Resolver,
  ) {
    this.lookups = new Memo(project, undefined);
  }

  /** What a bare name means inside `scope`. */
  lookUp(unit: Unit, scope: Declaration | undefined, name: string): Value {
    const key = `in\0${unit.path}\0${scope?.index}\0${name}`;
    const found = this.lookups.get(key, () => this.search(unit, scope, name));
    const { modules, openObjects } = unit.resolution;
    return found ?? { is: "unbound", name, partial: !modules, isOpen: isListed(openObjects?.globals, name) };
  }

  /** The module that `path` names in an import. */
  module(unit: Unit, scope: Declaration | undefined, path: string): Value {
    if (!unit.resolution.qualifiedNames) return this.locate(unit, scope, path) ?? LOST;
    const separator = unit.syntax.moduleSeparator ?? ".";
    const [head = "", ...rest] = path.split(separator).filter(Boolean);
    const isRelative =
      unit.resolution.qualifiedNames === "relative" && !(path.startsWith(separator) && rest.length === 0);
    const inSight = isRelative ? this.lookUp(unit, scope, head) : undefined;
    const isPath =
      inSight?.is === "module" ||
      (inSight?.is === "symbol" && inSight.symbols.some((one) => isNamespace(one) || isType(one)));
    const start = inSight && isPath ? inSight : (this.locate(unit, scope, head) ?? LOST);
    const value = rest.reduce((outer, name) => this.resolver.member(outer, name), start);
    return value.is === "unknown" ? LOST : value;
  }

  locate(unit: Unit, scope: Declaration | undefined, path: string): Value | undefined {
    const location = this.project.finderFor(unit)?.find(path, unit.path, inlineModules(scope));
    if (location === "external")
      return { is: "external", mayInfer: unit.resolution.infersTypeArguments?.test(path) };
    return location && { is: "module", location, from: unit };
  }

  imported(unit: Unit, fact: ImportFact): Value {
    const scope = unit.at(fact.scope);
    if (fact.module === "") return this.lookUp(unit, scope, fact.name ?? "");
    if (fact.name !== undefined && !unit.resolution.modules)
      return (
        this.inNamespace(unit, fact.module, fact.name) ??
        this.inImportedType(unit, scope, fact.module, fact.name) ??
        LOST
      );
    const module = this.module(unit, scope, fact.module);
    if (fact.name === undefined) return module;
    // Importing the default of a CommonJS module that has none gives the module.
    if (fact.name === "default" && module.is === "module")
      return this.exportOf(module.from, module.location, "default") ?? module;
    const value = this.resolver.member(module, fact.name);
    return value.is === "unknown" ? LOST : value;
  }

  /** What other files get under `name` from a module. */
  exportOf(from: Unit, location: ModuleLocation, name: string): Value | undefined {
    const { files, inside = [] } = location;
    return this.lookups.get(`of\0${location.name ?? files.join("\0")}\0${inside.join(".")}\0${name}`, () => {
      const likely = this.project.finderFor(from)?.filesFor?.(location, name) ?? files;
      const isPackage = from.sees === "folder";
      const units = isPackage ? this.project.unitsMentioning(likely, name) : this.project.units(likely);
      const found = units.map((unit) => {
        let parent: Declaration | undefined;
        for (const part of inside) parent = unit.declaredIn(parent, part).find(isNamespace);
        return inside.length > 0 && !parent ? undefined : this.exportedFrom(unit, parent, name);
      });
      const value = merge([
        ...found,
        location.name ? this.inNamespace(from, location.name, name) : undefined,
      ]);
      if (value && value.is !== "lost") return value;
      const child = this.project.finderFor(from)?.child?.(location, name);
      return child ? { is: "module", location: child, from } : value;
    });
  }

  /** A member of a namespace or module that is declared as a symbol. */
  insideNamespace(namespace: Declaration, name: string): Value | undefined {
    const { unit } = namespace;
    const own = merge([this.exportedFrom(unit, namespace, name), this.inOtherParts(namespace, name)]);
    if (own) return own;
    // Rust's `mod a;` leaves its content to another file.
    const outer = { files: [unit.path], inside: inlineModules(parentOf(namespace)) };
    const file = this.project.finderFor(unit)?.child?.(outer, namespace.name);
    return file && this.exportOf(unit, file, name);
  }

  private search(unit: Unit, scope: Declaration | undefined, name: string): Value | undefined {
    if (unit.resolution.pathRoots?.includes(name)) return this.locate(unit, scope, name) ?? LOST;
    if (unit.resolution.outsideNamespaces?.includes(name)) return EXTERNAL;
    for (const outer of enclosing(scope)) {
      const found = this.inScope(unit, outer, name) ?? this.inType(outer, scope, name);
      if (found) return found;
    }
    const own = this.boundIn(unit, undefined, name);
    if (own && (unit.sees === "nothing" || own.is !== "symbol" || own.symbols.some(isFilePrivate)))
      return own;
    return merge([own, this.inOtherFiles(unit, name)]) ?? this.throughWildcards(unit, undefined, name, false);
  }

  private inScope(unit: Unit, scope: Declaration, name: string): Value | undefined {
    if (isType(scope)) return undefined;
    const own = merge([this.boundIn(unit, scope, name), this.inOtherParts(scope, name)]);
    return own ?? this.throughWildcards(unit, scope, name, false);
  }

  /** Where there are no modules, any file can add to a namespace. */
  private inOtherParts(scope: Declaration, name: string): Value | undefined {
    if (!isNamespace(scope) || scope.unit.resolution.modules) return undefined;
    const symbols = symbolsOf(this.inNamespace(scope.unit, qualifiedName(scope), name));
    return symbolValue(symbols.filter((one) => !isFilePrivate(one)));
  }

  private inType(outer: Declaration, scope: Declaration | undefined, name: string): Value | undefined {
    const { resolution } = outer.unit;
    if (resolution.implicitSelf) return this.resolver.implicitMember(outer, name);
    if (!scope || !isType(outer)) return undefined;
    const members = outer.unit.named(name).filter(({ parent }) => parent === outer.index);
    return symbolValue(members.filter((member) => resolution.isInScope?.(member, outer, scope, outer.unit)));
  }

  private boundIn(unit: Unit, scope: Declaration | undefined, name: string): Value | undefined {
    const imports = unit.imports.filter(
      (fact) =>
        fact.scope === scope?.index && fact.exported !== "only" && this.localName(unit, fact) === name,
    );
    // In the builds that leave these imports out, a wildcard may give the name.
    const isConditional = imports.length > 0 && imports.every(({ conditional }) => conditional);
    return merge([
      symbolValue(unit.declaredIn(scope, name)),
      isConditional ? this.throughWildcards(unit, scope, name, false) : undefined,
      ...imports.map((fact) => this.imported(unit, fact)),
    ]);
  }

  /** The name that an import binds. */
  localName(unit: Unit, { as, name, module }: ImportFact): string | undefined {
    return as ?? (name === undefined ? this.project.finderFor(unit)?.nameOf?.(module, unit.path) : undefined);
  }

  private exportedFrom(unit: Unit, parent: Declaration | undefined, name: string): Value | undefined {
    const { explicitExports, importsAreExported } = unit.resolution;
    const passedOn = unit.imports.filter(
      (fact) => fact.scope === parent?.index && fact.as === name && (fact.exported || importsAreExported),
    );
    const declared = unit.declaredIn(parent, name);
    const own = declared.filter(({ exported }) => exported || !explicitExports);
    return (
      merge([symbolValue(own), ...passedOn.map((fact) => this.imported(unit, fact))]) ??
      (name === "default" ? undefined : this.throughWildcards(unit, parent, name, true)) ??
      // What is exported in a way that the rules do not know, as `module.exports = { f() {} }` is.
      symbolValue(
        explicitExports ? unit.named(name).filter((one) => one.parent === parent?.index && !one.local) : [],
      )
    );
  }

  private throughWildcards(
    unit: Unit,
    scope: Declaration | undefined,
    name: string,
    outward: boolean,
  ): Value | undefined {
    const { importsAreExported, modules } = unit.resolution;
    const wildcards = unit.imports.filter(
      ({ name, scope: where, exported }) =>
        name === "*" &&
        where === scope?.index &&
        (outward ? exported || importsAreExported : exported !== "only"),
    );
    if (!modules) return merge(wildcards.map(({ module }) => this.inNamespace(unit, module, name)));
    const sources = wildcards.map(({ module }) => this.module(unit, scope, module));
    this.project.units(
      sources.flatMap((one) =>
        one.is === "module" && one.location.files.length === 1 ? one.location.files : [],
      ),
    );
    const found = sources.map((source) =>
      source.is === "module"
        ? this.exportOf(source.from, source.location, name)
        : this.resolver.member(source, name),
    );
    // Every name is a subpackage of a Java package, so one is no sign that the wildcard has it.
    const isReal = (value: Value | undefined): boolean =>
      value?.is === "symbol" || (value?.is === "module" && value.location.name === undefined);
    return found.find(isReal) ?? found.find((value) => value?.is === "lost");
  }

  private inOtherFiles(unit: Unit, name: string): Value | undefined {
    const { namespace } = unit.facts;
    if (unit.sees === "nothing") return undefined;
    const near =
      unit.sees === "everything"
        ? []
        : this.project.unitsMentioning(this.project.neighboursOf(unit, name), name);
    const far = unit.sees === "folder" ? [] : this.project.declaring(name);
    const symbols = [...new Set([...near, ...far])]
      .filter((other) => other !== unit && other.family === unit.family)
      .filter((other) => unit.sees === "everything" || other.facts.namespace === namespace)
      .flatMap((other) =>
        unit.sees === "everything" ? globalsOf(other, name) : other.declaredIn(undefined, name),
      );
    return symbolValue(symbols.filter((symbol) => !isFilePrivate(symbol)));
  }

  /** `using Base::name` takes a member of a type. */
  private inImportedType(
    unit: Unit,
    scope: Declaration | undefined,
    path: string,
    name: string,
  ): Value | undefined {
    const type = this.lookUp(unit, scope, path.split(/::|[.\\]/).at(-1) as string);
    const member = type.is === "symbol" ? this.resolver.member(type, name) : undefined;
    return member?.is === "symbol" ? member : undefined;
  }

  private inNamespace(from: Unit, namespace: string, name: string): Value | undefined {
    const dotted = (text = ""): string => text.replace(/::|\\/g, ".");
    const symbols = this.project
      .declaring(name)
      .filter((unit) => unit.family === from.family)
      .flatMap((unit) => globalsOf(unit, name))
      .filter(({ container, unit }) => dotted(container ?? unit.facts.namespace) === dotted(namespace));
    return symbolValue(symbols);
  }
}

/** Namespaces can be opened in ways that the facts do not record, so what lies in any of them counts. */
function globalsOf(unit: Unit, name: string): Declaration[] {
  return unit.named(name).filter((symbol) => {
    if (isUnscoped(symbol)) return true;
    if (symbol.local || extendsNamesake(symbol) || isMember(symbol)) return false;
    return enclosing(parentOf(symbol)).every(isNamespace);
  });
}

export function inlineModules(scope: Declaration | undefined): string[] {
  return enclosing(scope)
    .filter(isNamespace)
    .map(({ name }) => name)
    .reverse();
}
