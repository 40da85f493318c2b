import { CALLABLE_KINDS, type ImportFact, type ReferenceFact, TYPE_KINDS } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { meansOtherGlobal } from "./globals.ts";
import { type Kinship, kinship, mayDispatchTo, type Relation, relationTo } from "./kinship.ts";
import { declaresField, mayBeSetByArgument, parameterNamed } from "./named-arguments.ts";
import type { Resolver } from "./resolver.ts";
import { isListed } from "./steps.ts";
import { haveSameTypes } from "./types.ts";
import {
  type Declaration,
  enclosing,
  isFilePrivate,
  isInType,
  isMember,
  isType,
  parentOf,
  staysInFolder,
  type Unit,
} from "./unit.ts";
import { symbolsOf, typesOf, type Value } from "./values.ts";

/** Why a use may or may not be the symbol. */
export type Doubt =
  | "unknown receiver"
  | Relation
  | "several definitions"
  | "unresolved import"
  | "undeclared name"
  | "macro argument"
  | "object key"
  | "same shape"
  | "text match"
  | "other spelling";

export type UseVerdict = "resolved" | "namesake" | Doubt;

/** What makes a reference in this file uncertain: a component's markup, or else a macro. */
export function doubtOfUncertain({ path }: Unit): Doubt {
  return languageOfPath(path)?.embeds ? "text match" : "macro argument";
}

/** The names that the type of a value may have been written with, if it is a collection. */
function collectionNames({ syntax }: Unit, value: Value): string[] {
  if (value.is !== "collection") return [];
  const { mappings, tuples, collections } = syntax;
  return (value.key ? [mappings] : [collections?.last, tuples]).flatMap((list) => list?.split(/\s+/) ?? []);
}

/** Decides whether references mean one symbol, given as all of its declarations. */
export class Classifier {
  /** The symbol was put in an object, or embedded in a struct, under its own name, so any object's member of that name may be it. */
  escapes = false;
  private readonly first: Declaration;
  private readonly isMember: boolean;

  constructor(
    private readonly resolver: Resolver,
    private readonly targets: readonly Declaration[],
  ) {
    this.first = targets[0] as Declaration;
    this.isMember = isInType(this.first);
  }

  verdict(unit: Unit, reference: ReferenceFact): UseVerdict {
    const { site, uncertain } = reference;
    if (
      this.isRuledOut(unit, reference) ||
      this.isOutOfReach(unit, reference) ||
      this.isOtherKindOfCall(unit, reference)
    )
      return "namesake";
    const { value, receiver } = this.resolver.resolve(unit, reference);
    let verdict = this.ofValue(this.resolver.defaultOf(value), unit, receiver);
    if (site === "key" && reference.kind === "write") {
      const callees = receiver ? this.resolver.calleesOf(receiver) : [];
      const types = typesOf(receiver);
      const named = parameterNamed(this.resolver.project, reference.name, [...callees, ...types]);
      // An argument that names no parameter sets a field only where no constructor is written out.
      if (named)
        verdict = symbolsOf(value).some((field) => declaresField(named, field)) ? verdict : "namesake";
      else if (value.is !== "symbol" || callees.length > 0) verdict = this.ofKey(unit, reference, receiver);
    } else if (site === "shorthand" && verdict !== "resolved")
      verdict = this.isMember ? "object key" : reference.receiver === "?" ? "namesake" : verdict;
    if (verdict === "unknown receiver" && this.isOnlyMemberInReach(unit)) verdict = "resolved";
    if (
      verdict === "undeclared name" &&
      meansOtherGlobal(this.resolver.project, unit, reference, this.targets)
    )
      verdict = "namesake";
    if (verdict === "namesake" && value.is !== "symbol" && this.isRebound(unit, reference))
      return "several definitions";
    const isUnsure = uncertain && verdict === "resolved" && !this.isTypeInMacroBody(unit, reference);
    return isUnsure ? doubtOfUncertain(unit) : verdict;
  }

  /** A name that is private to its package needs no receiver to be told apart, if nothing else there declares it. */
  private isOnlyMemberInReach(unit: Unit): boolean {
    const { first } = this;
    const { project } = this.resolver;
    const { name } = first;
    if (!this.isMember || !staysInFolder(first) || unit.facts.namespace !== first.unit.facts.namespace)
      return false;
    const units = project.unitsMentioning(project.neighboursOf(first.unit, name), name);
    if (units.some(({ imports }) => imports.some(({ module }) => module === unit.resolution.foreignModule)))
      return false;
    // A type of that name would be a field wherever it is embedded.
    return units
      .flatMap((other) => other.named(name))
      .every((one) => this.targets.includes(one) || !(isMember(one) || isType(one)));
  }

