import { foldRepeats } from '@bowline/kit';

const MOST_LINES = 3;
const TROUBLE =
  /panic|fatal|error|exception|fail|cannot|can't|unable|denied|refused|not found|no such|missing|invalid|timed? ?out|^[EF]\d{4} /i;
/** A frame of a stack trace in Java, Node, Python, Go or Ruby, or a line with no words. */
const NOISE =
  /^\s+(?:at |File "|from |\.\.\. \d+ )|^\t|^goroutine \d+|^created by |^[\w./*()[\]-]+\(.*\)$|^Traceback |^\W*$/;

/** How many lines from a complaint the address that it is about may stand. */
const NEARBY = 3;
const NAMED_ADDRESS =
  /\b(?:host|hostname|peer|server|addr|address|endpoint|upstream|url)"? ?[=:] ?"?\w|\bport"?[ =:]+\d|\w:\/\/\w/i;
const HOST_AND_PORT = /^(?:[a-z][\w.-]*|\d+\.\d+\.\d+\.\d+):\d{2,5}$/i;
const SOURCE_LINE = /\.(?:go|py|[cm]?[jt]s|java|kt|rb|rs|cs|php|cc?|cpp):/;
const OWN_ADDRESS = /listen|serving|bound to/i;

/** Whether a line says where the program connects to. */
function namesAddress(line: string): boolean {
  if (OWN_ADDRESS.test(line)) return false;
  const words = line.split(/[^\w.:-]+/).map((word) => word.replace(/[.:]$/, ''));
  return NAMED_ADDRESS.test(line) || words.some((word) => HOST_AND_PORT.test(word) && !SOURCE_LINE.test(word));
}

/**
 * The few lines that say why a program ended: the last ones that sound like trouble, and its very last line. If none of
 * those names an address, a line near them that does is kept too.
 */
export function decisiveLines(log: readonly string[]): string[] {
  const meaningful = foldRepeats(log.filter((line) => !NOISE.test(line)));
  const complaints = [...meaningful.keys()].filter((index) => TROUBLE.test(meaningful[index] ?? ''));
  if (complaints.length === 0) return (meaningful.length > 0 ? meaningful : log.filter(Boolean)).slice(-MOST_LINES);
  const chosen = [...new Set([...complaints, meaningful.length - 1])].slice(-MOST_LINES);
  const isAddress = (index: number): boolean => namesAddress(meaningful[index] ?? '');
  const isNearComplaint = (index: number): boolean =>
    complaints.slice(-MOST_LINES).some((at) => Math.abs(at - index) <= NEARBY);
  const address = [...meaningful.keys()].findLast((index) => isNearComplaint(index) && isAddress(index));
  if (address !== undefined && !chosen.some(isAddress)) chosen.push(address);
  return chosen.sort((a, b) => a - b).map((index) => meaningful[index] ?? '');
}
