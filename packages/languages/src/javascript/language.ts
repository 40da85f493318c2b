import type { Language } from "../language.ts";
import { typescript } from "../typescript/language.ts";

export const javascript: Language = {
  id: "javascript",
  title: "JavaScript",
  interpreters: ["node", "nodejs", "qjs", "zx", "gjs"],
  extensions: ["js", "jsx", "mjs", "cjs"],
  serverIds: { js: "javascript", mjs: "javascript", cjs: "javascript", jsx: "javascriptreact" },
  outlinedAs: "typescript",
  ctags: "JavaScript",
  testFiles: ["*.{test,spec}.{js,jsx,mjs,cjs}"],
  folderFiles: ["index"],
  grammar: { builtIn: "JavaScript" },
  patterns: typescript.patterns,
  rewrites: typescript.rewrites,
};
