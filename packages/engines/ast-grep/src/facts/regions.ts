import type { SgNode } from "@ast-grep/napi";
import type { Region } from "@dowse/engine";
import type { Lines } from "../lines.ts";
import type { Blocks } from "./blocks.ts";
import { Node, type Span } from "./node.ts";

/** `errors` are the spans of the tree's error nodes, in source order. */
export function regionsOf(root: SgNode, lines: Lines, errors: readonly Span[], blocks?: Blocks): Region[] {
  const regions: Region[] = [];
  const isLost = errors.length > 0 && root.kind() === "ERROR";
  let nextError = 0;
  let origin = 0;
  for (const child of root.children()) {
    const node = new Node(child, "");
    const { start, end } = node.span();
    const line = lines.lineOf(start);
    let region = regions.at(-1);
    if (!region || region[1] < line) {
      region = [line, line, 0];
      regions.push(region);
      origin = start;
    }
    region[1] = lines.lineOf(Math.max(start, end - 1));
    for (let error = errors[nextError]; error && error.start < end; error = errors[++nextError]) {
      const isWhole = error.start <= start && end <= error.end;
      region[2] =
        isWhole || region[2] < 0 ? -1 : digest(digest(region[2], error.start - origin), error.end - origin);
    }
    if (isLost) region[2] = -1;
    // What follows on the last line, such as the `;` of a C struct, is part of the block's surroundings.
    if (region[2] < 0) region.length = 3;
    else if (start === origin) blocks?.divide(region, node);
  }
  return regions;
}

function digest(soFar: number, offset: number): number {
  return ((soFar * 8191 + offset) % 999_983) + 1;
}
