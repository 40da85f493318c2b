import { CALLABLE_KINDS, type Chain, NAMESPACE_KINDS, type ReferenceFact, TYPE_KINDS } from "@dowse/engine";
import { factRules } from "@dowse/languages/facts";
import { addedMember } from "./added-members.ts";
import { type Members, Names } from "./names.ts";
import { narrowByArguments, narrowByUse } from "./narrowing.ts";
import type { Project } from "./project.ts";
import { isInterface, Types } from "./types.ts";
import { type Declaration, enclosing, isConstructor, isMember, parentOf, type Unit } from "./unit.ts";
import {
  EXTERNAL,
  either,
  LOST,
  Memo,
  merge,
  symbolsOf,
  symbolValue,
  UNKNOWN,
  type Value,
} from "./values.ts";

interface Resolved {
  value: Value;
  receiver?: Value;
}

/** Works out what chains and references mean. Call it inside `Project.resolve`, which loads the files that it needs. */
export class Resolver implements Members {
  readonly names: Names;
  readonly types: Types;
  private readonly held: Memo<Declaration, Value>;

  constructor(readonly project: Project) {
    this.held = new Memo(project, UNKNOWN);
    this.names = new Names(project, this);
    this.types = new Types(project, (unit, scope, chain) => this.evaluate(unit, scope, chain));
  }

  /** What the name at a reference stands for, and what it was taken from. */
  resolve(unit: Unit, reference: ReferenceFact): Resolved {
    const found = this.lookUp(unit, reference);
    const value = narrowByUse(unit, reference, found.value);
    return { ...found, value: narrowByArguments(this.project, this.types, reference, value) };
  }

  private lookUp(unit: Unit, reference: ReferenceFact): Resolved {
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
    return { value: this.member(receiver, name), receiver };
  }

  /** The type whose constructor `super(…)` or `this(…)` calls, if `word` is one of those. */
  private constructed(unit: Unit, scope: Declaration | undefined, word: string): Value | undefined {
    const syntax = factRules[unit.language]?.syntax;
    if (!isListed(syntax?.constructorCalls, word)) return undefined;
    const type = enclosing(scope).find(({ kind }) => TYPE_KINDS.has(kind));
    if (!type || word !== syntax?.super) return symbolValue(type ? [type] : []) ?? UNKNOWN;
    const bases = this.types
      .supertypesOf(type)
      .filter((base) => base.is !== "instance" || !base.types.some(isInterface));
    const [base = EXTERNAL] = bases;
    return base.is === "instance" ? { is: "symbol", symbols: base.types } : base;
  }

