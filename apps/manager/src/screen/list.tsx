import type { Row } from "@dowse/setup/engines";
import { Box, Text } from "ink";
import type { ReactNode } from "react";
import { cellsOf } from "../table.ts";
import type { Session } from "./session.ts";

const DETAIL_HEIGHT = 3;
const COLOURS: Partial<Record<Row["status"], string>> = {
  "in use": "green",
  missing: "yellow",
  broken: "red",
};

export function List({ session, height }: { session: Session; height: number }): ReactNode {
  const { rows, cursor, view, machine } = session;
  const room = Math.min(rows.length, height - DETAIL_HEIGHT);
  const first = Math.max(0, Math.min(cursor - (room >> 1), rows.length - room));
  const all = cellsOf(machine, rows);
  const { name, purpose, reason, state } = session.selected.component;
  const notice = view.is === "list" ? view.notice : undefined;
  return (
    <>
      {rows.slice(first, first + room).map(({ group, component, status }, offset) => {
        const cells = all[first + offset] as (typeof all)[number];
        const selected = first + offset === cursor;
        return (
          <Box key={`${group} ${component.name}`}>
            <Box flexShrink={0}>
              <Text>
                <Text bold>{offset === 0 ? group.padEnd(cells.group.length) : cells.group}</Text>
                <Text color={selected ? "cyan" : undefined} bold={selected}>
                  {selected ? "❯ " : "  "}
                  {cells.name}
                </Text>
                <Text color={COLOURS[status]}>{cells.status}</Text>
                {cells.version}
              </Text>
            </Box>
            <Text dimColor wrap={component.state === "ready" ? "truncate-start" : "truncate-end"}>
              {cells.note}
            </Text>
          </Box>
        );
      })}
      <Box
        flexDirection="column"
        flexGrow={1}
        borderStyle="single"
        borderDimColor
        borderLeft={false}
        borderRight={false}
        borderBottom={false}
      >
        <Text wrap="truncate" color={notice ? "green" : undefined}>
          {notice ?? `${name}: ${purpose}`}
        </Text>
        <Text wrap="truncate-start" dimColor>
          {reason ?? (state === "ready" ? all[cursor]?.note : "Not installed")}
        </Text>
      </Box>
    </>
  );
}
