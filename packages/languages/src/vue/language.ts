import type { Language } from "../language.ts";

export const vue: Language = {
  id: "vue",
  title: "Vue",
  extensions: ["vue"],
  outlinedAs: "html",
  // A template may write a component, a directive or a prop in kebab case.
  spellings: [
    {
      spell: ({ name }) =>
        /\B[A-Z]/.test(name) && /[a-z]/.test(name)
          ? name.replace(/\B[A-Z]/g, "-$&").toLowerCase()
          : undefined,
      after: /(?:<\/?|[\s:@]|^)$/,
    },
  ],
  embeds: ["javascript", "typescript", "tsx", "css"],
};
