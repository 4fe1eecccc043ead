/** Backticks that set a text as Markdown code: more than it has in a row, so that it cannot end them. */
export function fenceFor(text: string, shortest = 3): string {
  let length = shortest;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}
