import type { Language } from "../language.ts";

export const php: Language = {
  id: "php",
  title: "PHP",
  interpreters: ["php"],
  // Symfony writes its secrets to `.env.local.php`.
  holdsSettings: true,
  extensions: ["php", "phtml"],
  spellings: [
    {
      spell: ({ name, kind }) => (/^(field|constant|variant)$/.test(kind) ? undefined : name),
      ignoreCase: true,
    },
  ],
  ctags: "PHP",
  testFiles: ["*Test.php"],
  grammar: { package: "@ast-grep/lang-php" },
  patterns: {
    sigils: ["$", "µ"],
    contexts: [
      { code: "<?php if ($x) {} …", when: /^(?:else|elseif)\b/ },
      { code: "<?php try {} …", when: /^(?:catch|finally)\b/ },
      { code: "<?php class C {\n…\n}", when: /^(?:public|private|protected)\b/ },
      "<?php …;",
      "<?php class C {\n…\n}",
      "<?php [\n…\n];",
      "…",
    ],
    catchAllKind: "text",
    keywordsIgnoreCase: true,
    ownVariables: /(?<![$\\])\$(?=(?:GLOBALS|_(?:GET|POST|SERVER|SESSION|COOKIE|FILES|ENV|REQUEST))\b)/g,
  },
  rewrites: {
    // Since PHP 8 a conditional may not be the first or last operand of another.
    needsBrackets: ({ kind, parent, start, end }) =>
      kind === "conditional_expression" &&
      parent?.kind === kind &&
      (start === parent.start || end === parent.end),
  },
};
