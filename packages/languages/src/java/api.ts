import type { ApiRules } from "../api.ts";

export const javaApi: ApiRules = {
  internalFiles: /(^|\/)internal\//,
  isChecked: true,
  anyTypes: ["Object"],
  required: /^(?![^(]*\b(default|static|private)\b)[^=]*\)[^{]*;\s*$/,

  parameters: (items) =>
    items.map((item) => {
      const plain = item.replace(/@[\w.]+(\([^)]*\))?|\bfinal\b/g, "").trim();
      const [, type = "", dots, name = ""] = /^(.*?)\s*(\.\.\.)?\s*([\w$]+)(?:\[\])*$/s.exec(plain) ?? [];
      return { name, type, by: "position", rest: dots !== undefined };
    }),
};
