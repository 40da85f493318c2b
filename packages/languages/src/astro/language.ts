import type { Language } from "../language.ts";

export const astro: Language = {
  id: "astro",
  title: "Astro",
  extensions: ["astro"],
  embeds: ["typescript", "javascript", "css"],
  frontMatter: "typescript",
};
