import { type ConfigOf, defineSection, sourceKeys } from '@bowline/kit';
import { z } from 'zod';
import { CREDENTIAL_PATH_VARIABLES, NETWORK_VARIABLES, PASSED_VARIABLES } from './variables.ts';

export const workspaceSection = defineSection({
  key: 'workspace',
  schema: ({ path }) =>
    z.strictObject({
      ...sourceKeys,
      enabled: z.boolean().default(true).describe('Whether the app uses this capability.'),
      // The user's config serves every project, so "." has to mean the one at hand, not the config's own folder.
      root: z
        .string()
        .min(1)
        .default('.')
        .describe('The folder that the tools work in. A relative one starts from the working directory.'),
      network: z.boolean().default(false).describe('Let commands use the network.'),
      hidden_paths: z.array(path).default([]).describe('Further files and folders that no tool may read or write.'),
      checkpoints: z.boolean().default(true).describe('Save the files before each change, for `rewind`.'),
    }),
  secretVariables: () => [],
  inheritedVariables: [...PASSED_VARIABLES, ...NETWORK_VARIABLES, ...CREDENTIAL_PATH_VARIABLES, 'XDG_*'],
  credentialPaths: () => [],
});

export type WorkspaceConfig = ConfigOf<typeof workspaceSection>;
