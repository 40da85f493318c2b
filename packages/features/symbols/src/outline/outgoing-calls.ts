import { posix } from "node:path";
import { addTo, getOrInsert } from "@dowse/base";
import { type FileFacts, type ImportFact, readReferences } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { runsOf } from "../names.ts";

export interface OutgoingCall {
  name: string;
  to: string;
  count: number;
}

interface Callee {
  name: string;
  /** A relative one is made relative to the root. Absent where imports bring in all names, as in C. */
  module: string | undefined;
  count: number;
}

/**
 * The calls from a folder to what it does not define. It goes by names and imports alone, which is quick enough
 * for a whole folder, and so leaves out method calls and whatever it cannot place in one file or module.
 */
export class OutgoingCalls {
  private readonly callees = new Map<string, Callee>();
  /** By name, the files that define it. */
  private readonly inside = new Map<string, string[]>();
  private readonly outside = new Map<string, string[]>();
  private readonly ownPaths: string[] = [];

  addCaller(path: string, { symbols, references, imports = [] }: FileFacts, listsCalls: boolean): void {
    const own = new Set(symbols.flatMap(({ name, parent }) => (parent === undefined ? name : [])));
    for (const name of own) addTo(this.inside, name, path);
    this.ownPaths.push(path);
    if (!listsCalls) return;
    const bindings = new Map(imports.map((one) => [one.as ?? runsOf(one.module).at(-1), one]));
    const importsAll = imports.some(({ name }) => name === "*");
    for (const { name, kind, receiver, site } of readReferences(references)) {
      if ((kind !== "call" && kind !== "new") || site === "alias" || own.has(receiver ?? name)) continue;
      const binding = bindings.get(receiver ?? name);
      if (binding && binding.name !== "*")
        this.note(calleeName(binding, name, receiver), moduleOf(path, binding));
      else if (receiver === undefined && importsAll) this.note(name, undefined);
    }
  }

  /** After every caller. */
  addDefiner(path: string, names: Iterable<string>): void {
    if (this.outside.size === 0)
      for (const { name } of this.callees.values()) this.outside.set(headOf(name), []);
    for (const name of names) this.outside.get(name)?.push(path);
  }

  /** Those that stay in the project first, and then the most frequent. */
  list(): OutgoingCall[] {
    const calls = new Map<string, OutgoingCall & { isOurs: boolean }>();
    const inner = new Map<string, boolean>();
    const isInner = (module: string): boolean =>
      getOrInsert(inner, module, () => this.ownPaths.some((path) => isModuleAt(module, path)));
    for (const { name, module, count } of this.callees.values()) {
      const mayBe = (path: string): boolean => module === undefined || mayProvide(module, path);
      if (this.inside.get(headOf(name))?.some(mayBe)) continue;
      const definers = (this.outside.get(headOf(name)) ?? []).filter(mayBe);
      const isOurs = definers.length === 1;
      const to = isOurs ? definers[0] : module === undefined || isInner(module) ? undefined : module;
      if (to === undefined) continue;
      const key = `${name} ${to}`;
      calls.set(key, { name, to, isOurs, count: count + (calls.get(key)?.count ?? 0) });
    }
    return [...calls.values()]
      .sort((a, b) => Number(b.isOurs) - Number(a.isOurs) || b.count - a.count)
      .map(({ name, to, count }) => ({ name, to, count }));
  }

  private note(name: string, module: string | undefined): void {
    getOrInsert(this.callees, `${name} ${module}`, () => ({ name, module, count: 0 })).count++;
  }
}

/** `f` for a function of the module, and `Type.f` for one of something imported from it. */
function calleeName({ name: imported }: ImportFact, name: string, receiver: string | undefined): string {
  const original = imported === "default" ? undefined : imported;
  if (receiver === undefined) return original ?? name;
  return original ? `${original}.${name}` : name;
}

function headOf(name: string): string {
  return name.split(".", 1)[0] as string;
}

function moduleOf(path: string, { module }: ImportFact): string {
  const [, dots = "", dotted = ""] = /^(\.+)([\w.]*)$/.exec(module) ?? [];
  const relative = dots ? `./${"../".repeat(dots.length - 1)}${dotted.replaceAll(".", "/")}` : module;
  return /^\.\.?\//.test(relative) ? `./${posix.join(posix.dirname(path), relative)}` : module;
}

/** Whether the file is the module, or lies in a folder that is. */
function isModuleAt(module: string, path: string): boolean {
  if (module.startsWith("./"))
    return `./${path}`.startsWith(module.replace(/(\/index)?\.\w+$|\/\.?$|\/index$/, ""));
  const parts = runsOf(module);
  if (isPathRoot(parts[0] ?? "", path)) return mayProvide(module, path);
  return parts.length > 1 && `/${runsOf(path).join("/")}/`.includes(`/${parts.join("/")}/`);
}

/** A package's name need only end as some part of the path does: its prefix is set elsewhere. */
function mayProvide(module: string, path: string): boolean {
  if (module.startsWith("./")) return isModuleAt(module, path);
  if (/^\w+:\w/.test(module)) return false;
  const last = runsOf(module).at(-1) ?? "";
  return isPathRoot(last, path) || runsOf(path).includes(last);
}

function isPathRoot(word: string, path: string): boolean {
  return languageOfPath(path)?.pathRoots?.includes(word) === true;
}
