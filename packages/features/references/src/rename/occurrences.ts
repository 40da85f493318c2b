import type { Place } from "../words.ts";
import type { Holder } from "./files.ts";
import type { SiteDecision } from "./sites.ts";

export const LINE_LENGTH = 120;

export type Occurrence = SiteDecision &
  Place & {
    offset: number;
    /** The line around it. */
    text: string;
    /** Set if it is not written as the name itself is. */
    spelled?: { from: string; to: string };
  };

export interface RenamedFile extends Holder {
  /** All but those that are shown to be something else. */
  occurrences: Occurrence[];
  /** The path that it must take along with the symbol. */
  movesTo?: string | undefined;
}
