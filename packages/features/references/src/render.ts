import { counted } from "@dowse/base";
import type { Style } from "@dowse/core";
import type { Reference, ReferencesInput, ReferencesOutput } from "./operation.ts";

const NOUNS = {
  all: "reference",
  callers: "call",
  callees: "call",
  implementations: "implementation",
  supertypes: "supertype",
};
const PREPOSITIONS = { all: "to", callers: "to", callees: "from", implementations: "of", supertypes: "of" };
const RELATIVES = {
  base: "Through a base that it overrides or implements",
  override: "Through an override",
};
const UNREAD_NAMED = 3;
const TESTS_NAMED = 15;

export function renderReferences(output: ReferencesOutput, input: ReferencesInput, style: Style): string {
  if (output.file !== undefined) return renderImporters(output, style);
  if (input.from !== undefined) return renderChains(output, input, style);
  const { references, definitions } = output;
  const { total, resolved, viaRelatives, fileCount } = output.direct ?? output;
  const further = output.total > total ? `; ${output.total - total} more, to depth ${input.depth}` : "";
  const { relation } = input;
  const [first] = definitions;
  const subject = first ? `${style.paint("symbol", first.id)} ${first.line}-${first.endLine}` : input.symbol;
  const more = definitions.length > 1 ? ` (${definitions.length} declarations)` : "";
  const found = counted(total, NOUNS[relation]);
  const count = !output.totalExact ? `At least ${found}` : total === 0 ? `No ${NOUNS[relation]}s` : found;
  const where =
    total === 0 || relation === "callees" || relation === "supertypes"
      ? ""
      : ` in ${counted(fileCount, "file")}`;
  const indirect = viaRelatives > 0 ? ` (${viaRelatives} through relatives)` : "";
  let split = `: ${resolved} resolved${indirect}, ${total - resolved} possible`;
  if (resolved === total) split = total > 0 ? `, all resolved${indirect}` : "";
  const heading = `${count} ${PREPOSITIONS[relation]} ${subject}${more}${where}${split}${further}`;
  const isTree = relation === "implementations" || relation === "supertypes";
  return [
    heading,
    ...(isTree ? renderTree : renderList)(references, style),
    ...renderEnding(output, input, style),
  ].join("\n");
}

function renderList(references: Reference[], style: Style): string[] {
  const rows: string[] = [];
  let previous: Reference | undefined;
  for (const one of references) {
    const isNewSection = sectionOf(one) !== (previous ? sectionOf(previous) : "");
    if (isNewSection) rows.push(style.paint("faint", sectionOf(one)));
    const isNewFile = isNewSection || one.path !== previous?.path;
    if (isNewFile) rows.push(style.path(one.path));
    const isNewScope = isNewFile || one.scope !== previous?.scope;
    if (isNewScope && one.scope)
      rows.push(
        `  ${style.paint("symbol", one.scope.slice(one.path.length + 1))} ${one.scopeLine}-${one.scopeEndLine}`,
      );
    else if (isNewScope && !isNewFile) rows.push(style.paint("faint", "  (top level)"));
    const note = style.paint("faint", noteOn(one));
    if (isNewScope || one.line !== previous?.line)
      rows.push(`  ${style.paint("line", String(one.line))}: ${one.text.trim()}${note}`);
    else if (!rows.at(-1)?.includes(note)) rows[rows.length - 1] += note;
    previous = one;
  }
  return rows;
}

function sectionOf({ confidence, via, depth }: Reference): string {
  if (via) return `${RELATIVES[via]}${depth ? `, at depth ${depth}` : ""}:`;
  if (confidence === "possible") return depth ? `Possible, at depth ${depth}:` : "Possible:";
  return depth ? `Depth ${depth}:` : "";
}

function noteOn({ target, doubt, path }: Reference): string {
  const used = target ? `  → ${target.startsWith(`${path}#`) ? target.slice(path.length) : target}` : "";
  return doubt ? `${used}  [${doubt}]` : used;
}

