import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { shifted } from "@dowse/base";
import type { SyntaxFault } from "@dowse/engine";
import { findLanguage } from "@dowse/languages";
import { withPlaces } from "../locate.ts";
import { loadedGrammars } from "../native.ts";
import { type ParsedRegion, regionsOf, type SourceText } from "../source-text.ts";
import { parseRepaired } from "./repair.ts";
import { spanOf } from "./tree.ts";

const NOT_A_STATEMENT = /comment|continuation/;

/** The addon cannot say which nodes the parser invented, but those have no text. */
const SUSPECTS: NapiConfig = { rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } };
/** Nodes that grammars leave empty in valid code. */
const MAY_BE_EMPTY = /content|text|heredoc|fragment|comment|raw|empty|layout|continuation|^$/;
const QUOTED_LENGTH = 40;

export function syntaxFaults(file: SourceText): SyntaxFault[] | undefined {
  const faults = parsableRegions(file).flatMap(({ language, start, end }) =>
    faultsOf(language, file.text.slice(start, end)).map((fault) => shifted(fault, start)),
  );
  return faults.length > 0 ? withPlaces(file.text, faults) : undefined;
}

export function parsableRegions(file: SourceText): ParsedRegion[] {
  const grammars = loadedGrammars();
  return regionsOf(file).filter(({ language }) => grammars.has(language));
}

type Unplaced = Omit<SyntaxFault, "line" | "column">;

/** The nodes that the parser could not place, and those that it had to invent. */
export function faultNodes(root: SgNode): SgNode[] {
  return root.findAll(SUSPECTS).filter((node) => {
    const kind = String(node.kind());
    return kind === "ERROR" || (node.id() !== root.id() && node.isLeaf() && !MAY_BE_EMPTY.test(kind));
  });
}

function faultsOf(language: string, code: string): Unplaced[] {
  const { root, text, errors } = parseRepaired(language, code, { errorsOf: faultNodes });
  if (errors.length === 0)
    return misindented(language, root, text).map((node) => {
      const { start } = spanOf(node);
      return { start, end: start + 1, message: "indentation does not match its block" };
    });
  return errors.map((node) => {
    const kind = String(node.kind());
    const { start, end } = spanOf(node);
    if (kind === "ERROR") return { start, end, message: `unexpected ${quote(code.slice(start, end))}` };
    return { start, end, message: `missing ${node.isNamed() ? kind.replaceAll("_", " ") : quote(kind)}` };
  });
}

export function quote(code: string): string {
  const whole = code.trim();
  const shown = (whole.slice(0, QUOTED_LENGTH).split("\n")[0] as string).toWellFormed();
  return whole === "" ? "line end" : `\`${shown}${shown.length < whole.length ? "…" : ""}\``;
}

/** Where indentation is syntax: in each block, the first statement that is out of line. `root` has no other error. */
function misindented(language: string, root: SgNode, code: string): SgNode[] {
  const rules = findLanguage(language)?.indentation;
  if (!rules) return [];
  /** `undefined` for a node that does not start a line. */
  const indentOf = (node: SgNode): string | undefined => {
    const { start } = spanOf(node);
    let from = start;
    while (code[from - 1] === " " || code[from - 1] === "\t") from--;
    const startsLine = from === 0 || (/[\n\f]/.test(code[from - 1] as string) && code[from - 2] !== "\\");
    return startsLine ? code.slice(from, start) : undefined;
  };
  const differs = (node: SgNode, expected: string | undefined): boolean =>
    expected !== undefined && (indentOf(node) ?? expected) !== expected;

  const statements = [root, ...root.findAll({ rule: { kind: rules.block } })].flatMap((block) => {
    const children = block.namedChildren();
    const isStatement = (node: SgNode): boolean => !NOT_A_STATEMENT.test(String(node.kind()));
    const first = children.find(isStatement);
    const expected = block === root ? "" : first && indentOf(first);
    return children.find((node) => differs(node, expected) && isStatement(node)) ?? [];
  });
  const clauses = root
    .findAll({ rule: { any: rules.clauses.map((kind) => ({ kind })) } })
    .filter((clause) => differs(clause, indentOf(clause.parent() as SgNode)));
  return [...statements, ...clauses].sort((a, b) => spanOf(a).start - spanOf(b).start);
}
