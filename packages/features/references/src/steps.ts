// What each step of a `Chain` does to a value: calling it, indexing it, or making an instance of it.
import { type Chain, TYPE_KINDS } from "@dowse/engine";
import type { Resolution } from "@dowse/languages/facts";
import type { Resolver } from "./resolver.ts";
import { type Declaration, enclosing, isCallable, isType, isTypeAlias, parentOf, type Unit } from "./unit.ts";
import { collection, either, optionsOf, symbolsOf, tuple, typesOf, UNKNOWN, type Value } from "./values.ts";

export class Steps {
  constructor(private readonly resolver: Resolver) {}

  /** What a chain that starts with several others leads to. Its first step may say how they go together. */
  combine(unit: Unit, parts: readonly Value[], steps: readonly string[]): Value {
    const [form = "", ...rest] = steps;
    const [first = UNKNOWN, second = UNKNOWN] = parts;
    if (form === ",") return this.follow(unit, tuple(parts), rest);
    if (form === ":") return this.follow(unit, { is: "collection", key: first, element: second }, rest);
    if (form === ";") return this.follow(unit, { ...first, results: parts }, rest);
    if (form === "if") return this.follow(unit, this.narrowed(first, second), rest);
    if (!/^\{.+\}$/.test(form)) return this.follow(unit, either(parts), steps);
    const names = form.slice(1, -1).split(",");
    const members = new Map(names.map((name, index) => [name, parts[index] ?? UNKNOWN]));
    return this.follow(unit, { is: "unknown", members }, rest);
  }

  /** What `start` leads to. */
  follow(unit: Unit, start: Value, steps: readonly string[]): Value {
    let value = start;
    let receiver: Value | undefined;
    for (const [index, step] of steps.entries()) {
      const before = value;
      const { instantiator } = unit.resolution;
      const method = steps[index - 1]?.slice(1) ?? "";
      if (instantiator && step === "()" && steps[index - 1] === `.${instantiator}`) continue;
      if (instantiator && step === `.${instantiator}`) value = this.instance(value);
      else if (step === "()") value = this.call(unit, value, receiver, method);
      else if (step === "!") value = this.instance(value);
      else if (step === "{}") value = { is: "instance", types: symbolsOf(value), nameless: true };
      else if (step === "<>") value = this.withTypeArguments(value);
      else if (step === "*") value = collection(value);
      else if (step === "[]") value = this.element(value);
      else if (step === "[?]") value = orSlice(this.element(value));
      else if (step === "[*]") value = this.loopedOver(unit, value);
      else if (step === "[:]") value = this.slice(value);
      else if (step === "=>") value = { is: "unknown", returns: value };
      else if (step === "is") value = { is: "unknown", proves: value };
      else if (step.startsWith("[#")) value = this.element(value, Number(step.slice(2, -1)));
      else if (step.startsWith("[")) value = this.place(value, Number(step.slice(1, -1)));
      else if (step.startsWith("%")) value = this.passedToCallback(unit, value, receiver, method, step);
      else value = this.member(value, step.slice(1));
      receiver = step.startsWith(".") ? this.resolver.contents(before) : undefined;
      if (receiver && value.is === "unknown") receiver = this.asCollection(receiver) ?? receiver;
    }
    return value;
  }

  private member(holder: Value, name: string): Value {
    const member = this.resolver.member(holder, name);
    const held = member.is === "unknown" ? this.resolver.contents(holder) : undefined;
    return (held?.is === "unknown" && (held.members?.get(name) ?? held.members?.get("*"))) || member;
  }

  /** A test never makes a value's type wider, and one that names an unrelated type adds its members. */
  private narrowed(held: Value, test: Value): Value {
    const proved = test.is === "unknown" ? test.proves : undefined;
    if (!proved || !optionsOf(proved).every(({ is }) => is === "instance")) return held;
    const descendsFrom = (value: Value, bases: Value): boolean => {
      const ancestry = this.resolver.types.ancestry(typesOf(value)).types;
      return optionsOf(bases)
        .flatMap(typesOf)
        .some((base) => ancestry.has(base));
    };
    const fitting = optionsOf(held).filter((option) => descendsFrom(option, proved));
    const narrower = optionsOf(proved).filter((option) => descendsFrom(option, held));
    if (fitting.length + narrower.length > 0) return either([...fitting, ...narrower]);
    return held.is === "unknown" ? proved : either([held, proved]);
  }

  private isOutside({ name, partial }: { name: string; partial: boolean }): boolean {
    return !partial || this.resolver.project.lacksType(name);
  }

  private withTypeArguments(type: Value): Value {
    const isOutside = type.is === "external" || (type.is === "unbound" && this.isOutside(type));
    return isOutside ? { is: "external", name: type.name, mayHold: true } : type;
  }

