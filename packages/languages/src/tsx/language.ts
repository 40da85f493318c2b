import type { Language } from "../language.ts";
import { typescript } from "../typescript/language.ts";

export const tsx: Language = {
  id: "tsx",
  title: "TSX",
  extensions: ["tsx"],
  serverIds: { tsx: "typescriptreact" },
  outlinedAs: "typescript",
  ctags: "TypeScript",
  testFiles: ["*.{test,spec}.tsx"],
  folderFiles: ["index"],
  grammar: { builtIn: "Tsx" },
  patterns: typescript.patterns,
  rewrites: typescript.rewrites,
};
