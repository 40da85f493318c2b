// The background process's entry. It is here because that process runs the CLI's commands.
import { serve } from "@dowse/daemon/server";
import { runForCaller } from "./program.ts";

await serve(process.argv.slice(2), runForCaller);
