// The `dowse` command. It builds a command from each operation's definition, and adds those that manage this machine.
// Results go to standard output, notes to standard error, and the exit code says found, not found or failed. It knows
// terminals and flags, and nothing of how any answer is found.

export { describeArgument } from "./argument-help.ts";
export { createProgram } from "./program.ts";
