import { listDaemons, reasonOff, runtimeFolderFault } from "@dowse/daemon/control";
import { Style } from "@dowse/library";
import { type Check, diagnose, thisMachine } from "@dowse/setup/doctor";
import { describeDaemon } from "./daemon-command.ts";
import { type CommonOptions, print, usesColour } from "./terminal.ts";

const ROLES = { ok: "added", note: "faint", warning: "symbol", problem: "removed" } as const;

export async function runDoctor({ root, json, quiet }: CommonOptions & { json?: boolean }): Promise<void> {
  const diagnosis = await diagnose(thisMachine(root), { daemon: checkDaemons });
  const style = new Style("terminal", usesColour());
  const render = (check: Check): string =>
    `${style.paint(ROLES[check.status], check.status.padEnd(8))} ${check.area.padEnd(10)} ${check.summary}` +
    ("fix" in check ? `\n${" ".repeat(20)}Fix: ${check.fix}` : "");
  const shown = diagnosis.checks.filter(({ status }) => !quiet || status !== "ok");
  await print(json ? JSON.stringify(diagnosis) : style.finish(shown.map(render).join("\n")));
  process.exitCode = diagnosis.ok ? 0 : 3;
}

async function checkDaemons(): Promise<Check[]> {
  const [area, off] = ["daemon", reasonOff()];
  if (off && off === runtimeFolderFault()) {
    const fix = "Remove it, or set DOWSE_RUNTIME_DIR to a short path where a folder of your own can be made.";
    return [
      { area, status: "warning", summary: `${off}, so each command answers by itself, more slowly`, fix },
    ];
  }
  const running = (await listDaemons()).map((daemon): Check => {
    const summary = describeDaemon(daemon);
    return "hangs" in daemon
      ? { area, status: "warning", summary, fix: "Run `dowse daemon stop`." }
      : { area, status: "ok", summary };
  });
  if (off) return [{ area, status: "ok", summary: `not used, because ${off}` }, ...running];
  return running.length > 0
    ? running
    : [{ area, status: "ok", summary: "none is running; the next search starts one" }];
}
