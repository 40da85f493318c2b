// Written by `npm run docs`.

export { cRespellings as c } from "./c/respellings.ts";
export { cppRespellings as cpp } from "./cpp/respellings.ts";
export { csharpRespellings as csharp } from "./csharp/respellings.ts";
export { goRespellings as go } from "./go/respellings.ts";
export { javaRespellings as java } from "./java/respellings.ts";
export { javascriptRespellings as javascript } from "./javascript/respellings.ts";
export { phpRespellings as php } from "./php/respellings.ts";
export { pythonRespellings as python } from "./python/respellings.ts";
export { rustRespellings as rust } from "./rust/respellings.ts";
export { tsxRespellings as tsx } from "./tsx/respellings.ts";
export { typescriptRespellings as typescript } from "./typescript/respellings.ts";
