const TAG = 'untrusted-data';
const LOOKALIKE = /<(?=[\s/\p{Cf}]{0,16}untrusted-data)/giu;

/** Marks text as data for a model. Nothing inside can end the wrapper or open another. */
export function markUntrusted(text: string, source: string): string {
  const label = source.replace(/[^\w.:-]/g, '_').slice(0, 64);
  // One byte for one, so that a bounded text stays within its bound.
  return `<${TAG} source="${label}">\n${text.replace(LOOKALIKE, '[')}\n</${TAG}>`;
}
