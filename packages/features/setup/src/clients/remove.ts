import { type DowseError, realPath, toDowseError } from "@dowse/base";
import { launcherPath } from "../launch.ts";
import { type Machine, projectRoot } from "../machine.ts";
import { type ConfigChange, keptInProject, ownFileChanges } from "./changes.ts";
import { ClientFile, clientFilePath, entryIn } from "./client-file.ts";
import { CLIENTS, type Client, SCOPES, type SetupScope } from "./clients.ts";
import { blockRemoval, instructionPaths, skillPaths } from "./guidance.ts";

export interface Removal {
  changes: ConfigChange[];
  /** One file that cannot be edited does not hold up the others. */
  failures: DowseError[];
}

/** Takes out all that set-up gave these clients, apart from files that a client which stays set up also reads. */
export function planRemoval(
  machine: Machine,
  clients: readonly Client[],
  scopes: readonly SetupScope[],
): Removal {
  const changes = new Map<string, ConfigChange>();
  const failures: DowseError[] = [];
  const shared = new Set<string>();
  const plan = (scope: SetupScope, path: string, changesTo: (path: string) => ConfigChange[]): void => {
    if (shared.has(realPath(path))) return;
    try {
      for (const change of changesTo(path)) {
        if (scope === "project") keptInProject(projectRoot(machine), path);
        changes.set(realPath(path), changes.get(realPath(path)) ?? change);
      }
    } catch (error) {
      failures.push(toDowseError(error));
    }
  };
  const deletion = (path: string): ConfigChange[] => ownFileChanges(path, undefined);

  const places = CLIENTS.flatMap((client) =>
    SCOPES.flatMap((scope) => {
      const path = clientFilePath(machine, client, scope);
      return path
        ? [{ client, scope, path, isLeaving: clients.includes(client) && scopes.includes(scope) }]
        : [];
    }),
  );
  for (const { client, scope, path } of places.filter(({ isLeaving }) => !isLeaving)) {
    const entry = entryIn(client, path);
    if (!entry) continue;
    const guidance = [...skillPaths(machine, client, scope), ...instructionPaths(machine, client, scope)];
    const launcher = [entry.args].flat().includes(launcherPath(machine)) ? [launcherPath(machine)] : [];
    for (const file of [...guidance, ...launcher]) shared.add(realPath(file));
  }
  for (const { client, scope, path } of places.filter(({ isLeaving }) => isLeaving)) {
    plan(scope, path, () => new ClientFile(client, path).removal());
    for (const skill of skillPaths(machine, client, scope)) plan(scope, skill, deletion);
    for (const file of instructionPaths(machine, client, scope)) plan(scope, file, blockRemoval);
  }
  if (scopes.includes("user") && failures.length === 0) plan("user", launcherPath(machine), deletion);
  return { changes: [...changes.values()], failures };
}