  private instance(value: Value): Value {
    const type = this.resolver.defaultOf(value);
    if (type.is === "external") return { is: "external", type: type.name ?? "", mayHold: type.mayHold };
    if (type.is === "unbound") return this.isOutside(type) ? { is: "external", type: type.name } : UNKNOWN;
    if (type.is === "module") return { is: "external", type: type.location.name?.split(".").at(-1) ?? "" };
    if (type.is === "instance") return type;
    if (type.is !== "symbol" || type.unsure) return UNKNOWN;
    const types = type.symbols.filter(isType);
    const alias = types.find((one) => isTypeAlias(one) && !one.prototype);
    if (alias) return this.resolver.typeOf(alias);
    if (types.length > 0) return { is: "instance", types };
    // A variant may have fields of its own.
    if (type.symbols.every(({ kind }) => kind === "variant")) return { is: "instance", types: type.symbols };
    const isFunction = type.symbols.every(isCallable);
    const contents = isFunction ? type : this.resolver.contents(type);
    if (contents.is !== "symbol") return UNKNOWN;
    // A function that is used as a constructor, or is given arguments by name.
    return { is: "instance", types: contents.symbols };
  }

  private call(unit: Unit, callee: Value, receiver: Value | undefined, method: string): Value {
    if (receiver?.is === "either" && receiver.options.every(({ is }) => is === "collection"))
      return either(receiver.options.map((option) => this.call(unit, callee, option, method)));
    if (receiver?.is === "collection") return callOnCollection(unit.resolution, receiver, method);
    const called = this.resolver.defaultOf(callee);
    const { callMethod, selfMethods } = unit.resolution;
    if (called.is === "unknown" && receiver && isListed(selfMethods, method)) return this.instance(receiver);
    if (called.is === "unknown") return called.returns ?? UNKNOWN;
    if (called.is === "instance" && callMethod)
      return this.resolver.types.lacks(called.types, callMethod) ? called : UNKNOWN;
    if (called.is === "external" || (called.is === "unbound" && !called.partial)) {
      const { name = "" } = called;
      const { owner, mayHold, mayInfer } = called.is === "external" ? called : {};
      return !mayHold && unit.resolution.returnsOutsideValue?.({ name, owner })
        ? { is: "external", type: "", mayHold: mayInfer }
        : UNKNOWN;
    }
    if (called.is !== "symbol" || called.unsure) return UNKNOWN;
    const functions = called.symbols.filter(isCallable);
    const [first] = functions;
    if (first) {
      // Overloads, or the methods of a union's types.
      if (functions.some(({ type, unit }) => type !== first.type || unit !== first.unit))
        return either(functions.map((one) => this.resolver.contents(this.resolver.typeOf(one))));
      // What returns `this` gives the receiver, which may be of a subtype.
      const isFluent = first.type === "this" && receiver?.is === "instance" && !receiver.inherited;
      return isFluent ? receiver : this.resolver.typeOf(first);
    }
    if (called.symbols.every(isType)) return this.instance(called);
    const contents = this.resolver.contents(called);
    if (called.symbols.every(({ kind }) => kind === "variant")) return contents;
    if (contents.is === "unknown") return contents.returns ?? UNKNOWN;
    const holdsOther =
      contents.is === "symbol" && !contents.symbols.some((one) => called.symbols.includes(one));
    return holdsOther ? this.call(unit, contents, undefined, "") : UNKNOWN;
  }

  private passedToCallback(
    unit: Unit,
    callee: Value,
    receiver: Value | undefined,
    method: string,
    step: string,
  ): Value {
    const [argument = 0, parameter = 0] = step.slice(1).split(".").map(Number);
    // A promise has the chain of what it gives.
    if (receiver && method === unit.resolution.awaitingMethod && argument + parameter === 0) {
      const isGiven =
        receiver.is === "instance"
          ? this.resolver.types.lacks(receiver.types, method)
          : receiver.is === "collection" || receiver.is === "module";
      if (isGiven) return receiver;
    }
    if (receiver?.is === "collection")
      return isListed(unit.resolution.visitingMethods, method) && argument + parameter === 0
        ? receiver.element
        : UNKNOWN;
    const declared = (symbol: Declaration, position: number | undefined): Value => {
      const { path, resolution } = symbol.unit;
      const found = resolution.callbackParameter?.(
        this.resolver.project.read(path) ?? "",
        symbol,
        position,
        parameter,
      );
      if (!found) return UNKNOWN;
      if ("chain" in found) return this.resolver.evaluate(symbol.unit, symbol, found.chain);
      const [alias] = symbolsOf(this.resolver.evaluate(symbol.unit, symbol, found.alias));
      return alias?.kind === "type" ? declared(alias, undefined) : UNKNOWN;
    };
    const functions = symbolsOf(callee).flatMap((symbol) =>
      symbol.kind === "class"
        ? symbolsOf(this.resolver.types.find([symbol], symbol.unit.resolution.constructorName ?? ""))
        : [symbol],
    );
    // Overloads must agree, and only a type of the project's is trusted: any other name may be a type parameter.
    const [first, ...others] = functions
      .map((symbol) => declared(symbol, argument))
      .filter((value) => value.is === "instance");
    return first && others.every(({ types }) => types[0] === first.types[0]) ? first : UNKNOWN;
  }

