import type { Operation } from "@dowse/library";
import * as z from "zod";

type Schema = z.core.JSONSchema.JSONSchema;

export function inputType(operation: Operation): string {
  // `invoke` takes it before the operation sees its arguments, so it is in no schema.
  const root = z.string().optional().describe("A folder in the root, or a linked worktree, to work in");
  return typeOf(z.toJSONSchema(operation.input.safeExtend({ root }), { io: "input" }));
}

export function outputType(operation: Operation): string {
  const schema = z.toJSONSchema(
    operation.output().extend({
      complete: z.boolean(),
      warnings: z.array(z.string()),
      notices: z.array(
        z.object({
          code: z.string(),
          message: z.string(),
          path: z.string().optional(),
          reason: z.string().optional(),
        }),
      ),
    }),
  );
  return typeOf(schema);
}

/** A JSON Schema as a TypeScript type, with its descriptions as comments. */
function typeOf(schema: Schema, indent = ""): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map((choice) => typeOf(choice, indent)).join(" | ");
  if (schema.enum || "const" in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.$ref) throw new Error("A recursive schema has no generated type; flatten it");
  if (schema.type === "array") {
    const item = typeOf((schema.items ?? {}) as Schema, indent);
    return /^[^{]*\|/.test(item) || item.includes("} | ") ? `(${item})[]` : `${item}[]`;
  }
  if (schema.type !== "object")
    return [schema.type ?? "unknown"].flat().join(" | ").replace("integer", "number");
  if (!schema.properties)
    return `Record<string, ${typeOf((schema.additionalProperties || {}) as Schema, indent)}>`;
  const fields = Object.entries(schema.properties as Record<string, Schema>).map(([name, field]) => {
    const note = field.description ? `${indent}  /** ${field.description.replaceAll("*/", "*\\/")} */\n` : "";
    return `${note}${indent}  ${name}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(field, `${indent}  `)};\n`;
  });
  return `{\n${fields.join("")}${indent}}`;
}
