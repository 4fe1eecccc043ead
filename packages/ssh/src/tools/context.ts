import { type Environment, RefusedError, toolsWith } from '@bowline/kit';
import type { SshConfig } from '../config.ts';
import type { Hosts } from '../hosts/hosts.ts';

export interface SshContext {
  hosts: Hosts;
  config: SshConfig;
  env: Environment;
}

export const defineTool = toolsWith<SshContext>();

/** What was looked up for the question is looked up again for the call, and must be the same. */
export function checkStillAsShown(previewId: string | undefined, now: string): void {
  if (previewId === undefined || previewId === now) return;
  throw new RefusedError(`Refused: the call would now use ${now}, which is not what was approved. Call again.`);
}
