import type { Language } from "../language.ts";

export const sql: Language = {
  id: "sql",
  title: "SQL",
  extensions: ["sql"],
  grammar: { package: "@ast-grep/lang-sql", packVersion: "0.0.8" },
  symbolsByRegex: true,
  patterns: {
    sigils: ["_"],
    contexts: ["…", "SELECT …"],
    keywordsIgnoreCase: true,
    blindSpot: {
      when: /^(?:select|insert|update|delete|create|alter|drop|with)\s/i,
      message: "In SQL, keywords match only in the case that you wrote. A regex with -i finds the others.",
    },
  },
};
