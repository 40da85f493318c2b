// Each script first walks the words typed so far to find the context, then offers what that context lists.
import { quoteForSh } from "@dowse/library";
import type { Context, Flag, Suggestion } from "./contexts.ts";

export function bashScript(contexts: Context[]): string {
  const names = (words: Suggestion[]): string => quoteForSh(words.map(({ name }) => name).join(" "));
  const arms = contexts.map(
    ({ path, flags, words }) =>
      `    ${quoteForSh(path)}) flags=${names(flagWords(flags))} choices=${names(words)} ;;`,
  );
  return `_dowse() {
  local context=dowse word flags choices current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]}
  # bash splits --flag=value into three words.
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD-2]}
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$context $word" in ${pathPattern(contexts)}) context="$context $word" ;; esac
  done
  case $context in
${arms.join("\n")}
  esac
  [[ $current == -* ]] && choices=$flags
  case "$context $previous" in
${valueArms(contexts, (values) => `choices=${quoteForSh(values.join(" "))}`)}
  esac
  COMPREPLY=($(compgen -W "$choices" -- "$current"))
}
complete -o default -F _dowse dowse`;
}

export function zshScript(contexts: Context[]): string {
  const list = (words: Suggestion[]): string =>
    `(${words.map(({ name, help }) => quoteForSh(help ? `${name}:${help}` : name)).join(" ")})`;
  const arms = contexts.map(
    ({ path, flags, words }) =>
      `    ${quoteForSh(path)}) flags=${list(flagWords(flags))} choices=${list(words)} ;;`,
  );
  return `#compdef dowse
_dowse() {
  local place=dowse word previous=\${words[CURRENT-1]}
  local -a flags choices
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$place $word" in ${pathPattern(contexts)}) place="$place $word" ;; esac
  done
  case $place in
${arms.join("\n")}
  esac
  if [[ $PREFIX == --*=* ]]; then
    previous=\${PREFIX%%=*}
    compset -P 1 '*='
  elif [[ $PREFIX == -* ]]; then
    choices=("\${flags[@]}")
  fi
  case "$place $previous" in
${valueArms(contexts, (values) => `choices=(${values.map(quoteForSh).join(" ")})`)}
  esac
  if (( $#choices )); then _describe dowse choices; else _files; fi
}
# Loaded from fpath, or sourced.
if [[ $funcstack[1] == _dowse ]]; then _dowse "$@"; else compdef _dowse dowse; fi`;
}

export function fishScript(contexts: Context[]): string {
  const text = (value: string): string => `'${value.replace(/[\\']/g, "\\$&")}'`;
  const lines = contexts.flatMap(({ path, flags, words }) => {
    const start = `complete -c dowse -n '__dowse_at ${path}'`;
    return [
      ...words.map(({ name, help }) => `${start} -f -a ${name} -d ${text(help)}`),
      ...flags.map(({ names, help, values }) => {
        const spelled = names.map((name) =>
          name.startsWith("--") ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`,
        );
        const value =
          values === undefined ? "" : values.length > 0 ? ` -x -a ${text(values.join(" "))}` : " -r -F";
        return `${start} ${spelled.join(" ")}${value} -d ${text(help)}`;
      }),
    ];
  });
  return `function __dowse_at
    set -l context dowse
    for word in (commandline -opc)[2..-1]
        if contains -- "$context $word" ${contexts.map(({ path }) => text(path)).join(" ")}
            set context "$context $word"
        end
    end
    test "$context" = "$argv"
end
complete -c dowse -e
${lines.join("\n")}`;
}

function flagWords(flags: Flag[]): Suggestion[] {
  return flags.flatMap(({ names, help }) => names.map((name) => ({ name, help })));
}

function pathPattern(contexts: Context[]): string {
  return contexts.map(({ path }) => quoteForSh(path)).join("|");
}

/** A `case` arm for each set of values, matching "CONTEXT FLAG" for the flags that take it. */
function valueArms(contexts: Context[], offer: (values: readonly string[]) => string): string {
  const patterns = new Map<string, string[]>();
  for (const { path, flags } of contexts) {
    for (const { names, values } of flags) {
      if (values)
        patterns.set(offer(values), [
          ...(patterns.get(offer(values)) ?? []),
          ...names.map((name) => quoteForSh(`${path} ${name}`)),
        ]);
    }
  }
  return [...patterns].map(([action, cases]) => `    ${cases.join("|")}) ${action} ;;`).join("\n");
}
