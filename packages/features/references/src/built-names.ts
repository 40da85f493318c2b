// A member that is looked up by a name put together at run time, as `getattr(self, f"visit_{kind}")` does.
import { escapeRegex } from "@dowse/regex";
import type { Codebase } from "./project.ts";
import type { Declaration } from "./unit.ts";
import { anyText } from "./words.ts";

/** What follows the fixed part of such a name: an interpolation, a format, or the end of a string that is added to. */
const GOES_ON = String.raw`(?:[$#]?\{|%s|["']\s*\+)`;

/** The `path:line` of a string that may become this member's name. */
export async function whereNameIsBuilt(
  project: Codebase,
  { name, unit }: Declaration,
): Promise<string | undefined> {
  const { computedMember } = unit.resolution;
  const prefixes = Array.from(name.matchAll(/(?<=[a-z\d]_)(?=[^_])|(?<=[a-z\d])(?=[A-Z])/g), ({ index }) =>
    name.slice(0, index),
  );
  const [shortest] = prefixes;
  if (!computedMember || !shortest) return undefined;
  const built = new RegExp(`["'\`](?:${prefixes.map(escapeRegex).join("|")})${GOES_ON}`);
  const [builder] = await project.search(
    anyText(['"', "'", "`"].map((quote) => quote + shortest)),
    (text) => built.test(text) && computedMember.test(text),
    unit.family,
  );
  if (!builder) return undefined;
  const line = project.lines(builder.path).findIndex((text) => built.test(text)) + 1;
  return project.place(builder, line);
}
