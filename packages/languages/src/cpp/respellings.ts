export { cppRespellings } from "../c/respellings.ts";
