import { type ListedDaemon, listDaemons, reasonOff, stopDaemons } from "@dowse/daemon/control";
import { Style } from "@dowse/library";
import { print } from "./terminal.ts";

export async function printDaemonStatus({ json }: { json?: boolean }): Promise<void> {
  const [running, off] = [await listDaemons(), reasonOff()];
  const lines = running.length > 0 ? running.map(describeDaemon) : ["No background process is running"];
  if (off) lines.push(`None is used or started here, because ${off}.`);
  await print(json ? JSON.stringify({ running, off }) : new Style("terminal").finish(lines.join("\n")));
}

export async function runDaemonStop({ json }: { json?: boolean }): Promise<void> {
  const stopped = await stopDaemons();
  const lines = stopped.map(({ pid, roots }) => `Stopped process ${pid}, for ${roots.join(", ")}`);
  const text = lines.join("\n") || "No background process is running";
  await print(json ? JSON.stringify({ stopped }) : new Style("terminal").finish(text));
}

export function describeDaemon(daemon: ListedDaemon): string {
  const name = `${daemon.roots.join(", ")}: process ${daemon.pid}`;
  if ("hangs" in daemon) return `${name} does not answer`;
  const { version, calls, residentBytes, uptimeSeconds, idleSeconds } = daemon;
  const use = `${calls} ${calls === 1 ? "call" : "calls"} in ${duration(uptimeSeconds)}, idle for ${duration(idleSeconds)}`;
  return `${name}, version ${version}, ${Math.round(residentBytes / 1e6)} MB, ${use}`;
}

function duration(seconds: number): string {
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
