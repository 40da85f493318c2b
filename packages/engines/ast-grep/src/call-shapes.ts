// A second text filter, for words that are common alone: `getattr($O, $N, None)` needs a `None` between the
// brackets of one `getattr`. It knows no language's strings or comments, so whatever could open one means "maybe".
import type { PatternNode } from "./backend.ts";

/** A name followed by brackets, and the names that lie between those. */
export interface CallShape {
  name: string;
  inside: string[];
}

const MAX_TOKENS = 200;
const NAME_KIND = /identifier$|^name$/;
/** Text in which a round bracket is sure to be code. A quotation is allowed if it hides nothing. */
const PLAIN =
  /(?:[\w \t,.+*&|!=:>\]{}]+|\n(?!=)|-(?!-)|\[(?![[=])|"(?!"")[\w .:-]*"|'(?!'')[\w .:-]*'){0,1000}/y;

export function callShapes(nodes: PatternNode[]): CallShape[] {
  if (nodes.some(({ kind, metavariable }) => kind === "ERROR" && !metavariable)) return [];
  const leaves = nodes.filter(({ leaf, metavariable }) => leaf || metavariable).slice(0, MAX_TOKENS);
  const isWord = ({ named, metavariable, text }: PatternNode): boolean =>
    named && !metavariable && /^\w+$/.test(text);
  return leaves.flatMap((leaf, index) => {
    if (!isWord(leaf) || !NAME_KIND.test(leaf.kind) || leaves[index + 1]?.kind !== "(") return [];
    const inside: string[] = [];
    for (let at = index + 2, depth = 1; depth > 0 && at < leaves.length; at++) {
      const inner = leaves[at] as PatternNode;
      if (isWord(inner)) inside.push(inner.text);
      else if (!inner.named && !inner.metavariable && inner.text.includes("(")) depth++;
      else if (!inner.named && !inner.metavariable && inner.text.includes(")")) depth--;
    }
    return [{ name: leaf.text, inside }];
  });
}

export function mayHoldCall(text: string, call: CallShape): boolean {
  return !possibleCalls(text, call).next().done;
}

/** The offsets of the name in every call that may have this shape. */
export function* possibleCalls(text: string, { name, inside }: CallShape): Generator<number> {
  const uses = new RegExp(`(?<![A-Za-z_])${name}\\b\\s*(?=(\\S))`, "g");
  for (const { index, 0: found, 1: next } of text.matchAll(uses)) {
    if (",;)]}".includes(next as string)) continue;
    const start = index + found.length + 1;
    const end = next === "(" ? closingBracket(text, start) : undefined;
    const between = end === undefined || text[end + 1] === "(" ? undefined : text.slice(start, end);
    if (between === undefined || inside.every((word) => between.includes(word))) yield index;
  }
}

function closingBracket(text: string, start: number): number | undefined {
  for (let at = start, depth = 1; at - start < 2_000; at++) {
    PLAIN.lastIndex = at;
    PLAIN.test(text);
    at = PLAIN.lastIndex;
    if (text[at] === "(") depth++;
    else if (text[at] !== ")") return undefined;
    else if (--depth === 0) return at;
  }
  return undefined;
}
