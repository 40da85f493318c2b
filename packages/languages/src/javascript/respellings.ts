import type { Respelling } from "../patch.ts";
import { jsxRepairs, scriptRepairs } from "../typescript/respellings.ts";

export const javascriptRepairs: Respelling[] = [...scriptRepairs, ...jsxRepairs];
