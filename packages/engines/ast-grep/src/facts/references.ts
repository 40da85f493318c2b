import type { ImportFact, ReferenceFact, ReferenceKind } from "@dowse/engine";
import type { Binding } from "./frames.ts";
import type { Span } from "./node.ts";
import type { Reading } from "./reading.ts";
import { LITERAL } from "./tokens.ts";

const ASSIGNMENTS = new Set("= += -= *= /= %= |= &= ^= ??= ||= &&= ++ --".split(" "));
/** A chain that is only a name, or members taken from one. */
const NAMED_VALUE = /^(?!this$)[^\s?#(@"]+( \.\S+)*$/;

/** Every name that is used and is not a local variable. A `require("x")` met on the way is added to `imports`. */
export function readUses(
  reading: Reading,
  uncertain: readonly Span[],
  declared: ReadonlySet<string | undefined>,
  imports: ImportFact[],
): ReferenceFact[] {
  const { tokens, words, marks, frames, chains, variables, lines } = reading;
  const references: ReferenceFact[] = [];

  const isSoftKeyword = (name: string, at: number): boolean =>
    words.softKeywords.has(name) && (!declared.has(name) || startsOperand(at + 1, at));
  const startsOperand = (at: number, previous: number): boolean =>
    (tokens.isName[at] || tokens.text(at) === LITERAL) &&
    lines.lineOf(tokens.start(at)) === lines.lineOf(tokens.start(previous));
  const countsArguments = reading.rules.resolution?.overloads === true;
  let nextUncertain = 0;
  for (let at = 0; at < tokens.texts.length; at++) {
    if (!tokens.isName[at]) continue;
    const mark = marks.get(at);
    if (mark?.ignore) continue;
    const name = tokens.text(at);
    const offset = tokens.start(at);
    const isMember = tokens.isMember(at);
    let receiver = mark?.receiver?.();
    let site =
      mark?.site ?? (receiver === undefined && isMember && tokens.isQualified(at) ? "qualified" : "plain");
    if (receiver === undefined && isMember) receiver = chains.receiver(at - 1);
    if (receiver === undefined) {
      const module = words.moduleCalls.has(name) ? tokens.moduleArgument(at + 1) : undefined;
      if (module !== undefined) imports.push({ module, line: lines.lineOf(offset) });
      if (words.reserved.has(name) && !(words.constructorCalls.has(name) && tokens.text(at + 1) === "("))
        continue;
    }
    const kind = mark?.kind ?? kindAt(reading, at);
    if (receiver === undefined) {
      const bindings = localAt(reading, at);
      if (bindings?.some(({ isAlias }) => isAlias)) {
        receiver = variables.heldAt(bindings, offset);
        if (site !== "shorthand") site = "alias";
      } else if (!bindings && isSoftKeyword(name, at)) {
        continue;
      } else if (bindings && kind === "call" && !bindings.some(({ isParameter }) => isParameter)) {
        // After `const g = f`, a call of `g` is one of `f`.
        receiver = variables.heldAt(bindings, offset);
        if (!NAMED_VALUE.test(receiver)) continue;
        site = "alias";
      } else if (bindings) {
        // `{ total }` names a property even when its value is local.
        if (site !== "shorthand") continue;
        receiver = "?";
      }
    }
    while ((uncertain[nextUncertain]?.end ?? Number.POSITIVE_INFINITY) <= offset) nextUncertain++;
    const line = lines.lineOf(offset);
    references.push({
      name,
      line,
      column: lines.columnOf(offset, line),
      kind,
      site,
      receiver,
      scope: frames.at(offset).symbol,
      uncertain: (uncertain[nextUncertain]?.start ?? Number.POSITIVE_INFINITY) <= offset,
      argumentCount: countsArguments && kind === "call" ? argumentCountAt(reading, at) : undefined,
    });
  }
  return references;
}

/** What the bare name at `at` is bound to. No variable hides a name that the tree marks as a type or as a field. */
export function localAt({ marks, variables }: Reading, at: number): Binding[] | undefined {
  const kind = marks.get(at)?.kind;
  return variables.bindingsAt(at, kind === "type" || kind === "write");
}

function argumentCountAt({ tokens }: Reading, name: number): number | undefined {
  const opener = (tokens.text(name + 1) === "<" ? tokens.angleMate(name + 1) : name) + 1;
  const closer = tokens.text(opener) === "(" ? tokens.mate(opener) : -1;
  // A block after the brackets may be one more argument.
  if (closer < 0 || tokens.text(closer + 1) === "{") return undefined;
  return closer === opener + 1 ? 0 : tokens.placeInList(closer, opener)[1] + 1;
}

function kindAt({ tokens, words }: Reading, at: number): ReferenceKind {
  const { syntax, members } = words;
  let next = at + 1;
  if (ASSIGNMENTS.has(tokens.text(next))) return "write";
  if (tokens.isQualifier(at)) return "type";
  // Rust's `f::<T>()`, and JavaScript's `f?.()` and `f!()`.
  if (members.has(tokens.text(next))) {
    if (tokens.isName[next + 1] || tokens.text(next) === ".") return "read";
    next++;
  } else if (tokens.text(next) === "!") {
    next++;
    if (syntax.macroCalls && tokens.mate(next) > next) return "call";
  }
  if (tokens.text(next) === syntax.generics) {
    const closer = syntax.generics === "<" ? tokens.angleMate(next) : tokens.mate(next);
    if (closer > 0) next = closer + 1;
  }
  const after = tokens.text(next);
  const isTagged = tokens.text(at + 1) === "`" && tokens.touchesNext(at);
  let first = at;
  while (members.has(tokens.text(first - 1)) && tokens.isName[first - 2]) first -= 2;
  if (tokens.text(first - 1) === syntax.new) return "new";
  return (after === "(" && !tokens.standsApart(next)) || isTagged ? "call" : "read";
}