  evaluate(unit: Unit, scope: Declaration | undefined, chain: Chain, isReceiver = false): Value {
    const { head, alternatives, steps } = splitChain(chain);
    let value = alternatives
      ? either(alternatives.map((one) => this.contents(this.evaluate(unit, scope, one))))
      : this.start(unit, scope, head);
    if (value.is === "unbound" && unit.resolution.qualifiedNames && (steps[0]?.startsWith(".") ?? isReceiver))
      value = this.names.locate(unit, scope, head) ?? value;
    let receiver: Value | undefined;
    for (const [index, step] of steps.entries()) {
      const before = value;
      const { instantiator } = unit.resolution;
      if (instantiator && step === "()" && steps[index - 1] === `.${instantiator}`) continue;
      if (instantiator && step === `.${instantiator}`) value = this.instance(value);
      else if (step === "()") value = this.call(unit, value, receiver, steps[index - 1]?.slice(1));
      else if (step === "!") value = this.instance(value);
      else if (step === "<>") value = this.withTypeArguments(value);
      else if (step === "*") value = { is: "collection", element: value };
      else if (step === "[]") value = this.element(value);
      else if (step.startsWith("%"))
        value = this.passedToCallback(unit, value, receiver, steps[index - 1], step);
      else value = this.member(value, step.slice(1));
      receiver = step.startsWith(".") ? this.contents(before) : undefined;
    }
    return value;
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
        return { is: "external", name, owner: value.type, mayHold: value.mayHold };
      case "collection":
        return { is: "external", name, mayHold: true };
      case "unbound":
        return value.partial ? UNKNOWN : { is: "external", name };
      default:
        return value;
    }
  }

  implicitMember(scope: Declaration, name: string): Value | undefined {
    const isOwner = TYPE_KINDS.has(scope.kind);
    if (!isOwner && (!isMember(scope) || TYPE_KINDS.has(parentOf(scope)?.kind ?? ""))) return undefined;
    const found = this.types.find(isOwner ? [scope] : this.types.ownersOf(scope), name);
    // A constructor has its type's name, and the name means the type.
    return found?.is === "symbol" && found.symbols.every(isConstructor) ? undefined : found;
  }

  /** What a variable, field or property holds. Anything else is its own content. */
  contents(value: Value): Value {
    let current = value;
    for (let hops = 0; current.is === "symbol" && hops < 10; hops++) {
      const holder = current.symbols.find(({ kind }) => !TYPE_KINDS.has(kind) && !NAMESPACE_KINDS.has(kind));
      const variant = holder?.kind === "variant" && parentOf(holder);
      if (variant) return { is: "instance", types: [variant] };
      // A method that is not called is read as a property.
      if (!holder || (CALLABLE_KINDS.has(holder.kind) && holder.kind !== "method")) break;
      if (holder.type === undefined && this.hasLiteralMembers(holder)) break;
      current = this.typeOf(holder);
    }
    return current;
  }

  /** The functions that take the arguments from which `made` comes: the one that was called, or its constructors. */
  calleesOf(made: Value): readonly Declaration[] {
    if (made.is !== "instance") return [];
    const functions = made.types.filter(({ kind }) => CALLABLE_KINDS.has(kind));
    const [type] = made.types;
    if (functions.length > 0 || !type) return functions;
    return symbolsOf(this.types.find(made.types, type.unit.resolution.constructorName ?? type.name));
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
    if (head !== "this" && head !== "super") return this.names.lookUp(unit, scope, head);
    const inner = enclosing(scope).find(
      (one) =>
        TYPE_KINDS.has(one.kind) || (isMember(one) && !unit.resolution.keepsOuterThis?.(one, parentOf(one))),
    );
    if (!inner) return (unit.resolution.qualifiedNames && this.names.locate(unit, scope, "self")) || UNKNOWN;
    const types =
      inner.kind === "impl"
        ? this.types.implemented(inner)
        : isMember(inner)
          ? this.types.ownersOf(inner)
          : [inner];
    return types.length > 0 ? { is: "instance", types, inherited: head === "super" } : UNKNOWN;
  }

  private typeOf(symbol: Declaration): Value {
    const { unit, type } = symbol;
    return type === undefined ? UNKNOWN : this.held.get(symbol, () => this.evaluate(unit, symbol, type));
  }

  private memberOfSymbol(symbol: Declaration, name: string): Value | undefined {
    if (NAMESPACE_KINDS.has(symbol.kind))
      return this.names.insideNamespace(symbol, name) ?? symbolValue(this.types.ownMembers(symbol, name));
    if (isAlias(symbol)) {
      const aliased = this.typeOf(symbol);
      return aliased.is === "instance" ? this.types.find(aliased.types, name) : undefined;
    }
    if (TYPE_KINDS.has(symbol.kind)) return this.types.find([symbol], name);
    // A literal's own member comes before that of the type it is declared to have.
    const own = this.types.ownMembers(symbol, name);
    return symbolValue(
      CALLABLE_KINDS.has(symbol.kind) ? own.filter(({ parent }) => parent !== symbol.index) : own,
    );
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

  private isOutside({ name, partial }: { name: string; partial: boolean }): boolean {
    return !partial || this.project.lacksType(name);
  }

  private withTypeArguments(type: Value): Value {
    const isOutside = type.is === "external" || (type.is === "unbound" && this.isOutside(type));
    return isOutside ? { is: "external", name: type.name, mayHold: true } : type;
  }

  private instance(value: Value): Value {
    const type = this.defaultOf(value);
    if (type.is === "external") return { is: "external", type: type.name ?? "", mayHold: type.mayHold };
    if (type.is === "unbound") return this.isOutside(type) ? { is: "external", type: type.name } : UNKNOWN;
    if (type.is === "module") return { is: "external", type: type.location.name?.split(".").at(-1) ?? "" };
    if (type.is === "instance") return type;
    if (type.is !== "symbol" || type.unsure) return UNKNOWN;
    const types = type.symbols.filter(({ kind }) => TYPE_KINDS.has(kind));
    const alias = types.find((one) => isAlias(one) && !one.prototype);
    if (alias) return this.typeOf(alias);
    if (types.length > 0) return { is: "instance", types };
    const isFunction = type.symbols.every(({ kind }) => CALLABLE_KINDS.has(kind));
    const contents = isFunction ? type : this.contents(type);
    if (contents.is !== "symbol") return UNKNOWN;
    // A function that is used as a constructor, or is given arguments by name.
    return { is: "instance", types: contents.symbols };
  }

  private call(unit: Unit, callee: Value, receiver: Value | undefined, method: string | undefined): Value {
    if (receiver?.is === "either" && receiver.options.every(({ is }) => is === "collection"))
      return either(receiver.options.map((option) => this.call(unit, callee, option, method)));
    if (receiver?.is === "collection") {
      if (isListed(unit.resolution.elementMethods, method)) return receiver.element;
      return isListed(unit.resolution.sameMethods, method) ? receiver : UNKNOWN;
    }
    const called = this.defaultOf(callee);
    const { callMethod } = unit.resolution;
    if (called.is === "instance" && callMethod) {
      const method = this.types.find(called.types, callMethod);
      if (!method) return this.types.lacks(called.types, callMethod) ? called : UNKNOWN;
    }
    if (called.is === "external" || (called.is === "unbound" && !called.partial)) {
      const { name = "" } = called;
      const { owner, mayHold } = called.is === "external" ? called : {};
      return !mayHold && unit.resolution.returnsOutsideValue?.({ name, owner })
        ? { is: "external", type: "" }
        : UNKNOWN;
    }
    if (called.is !== "symbol" || called.unsure) return UNKNOWN;
    const functions = called.symbols.filter(({ kind }) => CALLABLE_KINDS.has(kind));
    const [first] = functions;
    if (first) {
      // Overloads, or the methods of a union's types.
      if (functions.some(({ type, unit }) => type !== first.type || unit !== first.unit))
        return either(functions.map((one) => this.contents(this.typeOf(one))));
      // What returns `this` gives the receiver, which may be of a subtype.
      const isFluent = first.type === "this" && receiver?.is === "instance" && !receiver.inherited;
      return isFluent ? receiver : this.typeOf(first);
    }
    if (called.symbols.every(({ kind }) => TYPE_KINDS.has(kind))) return this.instance(called);
    const contents = this.contents(called);
    if (called.symbols.every(({ kind }) => kind === "variant")) return contents;
    const holdsOther =
      contents.is === "symbol" && !contents.symbols.some((one) => called.symbols.includes(one));
    return holdsOther ? this.call(unit, contents, undefined, undefined) : UNKNOWN;
  }

  private passedToCallback(
    unit: Unit,
    callee: Value,
    receiver: Value | undefined,
    method = "",
    step = "",
  ): Value {
    const [argument = 0, parameter = 0] = step.slice(1).split(".").map(Number);
    if (receiver?.is === "collection")
      return isListed(unit.resolution.visitingMethods, method.slice(1)) && argument + parameter === 0
        ? receiver.element
        : UNKNOWN;
    const declared = (symbol: Declaration, position: number | undefined): Value => {
      const { path, resolution } = symbol.unit;
      const found = resolution.callbackParameter?.(
        this.project.read(path) ?? "",
        symbol,
        position,
        parameter,
      );
      if (!found) return UNKNOWN;
      if ("chain" in found) return this.evaluate(symbol.unit, symbol, found.chain);
      const [alias] = symbolsOf(this.evaluate(symbol.unit, symbol, found.alias));
      return alias?.kind === "type" ? declared(alias, undefined) : UNKNOWN;
    };
    const functions = symbolsOf(callee).flatMap((symbol) =>
      symbol.kind === "class"
        ? symbolsOf(this.types.find([symbol], symbol.unit.resolution.constructorName ?? ""))
        : [symbol],
    );
    // Overloads must agree, and only a type of the project's is trusted: any other name may be a type parameter.
    const [first, ...others] = functions
      .map((symbol) => declared(symbol, argument))
      .filter((value) => value.is === "instance");
    return first && others.every(({ types }) => types[0] === first.types[0]) ? first : UNKNOWN;
  }

  private element(value: Value): Value {
    // Square brackets after a function or a type hold type arguments.
    const isGeneric =
      value.is === "symbol" && value.symbols.every(({ kind }) => kind === "function" || TYPE_KINDS.has(kind));
    if (isGeneric) return value;
    // What a pattern takes out of a variant.
    const [variant] = symbolsOf(value).filter(({ kind }) => kind === "variant");
    if (variant) return this.typeOf(variant);
    const contents = this.contents(value);
    if (contents.is === "either") return either(contents.options.map((option) => this.element(option)));
    const [type] = contents.is === "instance" ? contents.types : [];
    if (type) {
      const { indexMethod = "", elementOf } = type.unit.resolution;
      const methods = indexMethod ? symbolsOf(this.types.find([type], indexMethod)) : [];
      if (methods.length > 0) return either(methods.map((method) => this.typeOf(method)));
      return this.evaluate(type.unit, type, elementOf?.(type) ?? "?");
    }
    return contents.is === "collection" ? contents.element : UNKNOWN;
  }
}

function isAlias({ kind, type }: Declaration): boolean {
  return TYPE_KINDS.has(kind) && type !== undefined;
}

function splitChain(chain: Chain): { head: string; alternatives?: Chain[]; steps: string[] } {
  const [head = "?", ...steps] = chain.split(" ");
  if (head !== "(") return { head, steps };
  const alternatives: Chain[] = [];
  for (let at = 0, start = 0, depth = 1; at < steps.length; at++) {
    depth += Number(steps[at] === "(") - Number(steps[at] === ")");
    if (depth > 1 || (depth === 1 && steps[at] !== "|")) continue;
    alternatives.push(steps.slice(start, at).join(" "));
    if (depth === 0) return { head, alternatives, steps: steps.slice(at + 1) };
    start = at + 1;
  }
  return { head: "?", steps: [] };
}

function isListed(words: string | undefined, word: string | undefined): boolean {
  return words?.split(/\s+/).includes(word ?? "") === true;
}
