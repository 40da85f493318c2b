import type { Language } from "../language.ts";

export const ruby: Language = {
  id: "ruby",
  title: "Ruby",
  interpreters: ["ruby", "jruby"],
  extensions: ["rb", "rake", "gemspec", "ru"],
  ctags: "Ruby",
  fileNames: ["Rakefile", "Gemfile", "Guardfile", "Podfile", "Vagrantfile"],
  testFiles: ["*_{spec,test}.rb", "test_*.rb", "spec_*.rb"],
  grammar: { package: "@ast-grep/lang-ruby" },
  patterns: {
    sigils: ["µ"],
    contexts: [
      { code: "if x\n…\nend", when: /^(?:else|elsif)\b/ },
      { code: "begin\n…\nend", when: /^(?:rescue|ensure)\b/ },
      "…",
      "{ … }",
    ],
  },
};
