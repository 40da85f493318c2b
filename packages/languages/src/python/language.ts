import type { Language } from "../language.ts";
import { needsBrackets } from "./brackets.ts";

export const python: Language = {
  id: "python",
  title: "Python",
  extensions: ["py", "pyi", "pyw"],
  ctags: "Python",
  testFiles: ["test_*.py", "*_test.py", "tests.py", "conftest.py"],
  declarationsStandAlone: true,
  blocks: ["block"],
  commaMakesTuple: true,
  folderFiles: ["__init__"],
  grammar: { package: "@ast-grep/lang-python" },
  patterns: {
    sigils: ["µ"],
    contexts: [
      { code: "try: pass\n…", when: /^(?:except|finally)\b/ },
      { code: "if x: pass\n…", when: /^(?:elif|else)\b/ },
      "…",
      "…\ndef f(): pass",
      "{…}",
    ],
  },
  rewrites: { needsBrackets },
};
