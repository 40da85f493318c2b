import type { Language } from "../language.ts";

export const haskell: Language = {
  id: "haskell",
  title: "Haskell",
  interpreters: ["runghc", "runhaskell"],
  extensions: ["hs"],
  testFiles: ["*Spec.hs"],
  patterns: {
    sigils: ["µ"],
  },
};
