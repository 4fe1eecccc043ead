import type { ModelSettings } from '@bowline/agent';
import type { Config } from './load.ts';

/** The `model` section in force, and then the user's own, which a trusted project's may have replaced. */
export function modelSections({ settings, own }: Config): ModelSettings[] {
  return [settings.model, own.model].filter((section) => section !== undefined);
}
