// A use on a receiver of unknown type is not the symbol if that would be an error. Only a rename reasons so, since
// whoever has just changed a signature or a visibility asks for its references to find exactly those errors.
import { isWithin } from "@dowse/base";
import { factRules, parametersIn } from "@dowse/languages/facts";
import { escapeRegex } from "@dowse/regex";
import type { Use } from "../candidates.ts";
import { type Declaration, enclosing, parentOf } from "../unit.ts";
import type { RenameGroup } from "./group.ts";
import { headOf } from "./outside.ts";

/** A signature that is cut short, or in which a string, a default or a bound may upset the count of parameters. */
const UNCOUNTABLE = /…|"|=.*(['<>]|\blambda\b)|^[^(]*[<[][^>\]]*\(/;

export function isImpossible(group: RenameGroup, use: Use): boolean {
  const { unit, doubt, site, scope } = use;
  if (doubt !== "unknown receiver" || site !== "plain" || !group.isMember) return false;
  // A macro's body is read where the macro is used, and with what it is given.
  if (enclosing(unit.at(scope)).some(({ kind }) => kind === "macro")) return false;
  return group.declarations.every(
    (one) =>
      one.unit.language === unit.language && (isHiddenFrom(group, one, use) || rejectsCall(group, one, use)),
  );
}

function isHiddenFrom({ project, units }: RenameGroup, member: Declaration, { unit }: Use): boolean {
  const { path, resolution } = member.unit;
  const parent = parentOf(member);
  if (unit === member.unit || !parent || !resolution.rename?.isPrivate?.(member, parent)) return false;
  // Code can be put into a module from any folder.
  const leadsOut = (text = ""): boolean =>
    [resolution.pastesFile, resolution.rename?.moduleFiles?.ownPath].some((mark) => mark?.test(text));
  if (units.some((one) => leadsOut(project.read(one.path)))) return false;
  const folder = project.finderFor(member.unit)?.folderOf?.({ files: [path] });
  return folder === undefined || (folder !== "." && !isWithin(unit.path, folder));
}

function rejectsCall(group: RenameGroup, method: Declaration, { kind, argumentCount }: Use): boolean {
  const { unit, name, signature } = method;
  const rules = unit.resolution.rename?.checksArguments;
  const head = headOf(group, method);
  if (!rules || kind !== "call" || method.kind !== "method" || rules.unless?.test(head)) return false;
  const start = signature.search(new RegExp(`\\b${escapeRegex(name)}[(<[]`));
  const rest = signature.slice(start + name.length).replace(/->|<-/g, " ");
  if (start < 0 || UNCOUNTABLE.test(rest)) return false;
  const items = parametersIn(rest);
  const parameters = factRules[unit.language]?.api?.parameters?.(items, { kind: method.kind, head });
  if (!parameters) return false;
  if (rules.needsSelf && parameters.length === items.length) return true;
  if (argumentCount === undefined) return false;
  const least = parameters.filter(({ optional, rest }) => !optional && !rest).length;
  const most = parameters.some(({ rest }) => rest)
    ? Infinity
    : parameters.length + Number(rules.passesSelf === true);
  return argumentCount < least || argumentCount > most;
}
