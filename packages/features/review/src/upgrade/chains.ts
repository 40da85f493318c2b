// Follows a `Chain`, the facts' record of how a value is reached, to what it names.
import { CALLABLE_KINDS, type Chain, plainChain, splitChain, TYPE_KINDS } from "@dowse/engine";
import { type CodeFile, type Item, type ItemDeclaration, memberOf } from "./items.ts";

/** No real chain needs more declarations followed, so this ends one that is defined by itself. */
const MAX_DEPTH = 16;

/** A type stands for its instances too. */
export interface ApiValue {
  item: Item;
  /** How many collections or wrappers lie around it. */
  wraps: number;
  /** What it was taken from as a member, which is what a method means by its own type. */
  owner?: ApiValue | undefined;
  /** It is the values of a mapping, which are not what a loop over that gives. */
  isMapping?: boolean;
  /** It is what a built-in method of a wrapper is about to give. */
  awaitsCall?: boolean;
}

interface ChainScope {
  file: CodeFile;
  scope: number | undefined;
  self?: ApiValue | undefined;
  depth: number;
}

/** Undefined where the chain cannot be followed. */
export function follow(chain: Chain, file: CodeFile, scope: number | undefined): ApiValue | undefined {
  return followChain(chain, { file, scope, depth: 0 });
}

/** What has the members of a value: the value itself or, for a variable or a property, its type. */
export function holderOf(value: ApiValue | undefined, name: string, depth: number = 0): ApiValue | undefined {
  if (!value || value.wraps > 0 || value.item.kind !== "declaration" || isType(value.item)) return value;
  return memberOf(value.item, name) ? value : (holderOf(typeOf(value, depth), name, depth + 1) ?? value);
}

/** What a variable such as `Str = String`, or one of type `typeof create`, is another name for. Else the item itself. */
export function unaliased(item: Item, depth: number = 0): Item {
  if (item.kind !== "declaration" || isType(item) || depth > MAX_DEPTH) return item;
  const { kind, type = "" } = item.parts[0].symbol;
  const isAlias = !CALLABLE_KINDS.has(kind) && /^\S+( \.\S+)*$/.test(type);
  const value = isAlias ? typeOf({ item, wraps: 0 }, depth) : undefined;
  return value?.wraps === 0 && value.item.kind === "declaration" ? unaliased(value.item, depth + 1) : item;
}

/** The first type that a type extends. */
export function baseOf(type: Item | undefined): Item | undefined {
  if (type?.kind !== "declaration") return undefined;
  const [{ file, symbol }] = type.parts;
  return follow(symbol.supertypes?.[0] ?? "?", file, symbol.parent)?.item;
}

export function isType({ parts }: ItemDeclaration): boolean {
  return parts.some(({ symbol }) => TYPE_KINDS.has(symbol.kind));
}

function followChain(chain: Chain, place: ChainScope): ApiValue | undefined {
  if (place.depth > MAX_DEPTH) return undefined;
  const { head, alternatives, steps } = splitChain(plainChain(chain));
  if (!alternatives)
    return steps.reduce((value, step) => value && take(step, value, place), start(head, place));
  const [form = "", ...rest] = steps;
  if (form === ":") {
    const values = followChain(`${alternatives[1]} *`, place);
    return rest.reduce<ApiValue | undefined>(
      (value, step) => value && take(step, value, place),
      values && { ...values, isMapping: true },
    );
  }
  if (form === "," || /^\{.+\}$/.test(form)) return undefined;
  // Of several alternatives, the first that leads anywhere is taken.
  return alternatives.map((one) => followChain([one, ...steps].join(" "), place)).find(Boolean);
}

function start(head: string, { file, scope, self, depth }: ChainScope): ApiValue | undefined {
  const { tree, facts } = file;
  const [, word, index] = /^(this|super|)(?:@(\d+))?$/.exec(head) ?? [];
  if (head.startsWith('"')) return plain(tree.resolveModule(decodeURIComponent(head.slice(1)), file, scope));
  if (word === undefined) return plain(tree.lookUp(head, file, scope));
  if (word === "") return plain(index === undefined ? undefined : tree.declarationAt(file, Number(index)));
  if (self && word === "this") return self;
  const innermost = index === undefined ? scope : Number(index);
  for (let at = innermost; at !== undefined; at = facts.symbols[at]?.parent) {
    const { kind = "", supertypes = [], parent } = facts.symbols[at] ?? {};
    if (!TYPE_KINDS.has(kind)) continue;
    if (word === "this") return plain(tree.declarationAt(file, at));
    return followChain(supertypes[0] ?? "?", { file, scope: parent, depth: depth + 1 });
  }
  return undefined;
}

function take(step: string, value: ApiValue, place: ChainScope): ApiValue | undefined {
  const { item, wraps } = value;
  if (item.kind === "foreign") return value;
  if (step === "!" || step === "<>") return value;
  if (step === "*") return { item, wraps: wraps + 1 };
  if (step === "[:]") return value;
  if (step.startsWith("[")) {
    const wrapper = wraps > 0 ? value : holderOf(value, "", place.depth);
    if (wrapper?.isMapping && step === "[*]") return undefined;
    return wrapper?.wraps ? { item: wrapper.item, wraps: wrapper.wraps - 1 } : undefined;
  }
  if (step === "()") {
    if (value.awaitsCall) return { item, wraps };
    if (item.kind !== "declaration" || isType(item))
      return item.kind === "module" ? callModule(value, place) : value;
    const result = typeOf(value, place.depth);
    const isCallable = item.parts.some(({ symbol }) => CALLABLE_KINDS.has(symbol.kind));
    return isCallable ? result : result && take(step, result, { ...place, depth: place.depth + 1 });
  }
  if (!step.startsWith(".")) return undefined;
  const name = step.slice(1);
  const holder = holderOf(value, name, place.depth) ?? value;
  if (holder.item.kind === "foreign") return holder;
  if (holder.wraps === 0) {
    const member = memberOf(holder.item, name);
    return member && { item: member, wraps: 0, owner: holder };
  }
  const { elementMethods = "", sameMethods = "" } = place.file.rules.resolution ?? {};
  if (elementMethods.split(" ").includes(name))
    return { item: holder.item, wraps: holder.wraps - 1, awaitsCall: true };
  return sameMethods.split(" ").includes(name) ? { ...holder, awaitsCall: true } : undefined;
}

/** A CommonJS module can be a function. */
function callModule({ item }: ApiValue, place: ChainScope): ApiValue | undefined {
  const whole = memberOf(item, "default");
  return whole?.kind === "declaration" ? take("()", { item: whole, wraps: 0 }, place) : undefined;
}

/** What a variable holds, or a function returns. */
function typeOf({ item, owner }: ApiValue, depth: number): ApiValue | undefined {
  const part = item.kind === "declaration" ? item.parts.find(({ symbol }) => symbol.type) : undefined;
  if (!part) return undefined;
  const { file, symbol } = part;
  const self = owner?.item.kind === "declaration" ? owner : undefined;
  return followChain(symbol.type as Chain, { file, scope: symbol.parent, self, depth: depth + 1 });
}

function plain(item: Item | undefined): ApiValue | undefined {
  return item && { item, wraps: 0 };
}