function renderEnding(
  output: ReferencesOutput,
  { relation, depth }: ReferencesInput,
  style: Style,
): string[] {
  const { namesakes, otherUses, tests, testCount = 0, unreadFiles = [], unreadFileCount = 0 } = output;
  if (output.offset > 1) return [];
  const others =
    relation === "callees"
      ? counted(otherUses, "call out of the project", "calls out of the project")
      : `${counted(otherUses, "use that is not a call", "uses that are not calls")} (${style.argument("relation", "all")})`;
  const leftOut = [
    namesakes > 0 && counted(namesakes, "use of a namesake", "uses of namesakes"),
    otherUses > 0 && others,
    unreadFileCount > 0 &&
      `${counted(unreadFileCount, "other file")} with the name (${unreadFiles.slice(0, UNREAD_NAMED).join(", ")}${unreadFileCount > UNREAD_NAMED ? ", …" : ""})`,
  ].filter(Boolean);
  const rows = leftOut.length > 0 ? [`Left out: ${leftOut.join("; ")}.`] : [];
  if (!tests) return rows;
  const named = tests
    .slice(0, TESTS_NAMED)
    .map((path) => style.path(path))
    .join(", ");
  const rest = testCount > TESTS_NAMED ? ` and ${testCount - TESTS_NAMED} more` : "";
  return [
    ...rows,
    testCount > 0 ? `Tests that reach it: ${named}${rest}` : `No test reaches it within depth ${depth}.`,
  ];
}

// The answers that are not a list of uses: trees of types, chains of calls, and importers.

function doubtNote({ doubt }: Reference, style: Style): string {
  return doubt ? style.paint("faint", `  [possible: ${doubt}]`) : "";
}

function renderTree(references: readonly Reference[], style: Style): string[] {
  return references.map((one) => {
    const { scope, scopeLine, scopeEndLine, text, outside, doubt, depth = 1 } = one;
    const indent = "  ".repeat(depth);
    if (outside) return `${indent}${outside} (not in the project${doubt ? "; it may have this member" : ""})`;
    return `${indent}${style.path(scope ?? one.path)} ${scopeLine}-${scopeEndLine}: ${text.trim()}${doubtNote(one, style)}`;
  });
}

function renderChains(output: ReferencesOutput, input: ReferencesInput, style: Style): string {
  const { references, definitions, totalExact, otherUses } = output;
  const ends = `from ${input.from} to ${definitions[0]?.id ?? input.symbol}`;
  if (output.total === 0) {
    const unfollowed = `\nNot followed: ${counted(otherUses, "use")} on a receiver of unknown type.`;
    return `No chain of calls ${ends}${totalExact ? "" : " so far"}${otherUses > 0 ? unfollowed : ""}`;
  }
  const rows = references.flatMap((hop, index) => {
    const { path, line, scope, text, kind, via, chain } = hop;
    const holder = scope ? ` ${style.paint("symbol", scope.slice(path.length + 1))}` : "";
    const marks = [
      kind === "read" && "as a value",
      via && `through ${via === "base" ? "a base" : "an override"}`,
    ];
    const notes = marks.map((mark) => (mark ? style.paint("faint", `  [${mark}]`) : "")).join("");
    return [
      ...(chain === references[index - 1]?.chain ? [] : [`Chain ${chain}:`]),
      `  ${style.path(path)}:${line}${holder}: ${text.trim()}${notes}${doubtNote(hop, style)}`,
    ];
  });
  return [`Shortest chains ${ends}`, ...rows].join("\n");
}

function renderImporters({ references, file, total, totalExact }: ReferencesOutput, style: Style): string {
  const rows = references.map((one) => {
    const names = one.names?.length ? one.names.join(", ") : one.text.trim();
    return `${style.path(one.path)}:${one.line}: ${names}${one.kind === "export" ? "  [exports]" : ""}${doubtNote(one, style)}`;
  });
  return [`${totalExact ? "" : "At least "}${counted(total, "import")} of ${file}`, ...rows].join("\n");
}
