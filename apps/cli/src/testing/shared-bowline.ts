import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@bowline/kit';
import { startHttp } from '@bowline/kit/testing';
import { programPath } from '@bowline/lab';
import type { OidcProvider } from '@bowline/lab/services/oidc';
import { User } from './user.ts';

/** The `team.oidc` section for the lab's provider. The variable OIDC_SECRET must hold its client's secret. */
export function oidcSection({ issuer, clientId }: OidcProvider): object {
  const roles = { approver: ['oncall'], caller: ['devs'], viewer: ['staff'] };
  return { issuer, client_id: clientId, client_secret_env: 'OIDC_SECRET', roles };
}

/** Whoever runs a shared Bowline whose tools are `ext_look`, which reads, and `ext_send`, which needs a yes. */
export function sharedBowline(config: object, env: Environment) {
  const user = new User(undefined, env);
  const log = join(user.home, 'ran');
  const args = [join(import.meta.dirname, '../fixtures/tools.mjs'), 'extension', log];
  const extensions = [{ name: 'x', command: process.execPath, args, startup_timeout_seconds: 50 }];
  const configure = (next: object): void => user.configure({ extensions, ...next });
  configure(config);
  return {
    user,
    configure,
    start: (command = 'serve', ...flags: string[]) =>
      startHttp(programPath('cli'), [command, '--http', '0', ...flags], user.env),
    /** How often `ext_send` has run. */
    runs: (): number => (existsSync(log) ? readFileSync(log, 'utf8').split('send').length - 1 : 0),
  };
}
