import { posix } from "node:path";
import { type ApiRules, type EntryPoint, type Parameter, splitParameter } from "../api.ts";
import { foldersAbove } from "../module-paths.ts";
import type { ProjectFiles } from "../resolution.ts";

const EXPORT_LIST = /^__all__(?::[^=\n]*)? *= *[[(]((?:#.*|[^\])#])*)[\])] *(?:#.*)?$/m;

export const pythonApi: ApiRules = {
  entryPoints: (files) =>
    files
      .paths()
      .filter((path) => /\.pyi?$/.test(path))
      .map((path) => moduleAt(path, files))
      .filter(({ name }) => !/(^|\.)(_|setup$|conftest$)/.test(name))
      .sort((a, b) => a.name.split(".").length - b.name.split(".").length),

  passesOn: ({ module, name }, path) =>
    /(^|\/)__init__\.pyi?$/.test(path) &&
    name !== undefined &&
    (module.startsWith(".") || path.split("/").includes(module.split(".")[0] ?? "")),

  listedNames(text) {
    // A list that is added to, or made from others, cannot be read off.
    const list = /^\s*__all__ *(\+=|\.)/m.test(text)
      ? undefined
      : EXPORT_LIST.exec(text)?.[1]?.replace(/#.*/g, "");
    if (list === undefined || /[^\s,]/.test(list.replace(/["']\w+["']/g, ""))) return undefined;
    return list.match(/\w+/g) ?? [];
  },

  parameters(items, { kind, head }) {
    const parameters: Parameter[] = [];
    let by: Parameter["by"] = items.includes("/") ? "position" : "either";
    for (const item of items) {
      const { name: written, type, hasDefault } = splitParameter(item);
      const name = written.replace(/^\*+/, "");
      if (item === "/") by = "either";
      else if (written.startsWith("**")) parameters.push({ name, type, by: "name", rest: true });
      else if (written.startsWith("*")) {
        if (name) parameters.push({ name, type, by: "position", rest: true });
        by = "name";
      } else parameters.push({ name, type, by, optional: hasDefault });
    }
    const hasReceiver = kind !== "function" && !head.includes("@staticmethod") && !parameters[0]?.rest;
    return parameters.slice(hasReceiver ? 1 : 0);
  },

  catchAll: "__getattr__",
  keywordArgument: /^(\w+)\s*=(?!=)/,
  spread: /^\*/,
  opaque: /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\blambda\b[^:]*:/,
};

/** Its name starts at the outermost package, or else below a `src` folder. */
function moduleAt(file: string, files: ProjectFiles): EntryPoint {
  const outermost = foldersAbove(file).findLast((folder) => files.isFile(posix.join(folder, "__init__.py")));
  const top = file.startsWith("src/")
    ? "src"
    : files.isFile("METADATA")
      ? "."
      : posix.dirname(outermost ?? file);
  return {
    name: posix
      .relative(top, file)
      .replace(/(\/__init__)?\.pyi?$/, "")
      .replaceAll("/", "."),
    file,
  };
}
