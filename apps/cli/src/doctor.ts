import { Style } from "@dowse/library";
import { type Check, diagnose, thisMachine } from "@dowse/setup/doctor";
import { type CommonOptions, print, usesColour } from "./terminal.ts";

const ROLES = { ok: "added", note: "faint", warning: "symbol", problem: "removed" } as const;

export async function runDoctor({ root, json, quiet }: CommonOptions & { json?: boolean }): Promise<void> {
  const diagnosis = await diagnose(thisMachine(root));
  const style = new Style("terminal", usesColour());
  const render = (check: Check): string =>
    `${style.paint(ROLES[check.status], check.status.padEnd(8))} ${check.area.padEnd(10)} ${check.summary}` +
    ("fix" in check ? `\n${" ".repeat(20)}Fix: ${check.fix}` : "");
  const shown = diagnosis.checks.filter(({ status }) => !quiet || status !== "ok");
  await print(json ? JSON.stringify(diagnosis) : style.finish(shown.map(render).join("\n")));
  process.exitCode = diagnosis.ok ? 0 : 3;
}
