// The files and lines that a question points at: by a stack frame, a link, a path or a dotted name.
import { posix } from "node:path";
import { addTo, getOrInsert } from "@dowse/base";
import type { Request } from "@dowse/core";
import { modulePathOf } from "@dowse/languages";
import type { SourceFile } from "@dowse/sources";
import { framesIn, placeFrames } from "@dowse/symbols";
import type { FileSet } from "./file-set.ts";
import type { Pointer } from "./rank/files.ts";

const MAX_FRAMES = 60;
/** A sample imports many modules that are not at fault. */
const AS_A_MODULE = 0.4;
/** `src/cart.py`, `shop.cart.Cart` or `shop::cart`. */
const COMPOUND = /(?<![\w-])[\w-]+(?:(?:[./\\]|::)[\w-]+)+/g;
const SEPARATOR = /[./\\]|::/;
const LINKED_LINE = /(?<=\.\w+)#L(?=\d)/g;
const SCHEME = /\bhttps?:\//g;

/** By path in the set. */
export async function pointersIn(
  request: Request,
  set: FileSet,
  text: string,
): Promise<Map<string, Pointer>> {
  const pointers = new Map<string, Pointer>();
  const pointerTo = (path: string): Pointer => getOrInsert(pointers, path, () => ({ named: 0, frames: [] }));

  const frames = framesIn(text.replace(SCHEME, "").replace(LINKED_LINE, ":")).slice(0, MAX_FRAMES);
  const placed = frames.length > 0 ? await placeFrames(request, frames) : [];
  for (const [depth, { paths, line, frame }] of placed.filter(({ paths }) => paths.length > 0).entries())
    for (const shown of paths)
      pointerTo(set.source.unshown(shown)).frames.push({ line, depth, isCall: frame.names.length > 0 });

  const compounds = new Set(text.match(COMPOUND));
  const byName = compounds.size > 0 ? modulesByName(set.files) : new Map<string, ModulePath[]>();
  for (const parts of [...compounds].map((compound) => compound.split(SEPARATOR))) {
    const { modules, hasExtension } = bestMatch(parts, byName);
    const sureness = (hasExtension ? 1 : AS_A_MODULE) / modules.length;
    for (const { path } of modules) pointerTo(path).named = Math.max(pointerTo(path).named, sureness);
  }
  return pointers;
}

interface ModulePath {
  path: string;
  /** Its path in parts, without the extension. */
  parts: string[];
}

/** A file that stands for its folder goes by both names. */
function modulesByName(files: readonly SourceFile[]): Map<string, ModulePath[]> {
  const byName = new Map<string, ModulePath[]>();
  for (const { path } of files) {
    for (const name of new Set([path.replace(/\.\w+$/, ""), modulePathOf(path)])) {
      const parts = name.split(SEPARATOR);
      addTo(byName, parts.at(-1) as string, { path, parts });
    }
  }
  return byName;
}

/** The files whose paths end in the longest run of these parts. One part says too little, unless its extension follows. */
function bestMatch(
  parts: readonly string[],
  byName: ReadonlyMap<string, ModulePath[]>,
): { modules: ModulePath[]; hasExtension: boolean } {
  let best = { modules: [] as ModulePath[], hasExtension: false, length: 2 };
  for (const [end, name] of parts.entries()) {
    for (const module of byName.get(name) ?? []) {
      let shared = 1;
      while (shared <= end && module.parts.at(-1 - shared) === parts[end - shared]) shared++;
      const hasExtension = posix.extname(module.path) === `.${parts[end + 1]}`;
      const length = shared + Number(hasExtension);
      if (length > best.length || (length === best.length && best.modules.length === 0))
        best = { modules: [module], hasExtension, length };
      else if (length === best.length) best.modules.push(module);
    }
  }
  return best;
}
