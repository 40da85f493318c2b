import type { InventoryRow } from "@dowse/setup/engines";
import { Box, type Key, render, Text, useApp, useInput, useStdout } from "ink";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { cellsOf } from "../table.ts";
import type { Action, ManagerSession } from "./session.ts";

const DETAIL_HEIGHT = 3;
const COLOURS: Partial<Record<InventoryRow["status"], string>> = {
  "in use": "green",
  missing: "yellow",
  broken: "red",
};

const ENTER_DOES: Record<Action, string> = {
  install: "install",
  repair: "reinstall",
  remove: "remove",
  prefer: "try this one first",
  unprefer: "restore the default order",
};

/** Resolves when the user quits or an installer needs the terminal. */
export async function draw(session: ManagerSession): Promise<void> {
  await render(<App session={session} />, { exitOnCtrlC: false }).waitUntilExit();
}

export function App({ session }: { session: ManagerSession }): ReactNode {
  useSyncExternalStore(session.subscribe, () => session.revision);
  const { exit } = useApp();
  const leaving = session.finished || session.view.is === "handover";
  useEffect(() => {
    if (leaving) exit();
  }, [leaving, exit]);
  useInput((input, key) => {
    for (const name of keyNames(input, key)) session.press(name);
  });

  // One row is left free: Ink clears the whole terminal for each frame that fills it.
  const height = Math.max(useRows() - 1, 8);
  const Body = session.view.is === "list" ? List : Panel;
  return (
    <Box flexDirection="column" height={height}>
      <Text wrap="truncate">
        <Text bold>dowse engines</Text>
        {session.rows.some(({ preferred }) => preferred) && <Text dimColor>{"   * preferred"}</Text>}
      </Text>
      <Box flexDirection="column" height={height - 2} overflow="hidden">
        <Body session={session} height={height - 2} />
      </Box>
      <Text dimColor wrap="truncate">
        {keyHelp(session)}
      </Text>
    </Box>
  );
}

function useRows(): number {
  const { stdout } = useStdout();
  const [, setSize] = useState("");
  useEffect(() => {
    const onResize = (): void => setSize(`${stdout.columns}x${stdout.rows}`);
    stdout.on("resize", onResize);
    return () => void stdout.off("resize", onResize);
  }, [stdout]);
  return stdout.rows || 24;
}

/** Keys typed quickly can arrive as one piece of input. */
function keyNames(input: string, key: Key): string[] {
  if (key.ctrl) return input === "c" ? ["interrupt"] : [];
  const named = { up: key.upArrow, down: key.downArrow, home: key.home, end: key.end, escape: key.escape };
  const [name] = Object.entries(named).find(([, pressed]) => pressed) ?? [];
  const controls: Record<string, string> = { "\r": "enter", "\n": "enter", "\x03": "interrupt" };
  return name ? [name] : [...input.toLowerCase()].map((character) => controls[character] ?? character);
}

function keyHelp({ view, action, interrupted }: ManagerSession): string {
  if (interrupted) return "Waiting for the installer to stop…";
  if (view.is === "list")
    return `↑↓ move   ${action ? `enter ${ENTER_DOES[action]}   ` : ""}r probe again   q quit`;
  if (view.is === "failed") return "enter go back";
  return view.is === "installing" ? "ctrl-c stop and quit" : "y yes   n no";
}

function List({ session, height }: { session: ManagerSession; height: number }): ReactNode {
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

/** A question, an installer's progress or a failure, in place of the list. */
function Panel({ session, height }: { session: ManagerSession; height: number }): ReactNode {
  const { view } = session;
  const { name, purpose, path } = session.selected.component;
  const heading = {
    list: "",
    "confirm-install": `Install ${name}? It adds ${purpose}.`,
    "confirm-remove": `Remove the ${name} grammar pack?`,
    handover: "",
    installing: `Installing ${name}…`,
    failed: view.is === "failed" && view.message,
  }[view.is];
  return (
    <>
      <Box flexDirection="column" flexShrink={0} gap={1} paddingY={1}>
        <Text bold color={view.is === "failed" ? "red" : undefined}>
          {heading}
        </Text>
        {"plan" in view && <Text color="cyan">$ {view.plan.command}</Text>}
        {view.is === "confirm-install" && view.plan.needsTerminal && (
          <Text>It gets the terminal while it runs, and may ask for your password.</Text>
        )}
        {view.is === "confirm-remove" && <Text>This deletes {path}</Text>}
        {view.is === "failed" && <Text>{view.hint}</Text>}
      </Box>
      {"output" in view && (
        // Lines that do not fit run off the top.
        <Box flexDirection="column" justifyContent="flex-end" overflow="hidden" flexShrink={1} minHeight={0}>
          <Box flexShrink={0}>
            <Text dimColor>{view.output.slice(-height).join("\n")}</Text>
          </Box>
        </Box>
      )}
    </>
  );
}
