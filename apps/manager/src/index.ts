// The engine manager: `dowse engines` and its full-screen view. It shows which engines and grammars work here, and
// installs one only after showing the exact command. The set-up package finds and installs them. Ink and React are
// loaded for the screen alone.

import { reportFailure } from "./failure.ts";
import { createManagerProgram } from "./program.ts";

export { atTerminal, confirm } from "./confirm.ts";
export { createManagerProgram };

export async function runManager(argv: string[]): Promise<void> {
  // A reader that has gone away is no reason to abandon an installation.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await createManagerProgram().parseAsync(argv, { from: "user" });
  } catch (error) {
    reportFailure(error, argv);
  }
}
