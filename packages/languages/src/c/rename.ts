import type { RenameRules } from "../resolution.ts";

/** For C++ too. */
export const cRename: RenameRules = {
  specialisation: /^template\s*<\s*>/,
  usedFrom: /\.(s|asm|m|mm|cu|cuh|inc|inl|ipp|tpp|tcc|def|in|l|ll|y|yy|i|pyx|pxd|lds?|map|sym|ino)$/i,
  overrides: /\)[^()]*\b(?:override|final)\b/,
  // A range-based `for` calls `begin` and `end`.
  usedImplicitly: /\n.*\b(?:begin|end)\(\)/,
  calledByName: /^int (?:main|wmain|WinMain)\(|iterator (?:begin|end)\(\)/,
  conditionalLines,
  outsideTypes: {
    exception: "what",
    runtime_error: "what",
    logic_error: "what",
    enable_shared_from_this: "",
    true_type: "",
    false_type: "",
  },
};

/** The `#if` groups, apart from an include guard, that have a branch without `name`. With no `#else`, that is an empty one. */
function conditionalLines(text: string, name: string): [number, number][] {
  const lines = text.split("\n");
  const found: [number, number][] = [];
  const open: { first: number; branches: boolean[]; isClosed: boolean; isGuard: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const [, directive, subject] = /^\s*#\s*(if|elif|else|endif)\w*\s*(\w*)/.exec(line) ?? [];
    const group = open.at(-1);
    if (directive === "if") {
      const isGuard =
        /^\s*#\s*define\s+(\w+)\s*(?:1\s*)?(?:\/[/*].*)?$/.exec(lines[index + 1] ?? "")?.[1] === subject;
      open.push({
        first: index + 1,
        branches: [false],
        isClosed: false,
        isGuard: isGuard && open.length === 0 && subject !== name,
      });
    } else if (group && directive === "endif") {
      open.pop();
      if (!group.isGuard && !(group.isClosed && group.branches.every(Boolean)))
        found.push([group.first, index + 1]);
    } else if (group && directive) {
      group.branches.push(false);
      group.isClosed = directive === "else";
    } else if (line.includes(name) || /^\s*#\s*error/.test(line)) {
      for (const { branches } of open) branches[branches.length - 1] = true;
    }
  }
  return found;
}
