import type { Language } from "../language.ts";

export const svelte: Language = {
  id: "svelte",
  title: "Svelte",
  extensions: ["svelte"],
  outlinedAs: "html",
  // `$name` is the value of a store.
  spellings: [{ spell: ({ name, kind }) => (kind === "variable" ? `$${name}` : undefined) }],
  embeds: ["javascript", "typescript", "css"],
};
