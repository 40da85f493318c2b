// Written by `npm run bench -- ask-fit`. Each signal has a weight for a short question and one for a report. Signals
// overlap, so one weight alone says little.
import type { EvidenceSignals } from "./evidence.ts";
import type { FileSignals } from "./files.ts";
import type { Weights } from "./model.ts";
import type { Signals } from "./signals.ts";

export const FILE_WEIGHTS: Weights<keyof FileSignals> = {
  title: [6.92, 4.38],
  densest: [0.34, 1.76],
  namePurity: [0.96, 0.57],
  nameFit: [4.92, 1.98],
  folder: [6.54, 6.1],
  names: [2.36, 2.34],
  pairs: [1.01, 2.4],
  quoted: [4.44, 0.84],
  defines: [1.87, 2.27],
  named: [2.94, 1.21],
  innermost: [0.02, 1.45],
  commits: [2.7, 5.45],
  size: [1.1, -1.44],
  isCode: [2.28, 4.02],
  mainLanguage: [2.53, 1.21],
};

export const PASSAGE_WEIGHTS: Weights<keyof Signals> = {
  title: [-0.51, 2.79],
  coverage: [3.21, 4.82],
  names: [1.32, 1.93],
  pairs: [0.82, 0.85],
  quoted: [1.51, 1.52],
  innermost: [0.57, 1.31],
  namePurity: [2.57, 0.64],
  nameLeads: [0.47, -0.03],
  signature: [0.65, -1.56],
  container: [2.05, 0.81],
  fullName: [2.68, 4.34],
  definition: [1.25, 0.87],
  owner: [0.25, 2.13],
  behaviour: [2.48, 0.48],
  type: [0.34, -0.83],
  exported: [0.15, -0.29],
  length: [-2.1, 0.21],
  crowd: [-2.24, -3.61],
  file: [0.42, 0.45],
};

export const EVIDENCE_WEIGHTS: Weights<keyof EvidenceSignals> = {
  always: [-0.81, -0.38],
  fit: [0.42, 0.2],
  share: [3.11, 3.37],
  known: [1.2, 1.72],
  terms: [1.31, 0.1],
  files: [-0.21, -0.42],
};
