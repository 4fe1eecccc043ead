// A preview's `action` is shown as Bowline's own words. These helpers put other people's words into one.
import type { Redactor } from '../redaction/redactor.ts';
import { shorten } from '../text/bounded.ts';

const PLAIN_NAME = /^[\w./:@~+=-]+$/;
const MOST_NAME_BYTES = 320;
/** Up to 60 printable ASCII characters, none of which is a backtick. */
const SHORT_COMMAND = /^[ -_a-~]{1,60}$/;

/** A name from a cluster, a config or a model. It is put in quotes unless it is one plain word. */
export function nameInAction(name: string): string {
  const short = shorten(name, MOST_NAME_BYTES);
  return PLAIN_NAME.test(short) ? short : JSON.stringify(short);
}

/** A command in backticks, or "this command" if it is long or holds a secret. A part of it would mislead. */
export function commandInAction(command: string, redactor: Redactor): string {
  const canBeShown = SHORT_COMMAND.test(command) && redactor.redact(command) === command;
  return canBeShown ? `\`${command}\`` : 'this command';
}

/**
 * A preview's lines, less a title that says only what the action says, for a screen that shows the action too. Only the
 * first line after the target counts as the title, since any later one may be part of the caller's command.
 */
export function withoutTitle(lines: readonly string[], action: string | undefined, startsWithTarget = false): string[] {
  const titleAt = startsWithTarget ? 1 : 0;
  const isTitle = action !== undefined && [action, `${action}:`].includes(lines[titleAt] ?? '');
  return lines.filter((_, at) => !isTitle || at !== titleAt);
}
