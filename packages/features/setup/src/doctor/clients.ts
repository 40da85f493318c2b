import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { toDowseError } from "@dowse/base";
import { ClientFile, clientFilePath } from "../clients/client-file.ts";
import { CLIENTS, SCOPES } from "../clients/clients.ts";
import { dowseOnPath, PORTABLE_LAUNCH } from "../launch.ts";
import type { Machine } from "../machine.ts";
import { type Check, ok, problem, warning } from "./check.ts";

/** Looks for the paths that each entry names, and runs none: a project's file could name any program. */
export function checkClients(machine: Machine): Check[] {
  const working: string[] = [];
  const faults: Check[] = [];
  for (const client of CLIENTS) {
    for (const scope of SCOPES) {
      const path = clientFilePath(machine, client, scope);
      try {
        const entry = path && new ClientFile(client, path).entry;
        if (!entry) continue;
        const gone = [entry.command, entry.args]
          .flat()
          .find((word) => typeof word === "string" && isAbsolute(word) && !existsSync(word));
        const fix = `Run \`dowse setup ${client.id}${scope === "project" ? " --scope project" : ""}\`.`;
        if (gone) faults.push(problem("clients", `${path} names ${gone}, which does not exist`, fix));
        else if (entry.command === PORTABLE_LAUNCH.command && !dowseOnPath(machine))
          faults.push(
            problem(
              "clients",
              `${path} starts dowse, which is not on PATH`,
              "Install dowse with `npm install -g`.",
            ),
          );
        else working.push(`${client.title} (${scope})`);
      } catch (error) {
        faults.push(
          warning("clients", toDowseError(error).message, `Mend it, or ${client.title} may load no servers.`),
        );
      }
    }
  }
  if (working.length === 0 && faults.length > 0) return faults;
  return [ok("clients", working.join(", ") || "none set up (see `dowse setup`)"), ...faults];
}
