import { posix } from "node:path";
import { type ApiRules, splitParameter } from "../api.ts";
import { librariesIn } from "./modules.ts";

/** The start of an import or of a module, with its visibility. */
const STATEMENT = /^\s*(?:#\[.*\]\s*)?(pub(?:\(.*\))? )?(?:use|mod|extern crate) /;

export const rustApi: ApiRules = {
  entryPoints: (files) =>
    [...librariesIn(files)]
      .map(([name, file]) => ({ name, file }))
      .sort((a, b) => posix.dirname(a.file).length - posix.dirname(b.file).length),

  // An import's line is that of its name, which may be in a list that began further up.
  passesOn: ({ line }, _path, lines) =>
    STATEMENT.exec(lines.slice(0, line).findLast((text) => STATEMENT.test(text)) ?? "")?.[1] === "pub ",

  parameters: (items) =>
    items
      .map((item) => splitParameter(item.replace(/#\[.*?\]/gs, "")))
      .filter(({ name }) => !/\bself$/.test(name))
      .map(({ name, type }) => ({ name: name.replace(/^mut /, ""), type, by: "position" })),

  restricted: /^pub\s*\(/,
  isChecked: true,
  required: /^[^{=]*;\s*$/,
  opaque:
    /\/\/.*|\/\*[\s\S]*?\*\/|r(#+)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[^']*|[^'\\])'|(?<=[(,]\s*(?:move\s*)?)\|[^|]*\|/,
};
