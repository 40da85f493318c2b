// Stand-ins for a server that is absent, old, broken or stuck.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "@dowse/base";
import { makeProgram, makeTree } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { withServers } from "./harness.ts";

const FILES = {
  "a.ts": `export class Cart { add() {} clear() {} }
export function fill(loose: any, cart: Cart) {
  loose.add(); // loose
  cart.clear(); // typed
}
`,
};
const POSSIBLE = { loose: "unknown receiver" };

function standIn(serve, version = "7.0.0") {
  const log = join(makeTree(), "starts");
  const program = makeProgram(
    "tsc",
    `if (process.argv[2] === "--version") console.log("Version ${version}");
    else { require("fs").appendFileSync(${JSON.stringify(log)}, process.pid + " "); ${serve} }`,
  );
  const starts = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split(" ").map(Number) : []);
  return { ...withServers(FILES, { env: { DOWSE_TSC_PATH: program } }), starts };
}

test("one that is missing or too old is passed over in silence", async () => {
  const missing = withServers(FILES, { env: { DOWSE_TSC_PATH: join(makeTree(), "tsc") } });
  const old = standIn("", "5.9.2");
  for (const { callers } of [missing, old]) expect((await callers("Cart.add")).calls).toEqual(POSSIBLE);
  expect([(await old.callers("Cart.add")).warnings ?? [], old.starts()]).toEqual([[], []]);
});

test("none starts until a use is possible, and one that crashes is named and left alone", async () => {
  const { callers, starts } = standIn("process.exit(3)");
  expect((await callers("Cart.clear")).calls).toEqual({ typed: "syntax" });
  expect(starts()).toEqual([]);
  const failed = {
    calls: POSSIBLE,
    warnings: ["typescript failed (it exited with code 3), so some uses are only possible."],
  };
  expect([await callers("Cart.add"), await callers("Cart.add")]).toEqual([failed, failed]);
  expect(starts()).toHaveLength(1);
});

test("one that never answers costs a share of the call, and is ended when idle", async () => {
  const { callers, starts } = standIn("process.stdin.resume()");
  await callers("Cart.clear");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const answer = callers("Cart.add", { timeoutMs: 400_000 });
  await expect.poll(starts, { timeout: 60_000 }).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(100_000);
  expect(await answer).toEqual({
    calls: POSSIBLE,
    warnings: ["typescript did not finish in time, so some uses are only possible."],
  });
  const [pid] = starts();
  expect(isRunning(pid)).toBe(true);
  await vi.advanceTimersByTimeAsync(5 * 60_000);
  vi.useRealTimers();
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
});
