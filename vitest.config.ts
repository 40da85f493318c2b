import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// No test leaves loopback, and loading certificates triples the start of each of their thousands of processes.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    include: ["{apps,packages,packages/engines,packages/features,tooling}/*/test/**/*.test.{ts,tsx}"],
    exclude: ["**/node_modules/**", "**/fixtures/**"],
    setupFiles: ["tooling/testkit/src/isolate.ts"],
    // Most tests wait on child processes, so one worker a core would leave the machine idle.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    // Generous, because these bound hangs on a busy machine; speed is the benchmark's business.
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
