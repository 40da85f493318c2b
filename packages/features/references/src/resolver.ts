import { uniqueBy } from "@dowse/base";
import { type Chain, NAMESPACE_KINDS, type ReferenceFact, splitChain, TYPE_KINDS } from "@dowse/engine";
import { addedMember } from "./added-members.ts";
import { Names } from "./names.ts";
import { narrowByArguments, narrowByUse } from "./narrowing.ts";
import type { Codebase } from "./project.ts";
import { isListed, Steps } from "./steps.ts";
import { isInterface, lastName, Types } from "./types.ts";
import {
  type Declaration,
  enclosing,
  isCallable,
  isConstructor,
  isMember,
  isNamespace,
  isType,
  isTypeAlias,
  parentOf,
  type Unit,
} from "./unit.ts";
import {
  EXTERNAL,
  either,
  LOST,
  Memo,
  merge,
  symbolsOf,
  symbolValue,
  typesOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import { wordOffsets } from "./words.ts";

/** Variables may hold each other in a ring. */
const MAX_HOPS = 10;

interface Referent {
  value: Value;
  receiver?: Value;
}

/** Works out what chains and references mean. Call it inside `Codebase.resolve`, which loads the files that it needs. */
export class Resolver {
  readonly names: Names;
  readonly types: Types;
  private readonly steps = new Steps(this);
  private readonly held: Memo<Declaration, Value>;

  constructor(readonly project: Codebase) {
    this.held = new Memo(project, UNKNOWN);
    this.names = new Names(project, this);
    this.types = new Types(project, (unit, scope, chain) => this.evaluate(unit, scope, chain));
  }

  /** What the name at a reference stands for, and what it was taken from. */
  resolve(unit: Unit, reference: ReferenceFact): Referent {
    const found = this.lookUp(unit, reference);
    const value = narrowByUse(unit, reference, found.value);
    return { ...found, value: narrowByArguments(this.project, this.types, reference, value) };
  }

  private lookUp(unit: Unit, reference: ReferenceFact): Referent {
    const { name, site, line, receiver: chain } = reference;
    let scope = unit.at(reference.scope);
    // A decorator is evaluated outside what it decorates.
    if (scope && line < scope.nameLine) scope = parentOf(scope);
    if (chain === undefined)
      return { value: this.constructed(unit, scope, name) ?? this.names.lookUp(unit, scope, name) };
    if (site === "label") {
      const switched = this.evaluate(unit, scope, chain);
      const value = this.member(switched, name);
      const bare = this.names.lookUp(unit, scope, name);
      const isVariant = symbolsOf(value).some(({ kind }) => kind === "variant");
      const cannotBeLabel = ({ kind, signature, unit: { resolution } }: Declaration): boolean =>
        kind === "field" && resolution.caseConstant?.test(signature) === false;
      if (isVariant || bare.is === "unbound" || symbolsOf(bare).some(cannotBeLabel)) return { value };
      // What a library's method returns may be an enum with a variant of the same name.
      const isDoubtful = chain.endsWith("()") && (switched.is === "external" || switched.is === "unknown");
      return { value: isDoubtful && bare.is === "symbol" ? { ...bare, unsure: true } : bare };
    }
    if (site === "alias" || (site === "shorthand" && chain !== "?")) {
      const last = chain.lastIndexOf(" .");
      if (last < 0 || chain.includes(" ", last + 1)) return { value: this.evaluate(unit, scope, chain) };
      const receiver = this.evaluate(unit, scope, chain.slice(0, last));
      return { value: this.member(receiver, chain.slice(last + 2)), receiver };
    }
    const isImport = reference.kind === "import" || reference.kind === "export";
    const fact =
      isImport && site !== "plain"
        ? unit.imports.find((one) => one.line === line && one.name === name)
        : undefined;
    if (fact) return { value: this.names.imported(unit, fact) };
    const receiver = this.evaluate(unit, scope, chain, true);
    const value = this.member(receiver, name);
    const isHandedOn = chain === "this" && scope?.name === name && this.handsOn(scope);
    const isUnsure = value.is === "symbol" && (isHandedOn || this.isDereferenced(unit, reference, receiver));
    return { value: isUnsure ? { ...value, unsure: true } : value, receiver };
  }

  /**
   * In an `impl` for a library's type or a type parameter, a method that calls its own name mostly means one that the type
   * has already. But where the trait is also a bound, that is the same method.
   */
  private handsOn(method: Declaration): boolean {
    const block = parentOf(method);
    if (block?.kind !== "impl" || !this.types.implemented(block).includes(block)) return false;
    return [...wordOffsets(block.signature, lastName(block.supertypes?.[0] ?? ""))].length === 1;
  }

  /** The type whose constructor `super(…)` or `this(…)` calls, if `word` is one of those. */
  private constructed(unit: Unit, scope: Declaration | undefined, word: string): Value | undefined {
    if (!isListed(unit.syntax.constructorCalls, word)) return undefined;
    const type = enclosing(scope).find(isType);
    if (!type || word !== unit.syntax.super) return symbolValue(type ? [type] : []) ?? UNKNOWN;
    const bases = this.types
      .supertypesOf(type)
      .filter((base) => base.is !== "instance" || !base.types.some(isInterface));
    const [base = EXTERNAL] = bases;
    return base.is === "instance" ? { is: "symbol", symbols: base.types } : base;
  }

  evaluate(unit: Unit, scope: Declaration | undefined, chain: Chain, isReceiver = false): Value {
    const { head, alternatives, steps } = splitChain(chain);
    if (alternatives)
      return this.steps.combine(
        unit,
        alternatives.map((one) => this.contents(this.evaluate(unit, scope, one))),
        steps,
      );
    let value = this.start(unit, scope, head);
    if (value.is === "unbound" && unit.resolution.qualifiedNames && (steps[0]?.startsWith(".") ?? isReceiver))
      value = this.names.locate(unit, scope, head) ?? value;
    return this.steps.follow(unit, value, steps);
  }

  member(value: Value, name: string): Value {
    const own = this.declaredMember(value, name);
    if (own.is === "symbol") return own;
    return addedMember(this.project, this.types, () => this.contents(value), name) ?? own;
  }

  private declaredMember(value: Value, name: string): Value {
    switch (value.is) {
      case "module":
        return this.names.exportOf(value.from, value.location, name) ?? this.memberOfDefault(value, name);
      case "instance":
        if (value.orSlice && isListed(value.types[0]?.unit.resolution.sliceMethods, name)) return UNKNOWN;
        if (name === value.types[0]?.unit.resolution.typeMember) return symbolValue(value.types) ?? UNKNOWN;
        return this.types.find(value.types, name, value.inherited) ?? UNKNOWN;
      case "symbol": {
        const found = merge(value.symbols.map((symbol) => this.memberOfSymbol(symbol, name)));
        if (found) return found;
        const contents = this.contents(value);
        return contents.is === "symbol" ? UNKNOWN : this.member(contents, name);
      }
      case "either":
        return this.memberOfEither(value.options, name);
      case "external":
        return {
          is: "external",
          name,
          owner: value.type ?? value.owner,
          mayHold: value.mayHold,
          mayInfer: value.mayInfer,
        };
      case "collection":
        return { is: "external", name, mayHold: true };
      case "unbound":
        return value.partial
          ? UNKNOWN
          : { is: "external", name, owner: value.isOpen ? value.name : undefined };
      default:
        return value.is === "lost" ? LOST : UNKNOWN;
    }
  }

  /** The member that a bare name means inside `scope`, in a language with an implicit `this`. */
  implicitMember(scope: Declaration, name: string): Value | undefined {
    const isOwner = isType(scope);
    if (!isOwner && (!isMember(scope) || isType(parentOf(scope)))) return undefined;
    const found = this.types.find(isOwner ? [scope] : this.types.ownersOf(scope), name);
    // A constructor has its type's name, and the name means the type.
    if (found?.is !== "symbol" || !found.symbols.every(isConstructor)) return found;
    return isOwner ? undefined : symbolValue(this.types.ownersOf(found.symbols[0] as Declaration));
  }

  /** What a variable, field or property holds. Anything else is its own content. */
  contents(value: Value, hops = 0): Value {
    if (value.is !== "symbol" || hops >= MAX_HOPS) return value;
    const holders = value.symbols.filter(({ kind }) => !TYPE_KINDS.has(kind) && !NAMESPACE_KINDS.has(kind));
    const [holder] = holders;
    const variant = holder?.kind === "variant" && parentOf(holder);
    if (variant) return { is: "instance", types: [variant] };
    // A method that is not called is read as a property.
    if (!holder || (isCallable(holder) && holder.kind !== "method")) return value;
    if (holder.type === undefined && this.hasLiteralMembers(holder)) return value;
    // Each type of a union may have a field of this name, with a type of its own.
    const fields = holder.parent === undefined ? [holder] : uniqueBy(holders, parentOf);
    const held = fields.map((field) => this.contents(this.typeOf(field), hops + 1));
    return held.length > 1 ? either(held) : (held[0] as Value);
  }

  /** The functions that take the arguments from which `made` comes: the one that was called, or its constructors. */
  calleesOf(made: Value): readonly Declaration[] {
    if (made.is !== "instance" || made.nameless) return [];
    const functions = made.types.filter(isCallable);
    const [type] = made.types;
    if (functions.length > 0 || !type) return functions;
    return symbolsOf(this.types.find(made.types, type.unit.resolution.constructorName ?? type.name)).filter(
      isConstructor,
    );
  }

  /** A CommonJS module that is one function or class stands for it. */
  defaultOf(value: Value): Value {
    return (value.is === "module" && this.names.exportOf(value.from, value.location, "default")) || value;
  }

  private start(unit: Unit, scope: Declaration | undefined, head: string): Value {
    if (head === "?") return UNKNOWN;
    if (head === "#") return EXTERNAL;
    if (head.startsWith('"')) return this.names.module(unit, scope, decodeURIComponent(head.slice(1)));
    if (/^@\d+$/.test(head)) return symbolValue([unit.at(Number(head.slice(1))) as Declaration]) ?? UNKNOWN;
    if (head.startsWith("this@")) return this.start(unit, unit.at(Number(head.slice(5))), "this");
    // Where `super` starts a path, it is the module above.
    const isInstance = head === "this" || (head === "super" && !unit.resolution.pathRoots?.includes(head));
    if (!isInstance) return this.names.lookUp(unit, scope, head);
    const inner = enclosing(scope).find(
      (one) => isType(one) || (isMember(one) && !unit.resolution.keepsOuterThis?.(one, parentOf(one))),
    );
    if (!inner) return (unit.resolution.qualifiedNames && this.names.locate(unit, scope, "self")) || UNKNOWN;
    const owners = isMember(inner) ? this.types.ownersOf(inner) : [inner];
    const types = inner.kind === "impl" ? this.types.implemented(inner) : owners;
    return types.length > 0 ? { is: "instance", types, inherited: head === "super" } : UNKNOWN;
  }

  typeOf(symbol: Declaration): Value {
    const { unit, type } = symbol;
    if (type === undefined) return UNKNOWN;
    return this.held.get(symbol, () => {
      const value = this.evaluate(unit, symbol, type);
      return this.isIntercepted(symbol, value) ? UNKNOWN : value;
    });
  }

  /** Whether a decorator or a descriptor may give something else in place of the symbol's own value. */
  private isIntercepted(symbol: Declaration, value: Value): boolean {
    const { changesResult, descriptorMethod } = symbol.unit.resolution;
    if (isCallable(symbol))
      return (
        symbol.line < symbol.nameLine &&
        changesResult?.test(this.project.textOf({ ...symbol, endLine: symbol.nameLine })) === true
      );
    const isInClass = symbol.kind === "variable" && isType(parentOf(symbol));
    return isInClass && descriptorMethod !== undefined && this.hasMethod(value, descriptorMethod);
  }

  /** Whether it is reached through a wrapper's own operator, and so may not be the wrapper's member. */
  private isDereferenced(unit: Unit, reference: ReferenceFact, receiver: Value): boolean {
    const { dereference } = unit.resolution;
    if (!dereference || reference.receiver === "this") return false;
    return (
      dereference.written.test(this.project.around({ ...reference, unit }).before) &&
      this.hasMethod(this.contents(receiver), dereference.method)
    );
  }

  /** It looks only inside the types, which spares a search of the project. */
  private hasMethod(value: Value, name: string): boolean {
    const { types } = this.types.ancestry(typesOf(value));
    return [...types].some((type) => type.unit.named(name).some(({ parent }) => parent === type.index));
  }

  private memberOfSymbol(symbol: Declaration, name: string): Value | undefined {
    if (isNamespace(symbol))
      return this.names.insideNamespace(symbol, name) ?? symbolValue(this.types.ownMembers(symbol, name));
    if (isTypeAlias(symbol)) {
      const aliased = this.typeOf(symbol);
      // Where any file can give a type members, a collection may have some of the project's.
      if (aliased.is === "collection" && !symbol.unit.resolution.openTypes) return EXTERNAL;
      return aliased.is === "instance" ? this.types.find(aliased.types, name) : undefined;
    }
    if (isType(symbol)) return this.types.find([symbol], name);
    // A literal's own member comes before that of the type it is declared to have.
    const own = this.types.ownMembers(symbol, name);
    return symbolValue(isCallable(symbol) ? own.filter(({ parent }) => parent !== symbol.index) : own);
  }

  /** Code that asks a union for what only some of its types have has ruled out the others. */
  private memberOfEither(options: readonly Value[], name: string): Value {
    const members = options
      .filter((option) => option.is !== "instance" || !this.types.lacks(option.types, name))
      .map((option) => this.member(option, name));
    const found = merge(members);
    if (found?.is === "symbol")
      return members.every(({ is }) => is === "symbol") ? found : { ...found, unsure: true };
    return UNKNOWN;
  }

  private hasLiteralMembers({ unit, index }: Declaration): boolean {
    return unit.symbols[index + 1]?.parent === index;
  }

  private memberOfDefault(module: Value, name: string): Value {
    const whole = this.defaultOf(module);
    return whole.is === "symbol" ? this.member(whole, name) : LOST;
  }
}
