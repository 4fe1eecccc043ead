// From the claims of a verified token to a caller.
import { ROLES, UNKNOWN_PERSON, type Caller, type Role } from '../callers.ts';
import { isSystemName, type OidcConfig } from '../config/team.ts';
import { isJsonObject } from '../json.ts';
import { HttpError } from '../serve/http/responses.ts';

export type Claims = Record<string, unknown>;

/** OpenID Connect's limit for `sub`. */
const MAX_NAME_LENGTH = 255;

/** Whether a text shows as it is, in a header and in the record: nothing in it is invisible, or would be trimmed. */
function isPlain(text: string): boolean {
  return text !== '' && text === text.trim() && !/[\p{C}\p{Zl}\p{Zp}]/u.test(text);
}

/** A claim by its whole name, which may be a URL with dots in it, or else by a path such as `realm_access.roles`. */
export function claimAt(claims: Claims, name: string): unknown {
  if (Object.hasOwn(claims, name)) return claims[name];
  let value: unknown = claims;
  for (const key of name.split('.')) value = isJsonObject(value) ? value[key] : undefined;
  return value;
}

function nameIn(claims: Claims, { name_claim: claim }: OidcConfig): unknown {
  // Some providers send this boolean as a string.
  const isUnverified = claims.email_verified === false || claims.email_verified === 'false';
  const email = isUnverified ? undefined : claims.email;
  if (claim === undefined) return email || claims.sub;
  return claim === 'email' ? email : claimAt(claims, claim);
}

function nameOf(claims: Claims, config: OidcConfig): string {
  const name = nameIn(claims, config);
  if (typeof name !== 'string') {
    const claim = config.name_claim ?? 'email';
    throw new HttpError(403, `The token gives you no name: its claim "${claim}" is missing, unverified or no text.`);
  }
  const isReserved = name.toLowerCase() === UNKNOWN_PERSON || /^bowline:/i.test(name) || isSystemName(name);
  if (isReserved || !isPlain(name) || name.length > MAX_NAME_LENGTH)
    throw new HttpError(
      403,
      'The name in the token is reserved, too long or not printable, so nobody can have it here.',
    );
  return name;
}

/** The highest role that any of these groups has. */
export function roleOf(groups: readonly string[], { roles }: OidcConfig): Role | undefined {
  return ROLES.findLast((role) => roles[role].some((group) => groups.includes(group)));
}

/** Who a token's claims describe. It throws a 403 if they have no role, or no name that can be used. */
export function callerFromClaims(claims: Claims, config: OidcConfig): Caller {
  const name = nameOf(claims, config);
  const claimed = claimAt(claims, config.groups_claim);
  const groups = [claimed].flat().filter((group): group is string => typeof group === 'string' && isPlain(group));
  const role = roleOf(groups, config);
  if (!role) {
    const cause =
      claimed === undefined
        ? `the token has no claim "${config.groups_claim}" (see team.oidc.groups_claim and scopes)`
        : 'none of their groups is in team.oidc.roles';
    throw new HttpError(403, `${name} has no role here: ${cause}.`);
  }
  return { name, role, groups, oidc: { issuer: config.issuer, subject: String(claims.sub) } };
}

/**
 * Whether a token may be one that an MCP host holds: it is for the MCP resource, or another client than Bowline's own
 * obtained it. The config can vouch for other clients, by naming their tokens' audience.
 */
export function isHostToken(claims: Claims, config: OidcConfig, resources: readonly string[]): boolean {
  const audiences = [claims.aud].flat();
  if (resources.some((resource) => audiences.includes(resource))) return true;
  if (config.audience !== undefined && audiences.includes(config.audience)) return false;
  return claims.azp !== undefined && claims.azp !== config.client_id;
}
