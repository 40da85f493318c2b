import { type Machine, takeInventory } from "@dowse/setup/engines";
import { interruptibly } from "../interruption.ts";
import { ManagerSession } from "./session.ts";

const ALTERNATE_SCREEN = "\x1b[?1049h\x1b[H";
const NORMAL_SCREEN = "\x1b[?1049l\x1b[?25h";

/** Owns the terminal: draws on its alternate screen, and leaves that whenever an installer needs it. */
export async function openManager(machine: Machine): Promise<void> {
  const [inventory, { draw }] = await Promise.all([takeInventory(machine), loadInk()]);
  await interruptibly(async (stop) => {
    const session = new ManagerSession(machine, inventory, stop);
    const restore = (): void => void process.stdout.write(NORMAL_SCREEN);
    while (!session.finished) {
      process.stdout.write(ALTERNATE_SCREEN);
      process.once("exit", restore);
      try {
        await draw(session);
      } finally {
        process.off("exit", restore);
        restore();
      }
      if (session.view.is === "handover")
        await session.runOnTerminal((line) => process.stdout.write(`${line}\n`));
    }
    if (stop.signal.aborted) process.exitCode = 130;
  });
}

/** Ink reads these once, as it loads: under CI it would draw nothing until exit, and DEV loads a debugger. */
async function loadInk(): Promise<typeof import("./app.tsx")> {
  const before = { ...process.env };
  const overrides = {
    CI: "false",
    CONTINUOUS_INTEGRATION: "false",
    DEV: "false",
    ...(before.NO_COLOR && { FORCE_COLOR: "0" }),
  };
  Object.assign(process.env, overrides);
  try {
    return await import("./app.tsx");
  } finally {
    for (const name of Object.keys(overrides)) delete process.env[name];
    Object.assign(process.env, before);
  }
}
