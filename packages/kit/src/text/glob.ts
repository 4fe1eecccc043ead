/** Whether the whole text fits a pattern in which `*` is any run of characters and `?` any one. */
export function matchesGlob(pattern: string, text: string): boolean {
  // By hand, since a regular expression with several `.*` backtracks polynomially.
  let [inPattern, inText, lastStar, resumeAt] = [0, 0, -1, 0];
  while (inText < text.length) {
    const wanted = pattern[inPattern];
    if (wanted === '*') [lastStar, resumeAt] = [inPattern++, inText];
    else if (wanted === '?' || wanted === text[inText]) [inPattern, inText] = [inPattern + 1, inText + 1];
    else if (lastStar >= 0) [inPattern, inText] = [lastStar + 1, ++resumeAt];
    else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}

export function matchesAnyGlob(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => matchesGlob(pattern, text));
}
