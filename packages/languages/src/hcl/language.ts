import type { Language } from "../language.ts";

export const hcl: Language = {
  id: "hcl",
  title: "HCL",
  aliases: ["terraform"],
  holdsSettings: true,
  extensions: ["hcl", "tf", "tfvars", "nomad"],
  testFiles: ["*.tftest.hcl"],
  patterns: {
    sigils: ["µ"],
  },
};
