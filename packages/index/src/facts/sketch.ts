// A Bloom filter over the names that one file defines. A name such as `kmalloc` is used in thousands of files
// and defined in three; the sketch rules the others out without loading their symbols. It ignores case, and may
// say yes wrongly but never no.
const GRAM = 3;
const BITS_PER_HASH = 4;
/** Each rules out four files in five, so one in 2,000 of those that only use a name is loaded for it. */
const HASHES_PER_NAME = 5;

export type Sketch = Uint8Array;

/** The hashes that a sketch must hold. */
export type SketchProbe = readonly number[];

export function sketchOf(names: readonly string[]): Sketch {
  const hashes = new Set<number>();
  for (const name of names) hashesOf(name, true, (hash) => hashes.add(hash));
  const sketch = new Uint8Array(Math.ceil((hashes.size * BITS_PER_HASH) / 8) + 1);
  for (const hash of hashes) {
    const bit = hash % (sketch.length * 8);
    sketch[bit >>> 3] = (sketch[bit >>> 3] as number) | (1 << (bit & 7));
  }
  return sketch;
}

/** For a name that is `text`, or with `whole` false one that contains it. */
export function probeFor(text: string, whole: boolean): SketchProbe {
  const probe: number[] = [];
  hashesOf(text, whole, (hash) => probe.push(hash));
  return probe;
}

export function mayHold(sketch: Sketch, probe: SketchProbe): boolean {
  const bits = sketch.length * 8;
  for (const hash of probe) {
    const bit = hash % bits;
    if (((sketch[bit >>> 3] as number) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

function hashesOf(text: string, whole: boolean, add: (hash: number) => unknown): void {
  // Sigma is the one letter whose lower case depends on its neighbours.
  const lower = text.toLowerCase().replaceAll("ς", "σ");
  let [gram, all] = [0, 0x811c9dc5];
  for (let index = 0; index < lower.length; index++) {
    const code = lower.charCodeAt(index);
    gram = ((gram << 8) | (code & 0xff)) & 0xffffff;
    all = Math.imul(all ^ code, 0x01000193);
    if (index >= GRAM - 1) add(mix(gram));
  }
  if (whole) for (let seed = 1; seed <= HASHES_PER_NAME; seed++) add(mix(all + Math.imul(seed, 0x9e3779b9)));
}

/** 30 bits, which V8 keeps unboxed. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 15), 0x85ebca6b);
  return Math.imul(once ^ (once >>> 13), 0xc2b2ae35) >>> 2;
}