  /** An iterator of the project's, as the collection of what it gives. */
  private asCollection(value: Value): Value | undefined {
    const name = value.is === "instance" && value.types[0]?.unit.resolution.itemType;
    const [item, rival] = name ? symbolsOf(this.resolver.types.find(value.types, name)) : [];
    return item && !rival && isTypeAlias(item) ? collection(this.resolver.typeOf(item)) : undefined;
  }

  /** A class that can be indexed gives a loop the same only if it has no other way to be looped over. */
  private loopedOver(unit: Unit, value: Value): Value {
    const { types } = this.resolver;
    const held = this.resolver.contents(value);
    if (held.is === "either") return either(held.options.map((option) => this.loopedOver(unit, option)));
    const { loopMethod: name, mappingMethods } = unit.resolution;
    if (held.is === "collection" && held.key)
      return mappingMethods?.loop === "pairs" ? tuple([held.key, held.element]) : held.key;
    if (held.is !== "instance" || !name) return this.element(value);
    if (types.lacks(held.types, name)) return this.element(held);
    const iterators = symbolsOf(types.find(held.types, name)).map((method) => this.resolver.typeOf(method));
    return either(iterators.map((one) => (one.is === "collection" ? one.element : UNKNOWN)));
  }

  private slice(value: Value): Value {
    const held = this.resolver.contents(value);
    if (held.is === "collection") return collection(held.element);
    // A slice of a named list is of that type too.
    const [type] = typesOf(held);
    return type?.unit.resolution.elementOf?.(type) ? held : UNKNOWN;
  }

  private place(value: Value, index: number): Value {
    const held = this.resolver.contents(value);
    if (held.results) return held.results[index] ?? UNKNOWN;
    if (held.is === "either") return either(held.options.map((option) => this.place(option, index)));
    if (held.is !== "collection" || held.key) return UNKNOWN;
    return held.places ? (held.places[index] ?? UNKNOWN) : held.element;
  }

  private element(value: Value, index = -1): Value {
    // Square brackets after a function or a type hold type arguments.
    const isGeneric =
      value.is === "symbol" && value.symbols.every(({ kind }) => kind === "function" || TYPE_KINDS.has(kind));
    if (isGeneric) return value;
    // What a pattern takes out of a variant.
    const [variant] = symbolsOf(value).filter(({ kind }) => kind === "variant");
    if (variant) return this.resolver.typeOf(variant);
    const held = this.resolver.contents(value);
    const contents = this.asCollection(held) ?? held;
    if (contents.is === "either")
      return either(contents.options.map((option) => this.element(option, index)));
    const [type] = typesOf(contents);
    if (type) {
      const { indexMethod = "", elementOf } = type.unit.resolution;
      const methods = indexMethod ? symbolsOf(this.resolver.types.find([type], indexMethod)) : [];
      if (methods.length > 0) return either(methods.map((method) => this.resolver.typeOf(method)));
      return this.resolver.evaluate(type.unit, type, withLocalHead(type, elementOf?.(type) ?? "?"));
    }
    if (contents.is === "collection") return contents.places?.[index] ?? contents.element;
    return (
      (contents.is === "unknown" && contents.members?.size === 1 && contents.members.get("*")) || UNKNOWN
    );
  }
}

function callOnCollection(rules: Resolution, receiver: Value & { is: "collection" }, method: string): Value {
  const { key, element } = receiver;
  const { keys, values, pairs, value } = rules.mappingMethods ?? {};
  if (key && isListed(keys, method)) return collection(key);
  if (key && isListed(values, method)) return collection(element);
  if (key && isListed(pairs, method)) return collection(tuple([key, element]));
  // A mapping's other methods for one element may give a default instead, which can be of any type.
  if (isListed(key ? value : rules.elementMethods, method)) return element;
  if (!key && isListed(rules.numberingMethods, method)) return collection(tuple([UNKNOWN, element]));
  if (!isListed(rules.sameMethods, method)) return UNKNOWN;
  // Only a copy is sure to leave each part of a tuple in its place.
  return receiver.places && !isListed(rules.selfMethods, method) ? collection(UNKNOWN) : receiver;
}

/** If the index was a range, each value lies one list further down than it seems to. */
function orSlice(element: Value): Value {
  if (element.is === "collection") return { ...element, element: orSlice(element.element) };
  return element.is === "instance" ? { ...element, orSlice: true } : element;
}

/** A chain that was read from a signature has not had the function's own types put in place of their names. */
function withLocalHead(symbol: Declaration, chain: Chain): Chain {
  const [head = "", ...steps] = chain.split(" ");
  const around = enclosing(parentOf(symbol));
  const local = symbol.unit
    .named(head)
    .findLast((one) => one.local && isType(one) && around.includes(parentOf(one) as Declaration));
  return local ? [`@${local.index}`, ...steps].join(" ") : chain;
}

export function isListed(words: string | undefined, word: string): boolean {
  return words?.split(/\s+/).includes(word) === true;
}
