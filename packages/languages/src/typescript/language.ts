import { javascript } from "../javascript/language.ts";
import type { Language } from "../language.ts";

export const typescript: Language = {
  id: "typescript",
  title: "TypeScript",
  extensions: ["ts", "mts", "cts"],
  ctags: "TypeScript",
  dialects: ["tsx"],
  testFiles: ["*.{test,spec}.{ts,mts,cts}", "*.test-d.ts"],
  declarationsStandAlone: true,
  blocks: ["statement_block", "class_body"],
  grammar: { builtIn: "TypeScript" },
  patterns: javascript.patterns,
  rewrites: javascript.rewrites,
};
