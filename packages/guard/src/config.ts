import { type ConfigOf, defineSection } from '@bowline/kit';
import { z } from 'zod';
import { DEFAULTS } from './settings.ts';

const names = (fallback: string[], description: string) =>
  z.array(z.string().min(1)).default(fallback).describe(description);

export const guardSection = defineSection({
  key: 'guard',
  schema: () =>
    z.strictObject({
      binaries: names(DEFAULTS.binaries, 'The programs that the kubectl rules apply to.'),
      guarded_tools: names(
        DEFAULTS.guarded_tools,
        'The tools whose `command` argument is judged. `*` matches any text.',
      ),
      local_contexts: names(DEFAULTS.local_contexts, 'The contexts that are not production. `*` matches any text.'),
      show_context_names: z
        .boolean()
        .default(DEFAULTS.show_context_names)
        .describe('Tell the model the real names of contexts.'),
    }),
  secretVariables: () => [],
  credentialPaths: () => [],
});

export type GuardConfig = ConfigOf<typeof guardSection>;
