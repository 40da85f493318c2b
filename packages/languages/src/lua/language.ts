import type { Language } from "../language.ts";

export const lua: Language = {
  id: "lua",
  title: "Lua",
  interpreters: ["lua", "luajit"],
  extensions: ["lua"],
  ctags: "Lua",
  testFiles: ["*_{spec,test}.lua"],
  folderFiles: ["init"],
  grammar: { package: "@ast-grep/lang-lua" },
  patterns: {
    contexts: [{ code: "if x then\n…\nend", when: /^(?:else|elseif)\b/ }, "…", "x = …"],
  },
};
