import { loadAstGrep } from "@dowse/core";
import { type Component, JOBS, takeInventory } from "../engines/inventory.ts";
import type { Machine } from "../machine.ts";
import { type Check, note, ok, problem, warning } from "./check.ts";

export async function checkEngines(machine: Machine): Promise<Check[]> {
  const { engines } = await takeInventory(machine);
  const install = ({ name }: Component): string => `Run \`dowse engines install ${name}\``;
  const byJob = JOBS.flatMap((job) => {
    const able = engines.filter(({ jobs }) => jobs.includes(job));
    const inUse = able.filter(({ inUseFor }) => inUseFor.includes(job));
    const summary = inUse.map(({ name, version }) => `${name} ${version}`).join(", ");
    // dowse needs no language server, and the notes below name those that are missing.
    if (job === "types") return summary ? ok(job, summary) : [];
    // The engine that would answer if it worked.
    const wanted = able.find(({ preferredFor }) => preferredFor.includes(job)) ?? (able[0] as Component);
    if (!wanted.disabled && wanted.state !== "ready") {
      const alternative = wanted.preferredFor.includes(job) ? ", or `dowse engines use auto`" : "";
      const fault = `${wanted.name} is not available (${wanted.reason})`;
      const fix = `${install(wanted)}${alternative}. A DOWSE_…_PATH variable beats what is installed.`;
      return summary ? warning(job, `${summary}, because ${fault}`, fix) : problem(job, fault, fix);
    }
    if (summary) return ok(job, summary);
    return problem(
      job,
      "DOWSE_ENGINES names no engine that works for this",
      `Unset it, or add ${wanted.name} to it.`,
    );
  });
  const optional = engines
    .filter(
      ({ name, state, disabled }) =>
        state !== "ready" && !disabled && !byJob.some(({ summary }) => summary.includes(`${name} is not`)),
    )
    .map((engine) =>
      note("engines", `${engine.name} would add ${engine.purpose} (${engine.reason})`, `${install(engine)}.`),
    );
  return [...byJob, ...optional];
}

export async function checkGrammars({ dataDir }: Machine): Promise<Check[]> {
  const grammars = await (await loadAstGrep()).examineGrammars(dataDir);
  const ready = grammars.filter(({ state }) => state === "ready");
  const offered = grammars
    .filter(({ state, pack }) => pack && state === "missing")
    .map(({ language }) => language);
  const bundledGone = grammars
    .filter(({ state, pack }) => state === "missing" && !pack)
    .map(({ title }) => title);
  const reinstall = "Reinstall dowse, or run `dowse engines install ast-grep`.";
  const faults = grammars
    .filter(({ state }) => state === "broken")
    .map(({ language, title, pack, reason }) =>
      warning(
        "grammars",
        `${title} cannot be parsed: ${reason}`,
        pack ? `Run \`dowse engines install ${language}\`.` : reinstall,
      ),
    );
  // They ship together, so they go missing together.
  if (bundledGone.length > 0)
    faults.push(
      warning(
        "grammars",
        `These ship with dowse but are not installed: ${bundledGone.join(", ")}`,
        reinstall,
      ),
    );
  return [
    ok(
      "grammars",
      `${ready.length} ready${offered.length > 0 ? `; packs to install: ${offered.join(", ")}` : ""}`,
    ),
    ...faults,
  ];
}
