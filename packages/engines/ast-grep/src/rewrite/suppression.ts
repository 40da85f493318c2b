import type { TreeNode } from "../syntax/tree.ts";

const DIRECTIVE = /ast-grep-ignore(?:[ \t]*:([^\n]*))?/g;

/**
 * Tells whether an `ast-grep-ignore` comment covers a match that starts at an offset. As in `ast-grep scan`, one
 * after code covers its own line, one alone the next, and one on the first line with an empty line after it the file.
 */
export function suppressions(root: TreeNode, ruleId: string): (offset: number) => boolean {
  const { source } = root;
  const lineStart = (offset: number): number => source.lastIndexOf("\n", offset - 1) + 1;
  const lines = new Set<number>();
  for (const { 1: ids, index } of source.matchAll(DIRECTIVE)) {
    const comment = root.around({ start: index, end: index + 1 });
    if (!comment.isComment || (ids && !ids.split(",").some((id) => /[^\s*]+/.exec(id)?.[0] === ruleId)))
      continue;
    const start = comment.start === 0 ? 0 : lineStart(comment.start);
    const nextLine = source.indexOf("\n", comment.end) + 1 || source.length;
    const isAlone = /^[\s{]*$/.test(source.slice(start, comment.start));
    if (isAlone && start === 0 && /^[ \t]*\n/.test(source.slice(nextLine, nextLine + 200))) return () => true;
    lines.add(isAlone ? nextLine : start);
  }
  return (offset) => lines.size > 0 && lines.has(offset === 0 ? 0 : lineStart(offset));
}