  /** A macro's body is read where the macro is used, but no variable there hides a type, nor does a rival if it has none. */
  private isTypeInMacroBody(unit: Unit, { name, scope }: ReferenceFact): boolean {
    if (!unit.syntax.placeholder || unit.at(scope)?.kind !== "macro") return false;
    const all = this.resolver.project.declaring(name).flatMap((other) => other.named(name));
    return isType(this.first) && all.every((one) => one.kind === "impl" || this.targets.includes(one));
  }

  /** Whether the symbol is a field that only the function around it can name, and the reference lies elsewhere. */
  private isOutOfReach(unit: Unit, { scope }: ReferenceFact): boolean {
    const { first } = this;
    if (!first.local || first.kind !== "field" || !first.unit.resolution.localFieldsStayLocal) return false;
    return enclosing(unit.at(scope)).at(-1) !== enclosing(first).at(-1);
  }

  /** Whether the way in which it is written shows that it is something else, whatever its receiver is. */
  private isRuledOut({ resolution }: Unit, { kind, site, receiver }: ReferenceFact): boolean {
    if (site !== "plain" || receiver === undefined || kind === "import") return false;
    if (resolution.membersAreDistinct && !this.isMember && this.first.parent === undefined) return true;
    if (!resolution.fieldsAreNotCalled || parentOf(this.first)?.kind === "record") return false;
    return this.targets.every(
      (target) =>
        target.kind === (kind === "call" ? "field" : "method") && target.unit.resolution === resolution,
    );
  }

  /** Where a macro is called as `name!`, it has nothing to do with a function of its name. */
  private isOtherKindOfCall(unit: Unit, reference: ReferenceFact): boolean {
    if (!unit.syntax.macroCalls || reference.kind !== "call") return false;
    const { project } = this.resolver;
    const callsMacro = /^\s*!/.test(project.around({ ...reference, unit }).after);
    const isMacro = (one: Declaration): boolean =>
      one.kind === "macro" ||
      unit.resolution.makesMacro?.test(project.textOf({ ...one, endLine: one.nameLine })) === true;
    return this.targets.every((one) => (callsMacro ? !isMacro(one) : one.kind === "macro"));
  }

  /** Whether it names the variable that a local function declares, which is given other values too. */
  private isRebound(unit: Unit, { name, site, scope }: ReferenceFact): boolean {
    const { first } = this;
    const home = first.local && name === first.name && site === "alias" ? parentOf(first) : undefined;
    return home !== undefined && enclosing(unit.at(scope)).includes(home);
  }

  /** Set if the reference is shown to name another declaration of the same member. */
  via(unit: Unit, reference: ReferenceFact): Kinship | undefined {
    const { value, receiver } = this.resolver.resolve(unit, reference);
    if (value.is !== "symbol" || value.unsure || reference.uncertain) return undefined;
    const ties = value.symbols.flatMap((other) =>
      this.targets.map((target) => kinship(this.resolver.types, target, other)),
    );
    if (ties.includes("override")) return "override";
    if (!ties.includes("base")) return undefined;
    const holder = receiver ?? this.resolver.evaluate(unit, unit.at(reference.scope), "this");
    const held = this.resolver.contents(holder);
    return this.targets.some((target) => mayDispatchTo(this.resolver.types, held, target))
      ? "base"
      : undefined;
  }

  ofImport(unit: Unit, fact: ImportFact): UseVerdict {
    return this.ofValue(this.resolver.defaultOf(this.resolver.names.imported(unit, fact)), unit);
  }

  private ofValue(value: Value, unit: Unit, receiver?: Value): UseVerdict {
    switch (value.is) {
      case "symbol":
        return this.ofSymbols(value.symbols, value.unsure === true);
      case "lost":
        return this.first.local ? "namesake" : "unresolved import";
      case "unbound":
        return this.mayBeInSight(unit) ? "undeclared name" : "namesake";
      case "either":
      case "unknown":
        return this.isMember || this.escapes || this.mayHoldModule(unit, receiver)
          ? "unknown receiver"
          : "namesake";
      case "external":
        if (receiver && this.mayBeHeldBy(this.resolver.contents(receiver), unit)) return "unknown receiver";
        return receiver && this.mayBeBehind(this.resolver.contents(receiver))
          ? "through a supertype"
          : "namesake";
      default:
        return "namesake";
    }
  }

  private ofSymbols(symbols: readonly Declaration[], unsure: boolean): UseVerdict {
    const { types } = this.resolver;
    const rivals = symbols.filter((symbol) => !this.targets.includes(symbol));
    if (rivals.length < symbols.length) {
      const isKin = (rival: Declaration): boolean =>
        this.targets.some((target) => kinship(types, target, rival));
      const isContested = rivals.some((rival) => !rival.prototype && this.competes(rival) && !isKin(rival));
      return unsure ? "unknown receiver" : isContested ? "several definitions" : "resolved";
    }
    for (const rival of rivals) {
      const relation = rival.name === this.first.name ? relationTo(types, this.targets, rival) : undefined;
      if (relation) return relation;
    }
    return unsure && this.isMember ? "unknown receiver" : "namesake";
  }

