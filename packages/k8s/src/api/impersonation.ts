import type { UserEntry } from '../kubeconfig/file.ts';

/** Names and values in turn, since a name may come several times. */
export function impersonationHeaders(user: UserEntry): string[] {
  const each = (name: string, values: readonly (string | undefined)[] = []): string[] =>
    values.flatMap((value) =>
      value === undefined ? [] : [`impersonate-${name}`, Buffer.from(value).toString('latin1')],
    );
  return [
    ...each('user', [user.as]),
    ...each('uid', [user['as-uid']]),
    ...each('group', user['as-groups']),
    ...Object.entries(user['as-user-extra'] ?? {}).flatMap(([key, values]) =>
      each(`extra-${encodeURIComponent(key)}`, values),
    ),
  ];
}
