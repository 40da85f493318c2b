import type { Respelling } from "../patch.ts";
import { jsxRespellings, scriptRespellings } from "../typescript/respellings.ts";

export const javascriptRespellings: Respelling[] = [...scriptRespellings, ...jsxRespellings];