  /** A type and a value of one name do not compete, nor do a field and a method. */
  private competes({ kind }: Declaration): boolean {
    const sort = (one: string): number => (TYPE_KINDS.has(one) ? 0 : CALLABLE_KINDS.has(one) ? 1 : 2);
    return this.targets.some((target) => sort(target.kind) === sort(kind));
  }

  private ofKey(unit: Unit, reference: ReferenceFact, receiver: Value | undefined): UseVerdict {
    if (this.isMember) {
      const { kind } = this.first;
      // A library's function can set a field that is declared in a class's body, as `dataclasses.replace` does.
      const isForeign = receiver?.is === "external" && !receiver.mayHold && kind !== "variable";
      return isForeign ||
        !mayBeSetByArgument(this.resolver, this.targets) ||
        (kind === "method" && !unit.resolution.explicitExports)
        ? "namesake"
        : "object key";
    }
    if (this.escapes && unit.resolution.embedsAsField && receiver?.is !== "external") return "object key";
    if (!unit.resolution.keysAreValues) return "namesake";
    const { value } = this.resolver.resolve(unit, { ...reference, receiver: undefined });
    return this.ofValue(value, unit) === "resolved" ? "object key" : "namesake";
  }

  private mayBeInSight(unit: Unit): boolean {
    const { first } = this;
    if (first.local || (isFilePrivate(first) && unit !== first.unit)) return false;
    return !this.isMember || unit.resolution.implicitSelf === true;
  }

  /** Whether an unknown receiver may be the symbol's module, held as a value. */
  private mayHoldModule(unit: Unit, receiver: Value | undefined): boolean {
    const { modules, qualifiedNames, sees } = unit.resolution;
    if (this.first.local || isFilePrivate(this.first)) return false;
    if (!modules) return unit.resolution.membersAreDistinct !== true;
    if (qualifiedNames || sees !== "nothing") return false;
    // A member that no type of the project declares is as likely to be a module's export as a library's method.
    const { project } = this.resolver;
    const { name: own, parent, exported } = this.first;
    const isExport = parent === undefined && (exported === true || !unit.resolution.explicitExports);
    const isDeclaredMember = project
      .declaring(own)
      .some((other) => other.named(own).some((one) => one.parent !== undefined && !one.local));
    if (isExport && !isDeclaredMember && receiver && this.resolver.contents(receiver).is === "unknown")
      return true;
    return unit.imports.some(({ name, module, as }) => {
      const whole =
        name === undefined && as === undefined && this.resolver.names.module(unit, undefined, module);
      return whole && whole.is === "module" && whole.location.files.includes(this.first.unit.path);
    });
  }

  /** Whether what seems to be a library's value may be the symbol's owner all the same, as `pair.first` may. */
  private mayBeHeldBy(receiver: Value, unit: Unit): boolean {
    if (!this.isMember) return false;
    if (receiver.is === "external") {
      const { openObjects, wrappersForward = false, forwardingTypes } = unit.resolution;
      if (openObjects && receiver.owner !== undefined) return true;
      const { mayHold = false, type } = receiver;
      return mayHold && (type === undefined || wrappersForward || isListed(forwardingTypes, type));
    }
    // The project's own `Entry<K, V>` is taken for the collection of that name.
    const collections = collectionNames(unit, receiver);
    const { types } = this.resolver.types.ancestryOfMember(this.first);
    return [...types].some(({ name }) => collections.includes(name));
  }

  /** Whether a value of a type from outside the project can be one of the symbol's owner. */
  private mayBeBehind(receiver: Value): boolean {
    if (!this.isMember) return false;
    const { types } = this.resolver;
    // A trait or an extension can give members to any type.
    const owners = types.ownersOf(this.first);
    if (owners.length === 0 || owners.some(({ kind }) => kind === "impl" || kind === "trait"))
      return receiver.is !== "unbound";
    const { outside } = types.ancestryOfMember(this.first);
    if (receiver.is === "collection")
      return collectionNames(this.first.unit, receiver).some((name) => outside.has(name));
    if (receiver.is !== "external" || receiver.type === undefined) return false;
    const { rename } = this.first.unit.resolution;
    const isRequired = (signature: string): boolean =>
      signature.startsWith(`${this.first.name}(`) &&
      haveSameTypes(this.first, { name: this.first.name, signature });
    const required = Object.values(rename?.outsideInterfaces ?? {}).flat();
    if (required.some(isRequired)) return receiver.type !== "";
    return outside.has(receiver.type);
  }
}
