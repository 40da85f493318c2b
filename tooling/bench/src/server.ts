import { setTimeout as sleep } from "node:timers/promises";
import { Daemons, type Server, startServer } from "@dowse/testkit";

/** A server as a client would start it, and so with its background process. It can also report on its index. */
export async function startDefaultServer(root: string, cacheDir: string): Promise<Server> {
  const daemons = new Daemons();
  const env = { ...daemons.env, DOWSE_CACHE_DIR: cacheDir };
  const server = await startServer([root, "--toolsets", "code,admin"], { env });
  return {
    ...server,
    async close() {
      await server.close();
      await daemons.stop();
    },
  };
}

export interface RootStatus {
  pending: number;
  sourceBytes: number;
  filterBytes: number;
}

/** Waits until the text filter covers every file. */
export async function untilFiltered(ask: Server["json"]): Promise<RootStatus> {
  // A server answers its first call by itself, so that one says nothing of the background process.
  await ask("index_status");
  for (; ; await sleep(250)) {
    const { roots } = (await ask("index_status")) as { roots: [RootStatus] };
    if (roots[0].pending === 0) return roots[0];
  }
}

/** Each page of a tool's answer. */
export async function pagesOf<Page>(server: Server, tool: string, input: object): Promise<Page[]> {
  const page = await server.json(tool, { ...input, limit: 1_000 });
  const { error, searchId, nextOffset: offset } = page as Record<string, unknown>;
  if (error) throw new Error(`${tool} failed: ${JSON.stringify(error)}`);
  return [page as Page, ...(offset ? await pagesOf<Page>(server, tool, { searchId, offset }) : [])];
}

export interface ListedSymbol {
  id: string;
  name: string;
  kind: string;
  path: string;
  line: number;
  endLine: number;
}

export async function symbolsOf(server: Server, input: object): Promise<ListedSymbol[]> {
  const pages = await pagesOf<{ symbols: ListedSymbol[] }>(server, "find_symbols", input);
  return pages.flatMap(({ symbols }) => symbols);
}
