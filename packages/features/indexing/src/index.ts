export { BackgroundFill } from "./background-fill.ts";
