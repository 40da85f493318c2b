export { tsxRespellings } from "../typescript/respellings.ts";
