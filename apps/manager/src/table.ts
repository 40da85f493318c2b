import { type InventoryRow, type Machine, shortPath } from "@dowse/setup/engines";

/** One row in fixed columns, the same in the plain list and on the screen. */
export interface Cells {
  group: string;
  name: string;
  status: string;
  version: string;
  /** Where it is, or what it would add. */
  note: string;
}

export function cellsOf(machine: Machine, rows: readonly InventoryRow[]): Cells[] {
  const names = rows.map(({ component, preferred }) => component.name + (preferred ? "*" : ""));
  const width = (texts: string[]): number => Math.max(...texts.map((text) => text.length)) + 1;
  const versions = rows.map(({ component }) => component.version?.slice(0, 12) ?? "");
  return rows.map(({ group, status, component: { state, path, purpose, reason } }, index) => ({
    group: (group === rows[index - 1]?.group ? "" : group).padEnd(10),
    name: (names[index] as string).padEnd(width(names)),
    status: status.padEnd(9),
    version: (versions[index] as string).padEnd(width(versions)),
    note:
      state === "missing"
        ? `adds ${purpose}`
        : (reason ?? (path ? shortPath(machine, path) : "part of dowse")),
  }));
}

export function plainTable(machine: Machine, rows: readonly InventoryRow[]): string {
  const lines = cellsOf(machine, rows).map((cells) => Object.values(cells).join(" "));
  if (rows.some(({ preferred }) => preferred)) lines.push("* preferred");
  if (rows.some(({ status }) => status === "missing"))
    lines.push("Add one with `dowse engines install NAME`.");
  return lines.join("\n");
}
