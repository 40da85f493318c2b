import { type OutlineRules, SLASH_COMMENTS } from "../outline/rules.ts";
import { typescriptOutline } from "../typescript/outline.ts";

/** All that is outside `<script>` counts as a comment. */
export const htmlOutline: OutlineRules = {
  ...typescriptOutline,
  comments: new RegExp(
    `(?:(?<![\\s\\S])|</script>)[\\s\\S]*?(?:<script\\b.*>|(?![\\s\\S]))|${SLASH_COMMENTS.source}`,
  ),
};
