import { type Environment, RefusedError, toolsWith } from '@bowline/kit';
import type { SshConfig } from '../config.ts';
import type { Hosts } from '../hosts/hosts.ts';

export interface SshContext {
  hosts: Hosts;
  config: SshConfig;
  env: Environment;
  /** The caller's name, where a team shares the server. */
  caller: string | undefined;
}

export const defineTool = toolsWith<SshContext>();

/** The route or key that the question showed is looked up again for the call. Refuses the call if it has changed. */
export function checkStillAsShown(previewId: string | undefined, now: string): void {
  if (previewId === undefined || previewId === now) return;
  throw new RefusedError(`Refused: the call would now use ${now}, which is not what was approved. Call again.`);
}
