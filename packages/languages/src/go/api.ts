import type { ApiRules, Parameter } from "../api.ts";

const NAMED = /^(?!chan\b|func\b)(\w+)\s+(\S.*)$/s;

export const goApi: ApiRules = {
  internalFiles: /(^|\/)internal\//,
  isChecked: true,
  anyTypes: ["any", "interface{}"],
  spread: /\.\.\.$/,

  // Either all have names or none has, and in `a, b int` a name takes the type that follows.
  parameters(items) {
    const types = items.map((item) => NAMED.exec(item)?.[2]);
    const hasNames = types.some(Boolean);
    return items.map((item, index): Parameter => {
      const type = hasNames ? (types.slice(index).find(Boolean) ?? "") : item;
      const name = hasNames ? (item.split(/\s/)[0] ?? "") : `#${index + 1}`;
      return { name, type: type.replace(/^\.\.\./, ""), by: "position", rest: type.startsWith("...") };
    });
  },
};
