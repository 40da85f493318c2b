// The requirements that setuptools' own files state, as they are written.

const SETUP_ARGUMENT = /\b(?:install_requires|extras_require|tests_require)["']?\s*[=:]/g;
const PYTHON_TOKEN =
  /#[^\n]*|(?<quote>"""|'''|["'])(?<text>(?:\\.|[^\\])*?)\k<quote>(?<colon>\s*:)?|(?<name>\w+)|[()[\]{},\n]/gs;

/** setup.py is a program and is never run. This finds the strings in those arguments, and in the variables that they name. */
export function inSetupScript(script: string): string[] {
  const endsOf = (pattern: RegExp): number[] =>
    Array.from(script.matchAll(pattern), ({ 0: found, index }) => index + found.length);
  const starts = new Set(endsOf(SETUP_ARGUMENT));
  const names = new Set<string>();
  const found: string[] = [];
  for (const start of starts) {
    if (isInComment(script, start)) continue;
    let depth = 0;
    for (const { 0: token, groups = {} } of script.slice(start).matchAll(PYTHON_TOKEN)) {
      if (depth === 0 && ")]},\n".includes(token)) break;
      if ("([{".includes(token)) depth++;
      if (")]}".includes(token)) depth--;
      // A string before a colon is the name of an extra.
      if (groups.text && !groups.colon) found.push(...groups.text.split("\n"));
      if (!groups.name || names.has(groups.name)) continue;
      names.add(groups.name);
      for (const value of endsOf(new RegExp(`^[ \\t]*${groups.name} *(?::[^=\\n]+)?\\+?=(?!=)`, "gm")))
        starts.add(value);
    }
  }
  return found.map((line) => line.trim());
}

function isInComment(script: string, offset: number): boolean {
  return script.slice(script.lastIndexOf("\n", offset - 1) + 1, offset).includes("#");
}

/** A value of setup.cfg goes on over the indented lines below its key. */
export function inSetupSettings(settings: string): string[] {
  const text = settings.replace(/(^|[ \t])#.*|^[ \t]*;.*/gm, "");
  let section = "";
  return text.split(/\n(?=\S)/).flatMap((entry) => {
    section = /^\[(.*)\]/.exec(entry)?.[1] ?? section;
    const [, key = "", value = ""] = /^([\w.-]+) *[=:](.*)/s.exec(entry) ?? [];
    const holdsRequirements =
      section === "options.extras_require" ||
      (section === "options" && /^(install[_-]requires|tests[_-]require)$/.test(key));
    // On one line, a semicolon divides requirements. On several, it starts a marker.
    const items = value.trimEnd().includes("\n") ? value.split("\n") : value.split(";");
    return holdsRequirements ? items.map((item) => item.trim()) : [];
  });
}
