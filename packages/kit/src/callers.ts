// Who makes a call, when several people and programs share one Bowline.
import { z } from 'zod';
import { CONSOLE_CALLER_NAME } from './reserved-names.ts';

export * from './reserved-names.ts';

/** A viewer reads, a caller may also ask for changes, and an approver may also answer questions. */
export const ROLES = ['viewer', 'caller', 'approver'] as const;
export type Role = (typeof ROLES)[number];

export const callerSchema = z.object({
  /** Absent for the holders of `BOWLINE_HTTP_TOKEN`. Two callers with one name are one person. */
  name: z.string().optional(),
  role: z.enum(ROLES),
  /** Their groups in Kubernetes, under `team.impersonate`. */
  groups: z.array(z.string()).optional(),
  /** Their account at the identity provider. Two of its tokens can give one account different names. */
  oidc: z.object({ issuer: z.string(), subject: z.string() }).optional(),
});

export type Caller = z.output<typeof callerSchema>;

/** The caller of what the console does by itself, such as diagnosing an alert. No person can have this name. */
export const CONSOLE_CALLER: Caller = { name: CONSOLE_CALLER_NAME, role: 'caller' };

/** The same text for two callers exactly if they have the same name and the same rights. */
export function callerKey({ name, role, groups = [] }: Caller): string {
  return JSON.stringify([name ?? null, role, groups.toSorted()]);
}

const impersonation = z.object({ user: z.string().min(1), groups: z.array(z.string()) });

/** What the app tells a server that several callers share. */
export const callerMeta = z.object({
  /** Calls with one key share their logins and connections, and no others see those. */
  key: z.string(),
  /** The caller's name, if they have one. A server stores it with their changes. */
  name: z.string().optional(),
  /** The Kubernetes identity that the caller's requests must run as. */
  impersonate: impersonation.optional(),
});

export type Impersonation = z.output<typeof impersonation>;
export type CallerMeta = z.output<typeof callerMeta>;
