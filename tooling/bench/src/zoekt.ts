import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

interface Zoekt {
  /** The `path:line` of each line that a case-sensitive regex matches. */
  search(regex: string): Promise<string[]>;
  close(): Promise<void>;
}

interface Reply {
  Result: { Crashes: number; Files: { FileName: string; LineMatches: { LineNumber: number }[] }[] | null };
}

/** Runs the `zoekt-webserver` on PATH, on loopback, over the shards that `zoekt-index -index SHARDS` wrote. */
export async function startZoekt(shards: string): Promise<Zoekt> {
  const address = `127.0.0.1:${await freePort()}`;
  const server = spawn("zoekt-webserver", ["-index", shards, "-listen", address, "-rpc"], {
    stdio: "ignore",
  });
  await once(server, "spawn");
  const ask = async (regex: string): Promise<Reply["Result"]> => {
    const body = JSON.stringify({ Q: `case:yes content:${JSON.stringify(regex)}` });
    const response = await fetch(`http://${address}/api/search`, { method: "POST", body });
    return ((await response.json()) as Reply).Result;
  };
  // It counts a crash until it has loaded its shards.
  while ((await ask("loaded").catch(() => undefined))?.Crashes !== 0) {
    if (server.exitCode !== null) throw new Error(`zoekt-webserver ended with code ${server.exitCode}`);
    await sleep(250);
  }
  return {
    search: async (regex) =>
      ((await ask(regex)).Files ?? []).flatMap(({ FileName, LineMatches }) =>
        LineMatches.map(({ LineNumber }) => `${FileName}:${LineNumber}`),
      ),
    async close() {
      server.kill("SIGKILL");
      await once(server, "exit");
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
