import type { User } from './user.ts';

/** The JSON that `bowline init --host` prints for a host. */
export async function settingsForHost(user: User, host: string, ...flags: string[]): Promise<object> {
  const { out } = await user.run(['init', '--host', host, ...flags]);
  return JSON.parse(/^\{$.*?^\}$/ms.exec(out)?.[0] ?? out) as object;
}
