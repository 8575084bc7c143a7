// Keeps an open report on its function while the text around it changes.

export interface Edit {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Where `offset` is after `edits`, each of which applies to the text that the one before left. */
export function follow(offset: number, edits: readonly Edit[]): number {
  return edits.reduce((at, { rangeOffset, rangeLength, text }) => {
    if (at < rangeOffset) return at;
    if (at >= rangeOffset + rangeLength) return at + text.length - rangeLength;
    // Its own text was replaced, as by a rename or by formatting.
    return Math.min(at, rangeOffset + text.length);
  }, offset);
}
