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

/** Waits until the text filter covers every file. */
export async function untilFiltered(server: Server): Promise<void> {
  const pending = async (): Promise<number> =>
    ((await server.json("index_status")) as { roots: [{ pending: number }] }).roots[0].pending;
  // A server answers its first call by itself, so that one says nothing of the background process.
  await pending();
  while ((await pending()) > 0) await sleep(250);
}
