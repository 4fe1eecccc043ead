// The `console` section of the config. It is apart from the rest, so that checking a config loads none of the console.
import { httpUrl, variableName } from '@bowline/kit';
import { z } from 'zod';

const isOrigin = (url: string): boolean => !URL.canParse(url) || new URL(url).href === `${new URL(url).origin}/`;

const investigation = z.strictObject({
  enabled: z.boolean().default(true).describe('Whether the model of the `model` section looks into each incident.'),
  max_steps: z.int().min(1).max(100).default(8).describe('How often one investigation may ask the model.'),
  seconds: z.number().positive().max(3600).default(120),
  per_hour: z.int().min(1).max(500).default(10),
});

export const consoleSchema = z.strictObject({
  public_url: httpUrl
    .refine(isOrigin, 'must have only a scheme, a host and a port: the console is served at /')
    .optional()
    .describe('Where people reach the console. Links and sign-in use it.'),
  alerts_token_env: variableName.optional().describe('The variable with the token that Alertmanager sends.'),
  cluster_label: z.string().min(1).default('cluster').describe('The label of an alert that names its cluster.'),
  contexts: z.record(z.string(), z.string().min(1)).default({}).describe('A value of that label → its context.'),
  notify: z
    .array(z.strictObject({ url_env: variableName }))
    .max(10)
    .default([])
    .describe('The variables with the URLs of Slack’s incoming webhooks, or of others in that format.'),
  investigation: investigation.prefault({}),
});

export type ConsoleConfig = z.output<typeof consoleSchema>;
