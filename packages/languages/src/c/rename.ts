import type { RenameRules } from "../resolution.ts";

/** For C++ too. */
export const cRename: RenameRules = {
  usedFrom: /\.(s|asm|m|mm|cu|cuh|inc|inl|ipp|tpp|tcc|def|in|l|ll|y|yy|i|pyx|pxd|lds?|map|sym|ino)$/i,
  overrides: /\)[^()]*\b(?:override|final)\b/,
  calledByName: /^int (?:main|wmain|WinMain)\(/,
  outsideTypes: {
    exception: "what",
    runtime_error: "what",
    logic_error: "what",
    enable_shared_from_this: "",
    true_type: "",
    false_type: "",
  },
};
