import type { OutlineRules } from "../outline/rules.ts";
import { typescriptOutline } from "../typescript/outline.ts";

/** The markup after the front matter, and between scripts, counts as a comment. */
const MARKUP = /(?:(?<=\n)---|<\/script>)[\s\S]*?(?:<script\b.*>|(?![\s\S]))/;

export const astroOutline: OutlineRules = {
  ...typescriptOutline,
  comments: new RegExp(`${MARKUP.source}|${typescriptOutline.comments?.source}`),
};
