import { NAMESPACE_KINDS, type SymbolFact, TYPE_KINDS } from "@dowse/engine";
import { OutlineBuilder } from "./builder.ts";
import { MaskedLines } from "./layout.ts";
import type { DefinitionRule, OutlineRules } from "./rules.ts";

/** The definitions that the rules' regexes find. */
export function scanOutline(text: string, rules: OutlineRules): SymbolFact[] {
  const layout = new MaskedLines(text, rules);
  const builder = new OutlineBuilder(layout);
  const definitions = rules.definitions.map((rule) => ({
    ...rule,
    pattern: new RegExp(rule.pattern, `${rule.pattern.flags}d`),
  }));
  const ruleAt = (line: number, fits: (rule: DefinitionRule) => boolean): DefinitionRule | undefined =>
    definitions.find(
      (rule) =>
        fits(rule) &&
        (rule.below?.test(layout.head(line + 1)) ?? true) &&
        rule.pattern.test(layout.head(line)) &&
        (!rule.braced || layout.hasBraces(line)),
    );
  const endOf = ({ rank, until }: DefinitionRule, line: number): number | undefined => {
    if (rank === undefined && !until) return undefined;
    const stopsAt = (at: number): unknown =>
      until ? until.test(layout.head(at)) : ruleAt(at, (other) => (other.rank ?? 0) <= (rank as number));
    let next = line + 1;
    while (next < layout.code.length && !stopsAt(next)) next++;
    return layout.lastBefore(next, until ? layout.code : layout.lines);
  };

  for (const [line, code] of layout.code.entries()) {
    if (!code.trim()) continue;
    const outer = builder.around(line)?.kind;
    const isTop = outer === undefined || NAMESPACE_KINDS.has(outer);
    const isMember = TYPE_KINDS.has(outer ?? "") || outer === "table";
    const allowed = { top: isTop, member: isMember, outer: isTop || isMember };
    const rule = ruleAt(line, ({ where }) => !where || allowed[where]);
    const groups = rule?.pattern.exec(layout.head(line))?.indices?.groups;
    if (!rule || !groups?.name) continue;
    const written = ([start, end]: [number, number]): string =>
      (layout.lines[line] as string).slice(start, end);
    builder.add({
      name: written(groups.name),
      kind: rule.kind,
      line,
      offset: groups.name[0],
      container: groups.container && written(groups.container).replaceAll("::", "."),
      endLine: endOf(rule, line),
    });
  }
  return builder.symbols;
}
