import { ConfigError, RefusedError, type Impersonation } from '@bowline/kit';
import type { UserEntry } from '../kubeconfig/file.ts';

/** Each value of a list goes out on a line of its own. The API server takes "a, b" for one name. */
export type HeaderLines = Record<string, string | string[]>;

export function impersonationHeaders(user: UserEntry): HeaderLines {
  const headers: HeaderLines = {};
  const add = (name: string, values: string | string[] = []): void => {
    // Node writes a header's characters as single bytes, and the API server reads UTF-8.
    const encoded = [values].flat().map((value) => Buffer.from(value).toString('latin1'));
    if (encoded.length > 0) headers[`impersonate-${name}`] = encoded;
  };
  add('user', user.as);
  add('uid', user['as-uid']);
  add('group', user['as-groups']);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    add(`extra-${encodeURIComponent(key)}`, values);
  }
  return headers;
}

/** The kubeconfig's settings for a caller's identity. */
export function settingsFor({ user, groups }: Impersonation): UserEntry {
  // HTTP drops the spaces around a header's value, so "ada " would be taken for "ada". With no user, nobody is impersonated.
  const unsendable = [user, ...groups].find((name) => name === '' || name !== name.trim() || /\p{Cc}/u.test(name));
  if (unsendable === undefined) return { as: user, 'as-groups': groups };
  throw new RefusedError(`Refused: ${JSON.stringify(unsendable)} cannot be sent as the name of a user or a group.`);
}

/** Says which right is missing, if this message of a 403 is about the server's own credential and not about the caller. */
export function missingRightIn(message: string): ConfigError | undefined {
  const refused = /cannot impersonate resource "(users|groups|serviceaccounts)"/.exec(message);
  if (!refused) return undefined;
  const rule = `{ apiGroups: [""], resources: [${refused[1]}], verbs: [impersonate] }`;
  return new ConfigError(
    `Under team.impersonate, Bowline's own credential needs a ClusterRole with the rule ${rule}, and this name among any resourceNames. ${message}`,
  );
}
