import type { Language } from "../language.ts";
import { needsBrackets } from "./brackets.ts";

export const python: Language = {
  id: "python",
  title: "Python",
  interpreters: ["python", "pypy", "uv", "micropython"],
  extensions: ["py", "pyi", "pyw", "ipynb"],
  moduleFiles: (path) => [`${path}/__init__.py`, `${path}.py`, `${path}/__init__.pyi`, `${path}.pyi`],
  stubFiles: /\.pyi$/,
  serverIds: { py: "python", pyi: "python" },
  ctags: "Python",
  // An import, or a call.
  mereMention:
    /(?<=^[ \t]*(?:from [\w.]+ )?import [\w, ]{0,200})|(?<!\b(?:def|class)[\s\\]+\S{0,200})\w*\(/my,
  testFiles: ["test_*.py", "*_test.py", "tests.py", "conftest.py"],
  commaMakesTuple: true,
  folderFiles: ["__init__"],
  frames: [
    {
      pattern: /File "(?<path>[^"\n]+)", line (?<line>\d+)(?:, in (?<name>\S+))?(?:\n {4}(?<code>.+))?/g,
      generated: /.*<\w+>$/,
      outermostFirst: true,
    },
    {
      pattern: /^(?<path>\S+\.py):(?<line>\d+): in (?<name>\S+)(?:\n {4}(?<code>.+))?/gm,
      generated: /.*<\w+>$/,
      outermostFirst: true,
    },
    // IPython and Jupyter quote several lines, and point at one. Before version 8, only that arrow has its number.
    {
      pattern:
        /^(?:File )?(?<path>\S+\.py)(?::\d+,)? in (?<name>[\w.<>]+).*\n(?:(?: .*)?\n){0,12}?-+> *(?<line>\d+) (?<code>.*)/gm,
      generated: /.*<\w+>$/,
      outermostFirst: true,
    },
  ],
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
  indentation: { block: "block", clauses: ["elif_clause", "else_clause", "except_clause", "finally_clause"] },
  rewrites: {
    needsBrackets,
    listItems: {
      kind: /^(?:list_splat|dictionary_splat|keyword_argument)$/,
      listKind:
        /^(?:(?:argument|expression|pattern)_list|(?:lambda_)?parameters|list|set|tuple|dictionary|subscript)$/,
    },
  },
  cellAsCode,
};

/** A magic that runs the Python after it, with its options. */
const RUNS_PYTHON = /(?<=^[ \t]*)%%?(?:time|timeit|prun|capture)\b(?: +-[nrp] *\d+| +--?[\w-]+)* */gm;
/** A shell command or another magic, which may be assigned to a name, or a request for help. */
const NOT_PYTHON =
  /(?<=^[ \t]*(?:\w+(?:, *\w+)* *= *)?)(?:%[a-z]|![^=\n]|\?+\w)(?:.*\\\n)*.*|^[\w.]+\?\??$/gm;

/** IPython's own syntax becomes a statement that does nothing. */
function cellAsCode(source: string): string {
  const python = source.replace(RUNS_PYTHON, (magic) => "0;".padEnd(magic.length));
  if (/^\s*%%/.test(python)) return python.replace(/[^\n]/g, " ");
  return python.replace(NOT_PYTHON, (command) => `0#${command.slice(2).replace(/\n./g, "\n#")}`);
}
