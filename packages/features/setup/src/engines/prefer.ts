import { DowseError } from "@dowse/base";
import { PREFERABLE_JOBS, updateConfig } from "@dowse/core";
import type { Machine } from "../machine.ts";
import type { Inventory } from "./inventory.ts";
import { findComponent } from "./names.ts";

/** Makes `name` the first engine tried for `job`, or for each job it can do. "auto" restores the default order. */
export function preferEngine(machine: Machine, inventory: Inventory, name: string, job?: string): string {
  const asked = PREFERABLE_JOBS.filter((one) => job === undefined || one === job);
  const engine = name === "auto" ? undefined : findComponent(inventory, name);
  const jobs = asked.filter((one) => engine?.jobs.includes(one) ?? true);
  if (jobs.length === 0) {
    const candidates = inventory.engines.filter((one) => one.jobs.some((its) => asked.includes(its)));
    const hint = `Only text and listing take a preference${candidates.length > 0 ? `: use auto, ${candidates.map((one) => one.name).join(", ")}` : ""}. The other engines are chosen by language.`;
    throw new DowseError("bad_input", `${name} is not an engine for ${job ?? "text or listing"}`, hint);
  }
  if (engine && engine.state !== "ready") {
    const hint = `Run \`dowse engines install ${engine.name}\` first.`;
    throw new DowseError("no_engine", `${engine.name} is not available: ${engine.reason}`, hint);
  }
  updateConfig(machine.configDir, (config) => {
    const preferredEngines = { ...config.preferredEngines };
    for (const one of jobs) {
      if (engine) preferredEngines[one] = engine.name;
      else delete preferredEngines[one];
    }
    return { ...config, preferredEngines };
  });
  const overridden = machine.env.DOWSE_ENGINES ? " DOWSE_ENGINES is set, and wins while it is." : "";
  return `${engine ? `${engine.name} is now tried first` : "The default order is back"} for ${jobs.join(" and ")}.${overridden}`;
}
