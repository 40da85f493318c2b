import { isWithin, listed } from "@dowse/base";
import { paginate, type Request } from "@dowse/core";
import {
  explainEmptyListing,
  listCandidates,
  noteHiddenNames,
  noteUnseen,
  noteWithheld,
} from "@dowse/core/planner";
import type { SourceFile } from "@dowse/sources";
import type { ListFilesInput, ListFilesOutput } from "./list-files-operation.ts";
import { pathLines } from "./plain-lines.ts";

const FOLDERS_NAMED = 40;

export async function runListFiles(input: ListFilesInput, request: Request): Promise<ListFilesOutput> {
  const { items, info } = await paginate<{ path: string }, null>(request, input, {
    defaultLimit: 200,
    namesOnly: true,
    async produce() {
      const folders = (input.paths ?? [input.path]).map((path) => request.access.locate(path).path);
      const nameStart = (path: string): number =>
        Math.max(0, ...folders.filter((one) => isWithin(path, one)).map(({ length }) => length)) + 1;
      const { source, names: all } = await listCandidates(request, input);
      if (all.length === 0) await explainEmptyListing(request, input);
      // Nearly every tree has hidden files, so they are news only where names were sought.
      else if (input.recursive && (input.filePattern || input.fileType || input.language))
        await noteHiddenNames(request, input);
      await (all.length === 0 ? noteUnseen : noteWithheld)(request, input);
      const slashOf = ({ path }: SourceFile): number =>
        input.recursive ? -1 : path.indexOf("/", nameStart(path));
      const files = all.filter((file) => slashOf(file) === -1);
      const below = all.flatMap((file) => file.path.slice(0, slashOf(file) + 1) || []);
      const subfolders = [...new Set(below)].map((path) => source.shown(path));
      // Without them, a folder that holds only folders would pass for empty.
      if (below.length > 0)
        request.report.add("left_out", `More files are in ${listed(subfolders, FOLDERS_NAMED)}`);
      return files.map(({ path }) => ({ path: source.shown(path) }));
    },
    summary: () => null,
    asText: ({ path }) => path,
    lines: (files) => pathLines(files, input),
  });
  return { files: items, ...info };
}
