import { writeFileSync } from "node:fs";
import { makeProgram, makeTree, startServer } from "@dowse/testkit";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { PROGRESS_INTERVAL_MS, ProgressReporter, REPLY_GAP_MS } from "../src/progress.ts";

test("a client hears from a call while it waits, and then gets the reply", async () => {
  const root = makeTree({ "a.txt": "kiwi\n" });
  const gate = `${makeTree()}/open`;
  const DOWSE_NPM_PATH = makeProgram(
    "npm",
    `setInterval(() => require("fs").existsSync(${JSON.stringify(gate)}) && process.exit(1), 20)`,
  );
  const { client, close } = await startServer([root], { env: { DOWSE_NPM_PATH } });
  onTestFinished(close);
  const seen = [];
  const reply = await client.callTool({ name: "list_files", arguments: { target: "npm:kiwi" } }, undefined, {
    onprogress: (step) => {
      seen.push(step);
      writeFileSync(gate, "");
    },
  });
  expect(seen[0]).toEqual({ message: expect.stringContaining("kiwi"), progress: 1 });
  expect(reply.isError).toBe(true);
});

describe("pacing", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  function startCall() {
    const [sent, stop] = [[], new AbortController()];
    const reporter = new ProgressReporter(async (step) => void sent.push(step), stop.signal);
    return { sent, stop, reporter };
  }

  test("a quick call reports nothing, even after it ends, and its reply is not held", async () => {
    const { sent, reporter } = startCall();
    reporter.report({ message: "Searching", done: 1, total: 1 });
    await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS - 1);
    await reporter.finish();
    await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS);
    reporter.report({ message: "Parsing", done: 1 });
    expect(sent).toEqual([]);
  });

  test("a slow call sends its latest state once an interval, and the number rises across phases", async () => {
    const { sent, reporter } = startCall();
    for (const message of ["Searching", "Parsing"]) {
      for (const done of [1, 2, 3]) reporter.report({ message, done, total: 5 });
      await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS);
    }
    await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS * 3);
    expect(sent).toEqual([
      { message: "Searching", progress: 3, total: 5 },
      { message: "Parsing", progress: 7, total: 9 },
    ]);
  });

  test("the reply keeps its distance from the last report", async () => {
    const { sent, reporter } = startCall();
    await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS);
    reporter.report({ message: "Searching", done: 1 });
    expect(sent).toHaveLength(1);
    const replied = vi.fn();
    reporter.finish().then(replied);
    await vi.advanceTimersByTimeAsync(0);
    await vi.advanceTimersByTimeAsync(REPLY_GAP_MS - 1);
    expect(replied).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(replied).toHaveBeenCalled();
  });

  test("a cancelled call reports nothing more", async () => {
    const { sent, stop, reporter } = startCall();
    reporter.report({ message: "Searching", done: 1 });
    stop.abort();
    await vi.advanceTimersByTimeAsync(PROGRESS_INTERVAL_MS);
    reporter.report({ message: "Searching", done: 2 });
    expect(sent).toEqual([]);
  });
});
