import { createContext, Script } from "node:vm";
import { errnoOf } from "@dowse/base";

export class RegexTooSlow extends Error {
  constructor() {
    super("the regex takes too long on it");
  }
}

let sandbox: { script: Script; context: { work?: (() => unknown) | undefined } } | undefined;

/** `vm`'s timeout is the only way to interrupt a regex on the thread that runs it. Each use starts a thread. */
export function withWatchdog<Result>(work: () => Result, timeoutMs: number): Result {
  sandbox ??= { script: new Script("work()"), context: createContext({}) };
  sandbox.context.work = work;
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(timeoutMs) });
  } catch (error) {
    throw errnoOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new RegexTooSlow() : error;
  } finally {
    sandbox.context.work = undefined;
  }
}
