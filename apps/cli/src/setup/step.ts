import type { Environment } from '@bowline/kit';
import type { Dialogue } from './dialogue.ts';
import type { Places } from './local-servers.ts';

/** What each step of `bowline init` works with. */
export interface Step {
  dialogue: Dialogue;
  env: Environment;
  places: Places;
}

/** The end of a line about what was not found. */
export const AGAIN = 'then run "bowline init" again';

/** An error's message with a full stop, which not all of them have. */
export const asSentence = (message: string): string => (/[.?]$/.test(message) ? message : `${message}.`);
