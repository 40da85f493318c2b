// What a function takes, read from its file's text, since a signature may be cut short.
import { CALLABLE_KINDS, TYPE_KINDS } from "@dowse/engine";
import { headAfterName, parametersIn } from "@dowse/languages/facts";
import type { Project } from "./project.ts";
import type { Declaration } from "./unit.ts";

/** As written. A type has parameters if they follow its name, as a primary constructor's do. */
export function parametersOf(project: Project, symbol: Declaration): string[] {
  const head = headAfterName(project.read(symbol.unit.path) ?? "", symbol);
  return TYPE_KINDS.has(symbol.kind) && !/^[^:{]*\(/.test(head) ? [] : parametersIn(head);
}

function isFunction({ kind, prototype, signature }: Declaration): boolean {
  return CALLABLE_KINDS.has(kind) || (prototype && signature.includes("("));
}

/** Of overloads, those that can take this many arguments. A prototype's defaults hold for its definition too. */
export function overloadsTaking(
  project: Project,
  symbols: readonly Declaration[],
  count: number,
): readonly Declaration[] {
  const takes = (symbol: Declaration): boolean => {
    const { arityOf } = symbol.unit.resolution;
    if (!arityOf || !isFunction(symbol)) return true;
    const arities = parametersOf(project, symbol)
      .map(arityOf)
      .filter((arity) => arity !== "none");
    const required = arities.filter((arity) => arity === undefined).length;
    return count >= required && (count <= arities.length || arities.includes("any"));
  };
  const fitting = symbols.filter(takes);
  return symbols.filter((one) => fitting.some((other) => isSameOverload(project, one, other)));
}

/** Whether they are one declaration, or a prototype and its definition. */
export function isSameOverload(project: Project, a: Declaration, b: Declaration): boolean {
  if (a === b || a.prototype === b.prototype) return a === b;
  const [ours = [], theirs = []] = [a, b].map((one) =>
    parametersOf(project, one).map(
      (parameter) => parameter.replace(/=.*/s, "").match(/\w+(?!\w|::)|[*&]/g) ?? [],
    ),
  );
  // Either may leave out the parameter's name, or give another.
  const areAlike = (one: string[], other: string[] = []): boolean =>
    [one, one.slice(0, -1)].some(
      (type) => type.length > 0 && [other, other.slice(0, -1)].map(String).includes(String(type)),
    );
  return ours.length === theirs.length && ours.every((one, index) => areAlike(one, theirs[index]));
}
