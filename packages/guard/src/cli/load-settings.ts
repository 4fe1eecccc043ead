import { checkConfig, type Environment, loadConfigFile, schemaParts } from '@bowline/kit';
import { z } from 'zod';
import { guardSection } from '../config.ts';
import type { GuardSettings } from '../settings.ts';

export async function loadSettings(path: string | undefined, env: Environment): Promise<GuardSettings> {
  const file = await loadConfigFile(path, env);
  const guard = guardSection.schema(schemaParts(file.directory, env));
  return checkConfig(file, z.object({ guard: guard.prefault({}) })).guard;
}
