import { ROLES } from '../callers.ts';
import type { TeamConfig } from '../config/team.ts';
import type { Environment } from '../environment.ts';
import { messageOf } from '../errors.ts';
import type { Check } from '../tools/protocol.ts';
import { Access } from './access.ts';
import type { Oidc } from './oidc.ts';

const warning = (text: string): Check => ({ status: 'warn', text });
const failure = (error: unknown): Check => ({ status: 'fail', text: messageOf(error) });

function usersCheck({ users }: TeamConfig): Check {
  const counts = ROLES.toReversed().map((role) => `${role} ${users.filter((user) => user.role === role).length}`);
  return { status: 'ok', text: `users' tokens: ${counts.join(', ')}` };
}

async function issuerCheck(oidc: Oidc): Promise<Check> {
  const provider = await oidc.issuer();
  const { issuer, scopes } = await provider.describe();
  const keys = await provider.countKeys();
  if (keys === 0) return failure(`${issuer} publishes no key, so no token can be checked.`);
  const found = `${issuer} answers; keys: ${keys}; scopes to ask for: ${scopes.join(' ')}`;
  return { status: 'ok', text: `${found}. Only a sign-in tries the client and the groups.` };
}

function approverWarnings({ users, oidc, second_approver: guarded }: TeamConfig): string[] {
  if (oidc?.roles.approver.length) return [];
  const approvers = users.filter(({ role }) => role === 'approver');
  if (approvers.length === 0) return ['Nobody is an approver, so no question can be answered.'];
  if (approvers.length === 1 && guarded.length > 0)
    return ['There is one approver, so nobody can approve their own changes under second_approver.'];
  return [];
}

/** Checks the `team` section: its variables, that somebody can approve, and that the issuer answers. */
export async function checkTeam(team: TeamConfig, env: Environment): Promise<Check[]> {
  try {
    const { tokens, oidc, hasPeople } = new Access(team, env);
    const warnings = [...tokens.warnings(), ...(hasPeople ? approverWarnings(team) : [])];
    const issuerChecks = oidc ? [await issuerCheck(oidc).catch(failure)] : [];
    return [usersCheck(team), ...issuerChecks, ...warnings.map(warning)];
  } catch (error) {
    return [failure(error)];
  }
}
