import { checkConfig, type ConfigFile, type Environment, schemaParts } from '@bowline/kit';
import { z } from 'zod';
import { guardSection } from '../config.ts';
import type { GuardSettings } from '../settings.ts';

export function checkSettings(file: ConfigFile, env: Environment): GuardSettings {
  return checkConfig(file, z.object({ guard: guardSection.schema(schemaParts(file.directory, env)) })).guard;
}
