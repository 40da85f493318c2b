import type { Language } from "../language.ts";

export const bash: Language = {
  id: "bash",
  title: "Bash",
  aliases: ["shell"],
  interpreters: ["sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "bats"],
  extensions: ["sh", "bash", "bats", "ksh", "zsh"],
  holdsSettings: true,
  ctags: "Sh",
  fileNames: [".bashrc", ".bash_profile", ".profile", ".zshrc", "PKGBUILD"],
  testFiles: ["*.bats", "*_test.sh", "test_*.sh"],
  grammar: { package: "@ast-grep/lang-bash" },
  patterns: {
    contexts: [{ code: "if x; then y\n…\nfi", when: /^(?:else|elif)\b/ }, "…", "case x in\n…\nesac"],
  },
};
