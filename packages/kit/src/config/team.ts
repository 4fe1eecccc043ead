// The `team` section of the config. It is apart from `team/`, so that checking a config loads no OIDC library.
import { z } from 'zod';
import { ROLES, UNKNOWN_PERSON } from '../callers.ts';
import { variableName } from './section.ts';

export const DEFAULT_QUESTION_MINUTES = 60;

const personName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.@+ -]{0,99}$/u, 'must be up to 100 letters, digits, spaces or _ . @ + -')
  .refine((name) => name.toLowerCase() !== UNKNOWN_PERSON, 'is what the record says of a person with no name');

const user = z.strictObject({
  name: personName.describe('Entries with one name are one person, such as an approver and their MCP host.'),
  token_env: variableName,
  role: z.enum(ROLES),
  groups: z.array(z.string().min(1)).default([]).describe('Their Kubernetes groups, under impersonate.'),
});

export const teamSchema = z.strictObject({
  users: z.array(user).default([]),
  second_approver: z
    .array(z.string().min(1))
    .default([])
    .describe('Globs of the contexts and hosts where the approver must be another person than the caller.'),
  impersonate: z.boolean().default(false).describe('Run cluster calls as the caller.'),
  question_minutes: z.number().positive().max(1440).default(DEFAULT_QUESTION_MINUTES),
});

export type TeamConfig = z.output<typeof teamSchema>;
