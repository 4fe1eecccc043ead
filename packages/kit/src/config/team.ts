// The `team` section of the config. It is apart from `team/`, so that checking a config loads no OIDC library.
import { z } from 'zod';
import { ROLES, UNKNOWN_PERSON } from '../callers.ts';
import { isPrivateChannel } from '../loopback.ts';
import { httpUrl, variableName, type SchemaParts } from './section.ts';

export const DEFAULT_QUESTION_MINUTES = 60;
export const DEFAULT_SESSION_HOURS = 24;

/** Whether a user or group is one of Kubernetes' own, such as `system:masters`. */
export function isSystemName(name: string): boolean {
  return /^\s*system:/i.test(name);
}

const NOT_SYSTEM = 'must not start with "system:", which is for Kubernetes’ own users and groups';
const word = z.string().min(1);

const personName = z
  .string()
  .normalize()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.@+ -]{0,99}$/u, 'must be up to 100 letters, digits, spaces or _ . @ + -')
  .refine((name) => name === name.trim(), 'must not end in a space')
  .refine((name) => name.toLowerCase() !== UNKNOWN_PERSON, 'is what the record says of a person with no name');

const user = z.strictObject({
  name: personName.describe('Entries with one name are one person, such as an approver and their MCP host.'),
  token_env: variableName,
  role: z.enum(ROLES),
  groups: z
    .array(word.refine((group) => !isSystemName(group), NOT_SYSTEM))
    .default([])
    .describe('Their Kubernetes groups, under impersonate.'),
});

const users = z.array(user).superRefine((entries, context) => {
  const seen = new Set<string>();
  for (const [index, { name, role }] of entries.entries()) {
    const key = `${role} ${name.toLowerCase()}`;
    const message = `"${name}" has the role ${role} twice. One name can have one entry for each role`;
    if (seen.has(key)) context.addIssue({ code: 'custom', path: [index, 'name'], message });
    seen.add(key);
  }
});

const issuer = httpUrl
  .refine((url) => !URL.canParse(url) || isPrivateChannel(new URL(url)), 'must be https://, unless it is on loopback')
  .refine(
    (url) => !/[?#]|\/\/[^/]*@|\/\.well-known\//.test(url),
    'must be the issuer alone, as in a token’s "iss": with no login, query or /.well-known/ path',
  );

const groupsOfRole = z.array(word).default([]);

const oidc = ({ path }: SchemaParts) =>
  z.strictObject({
    issuer,
    client_id: word,
    client_secret_env: variableName.optional().describe('Leave it out for a public client.'),
    client_auth: z
      .enum(['post', 'basic'])
      .optional()
      .describe('How the secret is sent. By default post, if the issuer offers it.'),
    roles: z
      .strictObject({ approver: groupsOfRole, caller: groupsOfRole, viewer: groupsOfRole })
      .refine((roles) => Object.values(roles).flat().length > 0, 'must name a group, or nobody could sign in')
      .describe('The groups that have each role. The highest role counts.'),
    scopes: z
      .array(z.string().regex(/^[!#-[\]-~]+$/, 'must be one scope, with no space or quote'))
      .optional()
      .describe('By default openid, and those of email, profile and groups that the issuer offers.'),
    name_claim: word.optional().describe('By default email, unless it is missing or marked unverified; then sub.'),
    groups_claim: word.default('groups').describe('A claim’s name, or a path such as realm_access.roles.'),
    audience: word.optional().describe('A further audience whose tokens have their full role.'),
    ca_file: path.optional().describe('The CA of the issuer’s certificate.'),
    timeout_seconds: z.number().positive().max(60).default(10),
  });

const prefix = z
  .string()
  .regex(/^[!-~]*$/, 'must be ASCII, with no space')
  .refine((text) => !isSystemName(text), NOT_SYSTEM)
  .default('');

/** Makes the schema of the `team` section. */
export const teamSchema = (parts: SchemaParts) =>
  z.strictObject({
    users: users.default([]),
    oidc: oidc(parts).optional(),
    second_approver: z
      .array(word)
      .default([])
      .describe('Globs of the contexts and hosts where the approver must be another person than the caller.'),
    impersonate: z
      .union([z.boolean(), z.strictObject({ user_prefix: prefix, groups_prefix: prefix })])
      .default(false)
      .describe('Run cluster calls as the caller: true, or the prefixes that their name and groups get.'),
    question_minutes: z.number().positive().max(1440).default(DEFAULT_QUESTION_MINUTES),
    session_hours: z
      .number()
      .positive()
      .max(336)
      .default(DEFAULT_SESSION_HOURS)
      .describe('How long a sign-in to the console lasts.'),
  });

export type TeamConfig = z.output<ReturnType<typeof teamSchema>>;
export type OidcConfig = NonNullable<TeamConfig['oidc']>;
