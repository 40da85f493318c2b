// The resolver says only that a name is from outside the project. This finds the import that it came in by.
import { type Chain, type ImportFact, plainChain, type ReferenceFact } from "@dowse/engine";
import type { Resolver } from "./resolver.ts";
import { type Declaration, enclosing, type Unit } from "./unit.ts";
import { symbolsOf, type Value } from "./values.ts";

/** Re-exports and declared types can form a cycle. */
const MAX_HOPS = 8;

/** A module outside the project, and the way from it to a name. */
export interface ImportOrigin {
  /** As the import spells it. */
  module: string;
  /** The same, with the name that is taken from it where that is one more step of a path, as in `java.util.List`. */
  specifier: string;
  /** The absolute path of the file that imports it, which decides the version. */
  importer: string;
  /** The steps of a `Chain`. */
  steps: string[];
}

/** Where any dotted name is a package, as in Java, one with no files is not the project's. */
export function isOwnModule(value: Value): value is Value & { is: "module" } {
  return value.is === "module" && value.location.files.length > 0;
}

/** Call it inside `Codebase.resolve`. There are several origins only if wildcard imports leave a choice. */
export class Origins {
  constructor(private readonly resolver: Resolver) {}

  ofReference(unit: Unit, { name, line, kind, site, receiver, scope }: ReferenceFact): ImportOrigin[] {
    const isListed = kind === "import" || kind === "export";
    const fact = isListed && unit.imports.find((one) => one.line === line && one.name === name);
    if (fact) return this.ofImport(unit, fact, [], 0);
    const chain = receiver === undefined ? name : site === "alias" ? receiver : `${receiver} .${name}`;
    return this.ofChain(unit, unit.at(scope), chain, 0);
  }

  ofImport(unit: Unit, fact: Omit<ImportFact, "line">, rest: string[], hops: number): ImportOrigin[] {
    const { module, name, scope } = fact;
    const steps = name === undefined || name === "*" ? rest : [`.${name}`, ...rest];
    const value = this.resolver.names.module(unit, unit.at(scope), module);
    if (isOwnModule(value)) {
      // One of the project's own modules passes it on.
      const chain = steps.join(" ").slice(1);
      const files = chain ? this.resolver.project.units(value.location.files) : [];
      return files.flatMap((file) => this.ofChain(file, undefined, chain, hops + 1));
    }
    if (value.is === "symbol" || module === "") return [];
    const separator = unit.syntax.moduleSeparator ?? ".";
    const [first = ""] = steps;
    const isPath = unit.resolution.qualifiedNames && first.startsWith(".");
    const specifier = isPath ? module + separator + first.slice(1) : module;
    return [{ module, specifier, importer: this.resolver.project.source.absolute(unit.path), steps }];
  }

  ofChain(unit: Unit, scope: Declaration | undefined, chain: Chain, hops: number): ImportOrigin[] {
    const [head = "", ...steps] = plainChain(chain).split(" ");
    if (hops > MAX_HOPS || head === "(") return [];
    // In `this.session.get`, the way out is through the type that `session` is declared to have.
    for (let taken = steps.length - 1; taken >= 0; taken--) {
      const start = [head, ...steps.slice(0, taken)].join(" ");
      const [holder] = symbolsOf(this.resolver.evaluate(unit, scope, start));
      if (!holder) continue;
      const rest = steps.slice(steps[taken] === "()" ? taken + 1 : taken);
      return holder.type ? this.ofChain(holder.unit, holder, [holder.type, ...rest].join(" "), hops + 1) : [];
    }
    if (head.startsWith('"'))
      return this.ofImport(unit, { module: decodeURIComponent(head.slice(1)) }, steps, hops);
    if (!/^[\p{ID_Start}_$]/u.test(head) || /^(this|super)\b/.test(head)) return [];

    const scopes = [...enclosing(scope).map(({ index }) => index), undefined];
    const inSight = scopes.flatMap((index) => unit.imports.filter((fact) => fact.scope === index));
    const binding = inSight.find((fact) => this.resolver.names.localName(unit, fact) === head);
    if (binding) return this.ofImport(unit, binding, steps, hops);
    const wildcards = inSight.filter(({ name }) => name === "*");
    const isPath = unit.resolution.qualifiedNames && steps[0]?.startsWith(".");
    return [
      ...wildcards.flatMap((fact) => this.ofImport(unit, fact, [`.${head}`, ...steps], hops)),
      ...(isPath ? this.ofImport(unit, { module: head }, steps, hops) : []),
    ];
  }
}
