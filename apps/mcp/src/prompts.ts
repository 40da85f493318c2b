import { invoke, type Prompt, presentError, prompts, toDowseError, type Workspace } from "@dowse/library";
import { type GetPromptResult, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { ServerOptions } from "./options.ts";
import { CALL_TIMEOUT_MS } from "./tools.ts";

export function offeredPrompts({ toolsets }: ServerOptions): Prompt[] {
  return prompts.filter(({ toolset }) => toolsets.includes(toolset));
}

/** A prompt's result has no `isError`, so every failure is a protocol error. */
export async function getPrompt(
  offered: readonly Prompt[],
  request: { name: string; arguments?: Record<string, string> | undefined },
  openWorkspace: () => Workspace,
  signal: AbortSignal,
): Promise<GetPromptResult> {
  const prompt = offered.find(({ name }) => name === request.name);
  if (!prompt) {
    const known = offered.map(({ name }) => name).join(", ");
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `Unknown prompt ${request.name}. The prompts are: ${known}`,
    );
  }
  try {
    const options = { signal, timeoutMs: CALL_TIMEOUT_MS, budgeted: true };
    const workspace = openWorkspace();
    const text = await prompt.write(request.arguments ?? {}, (operation, given) =>
      invoke(workspace, operation, given, options),
    );
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, presentError(toDowseError(error), false));
  }
}
