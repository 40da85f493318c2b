import { readFileSync } from "node:fs";
import { operations } from "@dowse/library";
import { inputType, outputType } from "./type-text.ts";

/** The package's `index.d.ts`. It is generated, rather than emitted, so that users need no zod to read it. */
export function libraryTypes(): string {
  const options = readFileSync(
    new URL("../../../packages/library/src/library-options.ts", import.meta.url),
    "utf8",
  );
  const methods = Object.entries(operations).map(([method, operation]) => {
    const optional = operation.input.safeParse({}).success ? "?" : "";
    const signature = `${method}(input${optional}: ${inputType(operation)}, options?: { signal?: AbortSignal }): Promise<${outputType(operation)}>;`;
    return `/** ${operation.description.replaceAll("*/", "*\\/")} */\n${signature}`.replace(/^/gm, "  ");
  });
  return `${options.replace("@dowse/engine", "./engines/contract/src/public.js")}
export interface Dowse {
${methods.join("\n")}
  /** Stops its watchers and child processes. */
  close(): Promise<void>;
}

export declare function createDowse(options?: DowseOptions): Dowse;
`;
}
