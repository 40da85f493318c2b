// Parameters and arguments: how two versions of a function differ, and whether a call still fits.
import { CALLABLE_KINDS } from "@dowse/engine";
import { type ApiRules, C_LIKE_OPAQUE, type Parameter } from "@dowse/languages/facts";
import { withoutLayout } from "../diff/compare-symbols.ts";
import type { CodeFile, ItemPart } from "./items.ts";

/** A longer list is not read. */
const MAX_LIST_LINES = 2_000;
/** An angle bracket opens type arguments if it touches the name before it, and what it holds can be types. */
const TYPE_ARGUMENTS = /(?<=[\w:])<(?=(?:[^<>;&|"]|&(?!&)|\|(?!\|)|[-=]>|<)*>)/;

export interface Signature {
  parameters: Parameter[];
  result: string;
  rules: ApiRules;
}

export interface CallArguments {
  positional: number;
  named: string[];
  /** One of them stands for any number. */
  isOpen: boolean;
  usesResult: boolean;
}

/** "certain" if no overload takes the call any more, and "possible" if only types or meanings have changed. */
export type Breakage = "certain" | "possible" | undefined;

export function signatureOf({ file, symbol }: ItemPart): Signature | undefined {
  const rules = file.rules.api;
  const { name, nameLine, nameColumn, kind, signature } = symbol;
  const isFunction = CALLABLE_KINDS.has(kind);
  const list = listAfter(file, nameLine, nameColumn + name.length, isFunction ? /^[^(]*/ : /^\??:\s*/);
  // A variable has one if its type is that of a function.
  if (!rules?.parameters || !list || !(isFunction || /^\s*=>/.test(list.rest))) return undefined;
  const head = file.lines.slice(symbol.line - 1, nameLine).join("\n");
  // A result stands after the list or, as in Java, before the name.
  const before = signature.slice(0, Math.max(0, signature.indexOf(`${name}(`)));
  const after =
    /^(?:interface\{\}|[^{;\n])*/
      .exec(list.rest)?.[0]
      .replace(/^\s*(:|[-=]>)|(\bwhere\b.*|\bthrows\b.*|=>|[:,])\s*$/g, "") ?? "";
  const result =
    after.trim() || (file.rules.resolution?.overloads ? (/(\S+(?:<.*>\S*)?) $/.exec(before)?.[1] ?? "") : "");
  const selves = file.rules.syntax?.self?.split(" ") ?? [];
  const spelled = result.replace(/\w+/g, (word) =>
    selves.includes(word) ? (symbol.container ?? word) : word,
  );
  return {
    parameters: rules.parameters(list.items, { kind, head }),
    result: kind === "constructor" ? "" : spelled,
    rules,
  };
}

/** Those of the call whose callee's name starts at this column. */
export function argumentsAt(
  file: CodeFile,
  line: number,
  column: number,
  name: string,
): CallArguments | undefined {
  const list = listAfter(file, line, column + name.length, /^\s*(\?\.|::)?(<[^()]*>|\[[^()]*\])?\s*/);
  if (!list) return undefined;
  const { items, rest } = list;
  const before = `${file.lines[line - 2] ?? ""}\n${file.lines[line - 1]?.slice(0, column - 1)}`;
  const ending = file.rules.syntax?.newlineEndsCall ? /^\s*;|^ *\n(?!\s*[.)\]?:,])/ : /^\s*;/;
  const isStatement = /(?<![=(,[>?&|] *)\n\s*[\w$.:#]*$/.test(before) && ending.test(rest);
  const { keywordArgument, spread } = file.rules.api ?? {};
  const plain = items.filter((item) => !spread?.test(item));
  const named = plain.flatMap((item) => keywordArgument?.exec(item)?.[1] ?? []);
  return {
    positional: plain.length - named.length,
    named,
    isOpen: plain.length < items.length,
    usesResult: !isStatement,
  };
}

/** What a caller could notice, in words. Nothing if every old overload is still there. */
export function differences(olds: Signature[], news: Signature[]): string[] {
  const lost = olds.map(
    (old) => news.map((now) => differencesOf(old, now)).sort((a, b) => a.length - b.length)[0] ?? [],
  );
  if (olds.length === 1 && news.length === 1) return lost.flat();
  const written = ({ parameters }: Signature): string =>
    parameters.map(({ name, type }) => type || name).join(", ");
  const gone = olds.filter((_, index) => lost[index]?.length);
  return [...new Set(gone.map((old) => `the overload (${written(old)}) is gone`))];
}

export function breakageOf(call: CallArguments, olds: Signature[], news: Signature[]): Breakage {
  const fitted = olds.filter((old) => bind(call, old));
  // The call was misread, or the language does not count arguments.
  if (fitted.length === 0) return differences(olds, news).length > 0 ? "possible" : undefined;
  if (!fits(call, news)) return "certain";
  return fitted.every((old) => news.some((now) => meansTheSame(call, old, now))) ? undefined : "possible";
}

/** Whether only a parameter such as `**kwargs` takes the keyword. */
export function passesOn(keyword: string, signatures: Signature[]): boolean {
  return signatures.some(
    (one) => !hasNamed(one, keyword) && one.parameters.some(({ rest, by }) => rest && by === "name"),
  );
}

export function fits(call: CallArguments, signatures: Signature[]): boolean {
  return signatures.some((signature) => bind(call, signature));
}

/** The parameter that takes each argument, or undefined if the call does not fit. */
function bind(
  { positional, named, isOpen }: CallArguments,
  { parameters }: Signature,
): Parameter[] | undefined {
  const byPosition = parameters.filter(({ by }) => by !== "name");
  const byName = parameters.filter(({ by }) => by !== "position");
  const bound = [
    ...Array.from(
      { length: positional },
      (_, index) => byPosition[index] ?? byPosition.find(({ rest }) => rest),
    ),
    ...named.map((name) => byName.find((one) => one.name === name) ?? byName.find(({ rest }) => rest)),
  ];
  const isWhole = isOpen || parameters.every((one) => one.optional || one.rest || bound.includes(one));
  const isTwice = bound.some((one, index) => !one?.rest && bound.indexOf(one) < index);
  return isWhole && !isTwice && bound.every((one) => one !== undefined) ? bound : undefined;
}

function meansTheSame(call: CallArguments, old: Signature, now: Signature): boolean {
  const [before = [], after] = [bind(call, old), bind(call, now)];
  if (!after || (call.usesResult && !keepsResult(old, now))) return false;
  return before.every((was, index) => {
    const is = after[index] as Parameter;
    const hasMoved = was.name !== is.name && (hasNamed(old, is.name) || hasNamed(now, was.name));
    return !hasMoved && takes(is.type, was.type, now.rules);
  });
}

function differencesOf(old: Signature, now: Signature): string[] {
  // Where only its place counts, a parameter may change its name.
  const successors = old.parameters.map((was, index) => {
    const inPlace = now.parameters[index];
    const isRenamed = was.by === "position" && inPlace && !hasNamed(old, inPlace.name);
    return now.parameters.find(({ name }) => name === was.name) ?? (isRenamed ? inPlace : undefined);
  });
  const names = (label: string, list: Parameter[]): string[] =>
    list.length > 0 ? [`${label} ${list.map(({ name }) => name).join(", ")}`] : [];
  const pairs = old.parameters.flatMap((was, index) =>
    successors[index] ? { was, is: successors[index], index } : [],
  );
  const where = (test: (pair: (typeof pairs)[number]) => unknown): Parameter[] =>
    pairs.filter(test).map(({ is }) => is);
  const isRequired = ({ optional, rest }: Parameter): boolean => !optional && !rest;
  const retyped = pairs.filter(({ was, is }) => !takes(is.type, was.type, now.rules));
  const dropped = old.parameters.filter((_, index) => !successors[index]);
  const needed = now.parameters.filter(
    (is) => isRequired(is) && !pairs.some((pair) => pair.is === is && isRequired(pair.was)),
  );
  const onlyBy = (way: Parameter["by"]): Parameter[] =>
    where(({ was, is }) => was.by !== way && is.by === way);
  const moved = where(
    ({ was, is, index }) => was.by !== "name" && is.by !== "name" && now.parameters[index] !== is,
  );
  return [
    ...names("no longer takes", dropped),
    ...names("now needs", needed),
    ...names("takes only by name", onlyBy("name")),
    ...names("takes only by position", onlyBy("position")),
    ...names("has moved", moved),
    ...retyped.map(({ was, is }) => `${is.name} is now ${is.type}, not ${was.type}`),
    ...(keepsResult(old, now) ? [] : [`gives ${now.result || "nothing"}, not ${old.result}`]),
  ];
}

export function hasNamed({ parameters }: Signature, wanted: string): boolean {
  return parameters.some(({ name }) => name === wanted);
}

function keepsResult(old: Signature, now: Signature): boolean {
  return ["", "void"].includes(old.result) || takes(old.result, now.result, now.rules);
}

/** Whether a place of type `wider` takes every value of type `narrower`, as far as their text tells. */
export function takes(wider: string, narrower: string, { isChecked, anyTypes }: ApiRules): boolean {
  if (!isChecked || narrower === "" || anyTypes?.includes(wider)) return true;
  // A type is the same whichever module's name stands before it, and whatever its lifetime is called.
  const alternativesOf = (type: string): string[] =>
    withoutLayout(type.replace(/\w+(\.|::)(?=\w)|<'\w+>|'\w+\b(?!')/g, "")).split("|");
  const taken = alternativesOf(wider);
  return alternativesOf(narrower).every((one) => taken.includes(one));
}

/** The items of the bracketed list that follows a position, after whatever `lead` matches, and the text after it. */
function listAfter(
  file: CodeFile,
  line: number,
  column: number,
  lead: RegExp,
): { items: string[]; rest: string } | undefined {
  const [first = "", ...others] = file.lines.slice(line - 1, line - 1 + MAX_LIST_LINES);
  const text = [[...first].slice(column - 1).join(""), ...others].join("\n");
  const opaque = (file.rules.api?.opaque ?? C_LIKE_OPAQUE).source;
  const tokens = new RegExp(`${opaque}|[-=]>|${TYPE_ARGUMENTS.source}|[()[\\]{},>]`, "g");
  const items = [""];
  const open: string[] = [];
  // Type parameters come first, and may hold round brackets of their own.
  let at = /^[<[]/.test(text) ? 0 : (lead.exec(text)?.[0].length ?? 0);
  if (!/[(<[]/.test(text[at] ?? "")) return undefined;
  if (text[at] === "<") open.push(text[at++] as string);
  tokens.lastIndex = at;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    const isInList = open[0] === "(";
    const between = text.slice(at, match.index);
    at = tokens.lastIndex;
    if (/^[([{<]$/.test(token)) open.push(token);
    else if (token === ">" && open.at(-1) === "<") open.pop();
    else if (/^[)\]}]$/.test(token)) {
      // An angle bracket that is still open was a comparison.
      while (open.at(-1) === "<") open.pop();
      open.pop();
    }
    if (!isInList) {
      if (open.length === 0 && text[at] !== "(") return undefined;
      continue;
    }
    const endsItem = open.length === 0 || (token === "," && open.length === 1);
    items[items.length - 1] += between + (endsItem || /^(\/[/*]|#)/.test(token) ? "" : token);
    if (open.length === 0)
      return {
        items: items.map((item) => item.replace(/\s+/g, " ").trim()).filter(Boolean),
        rest: text.slice(at),
      };
    if (endsItem) items.push("");
  }
  return undefined;
}
