import { targetsOf } from '@bowline/console';
import { headerVariable } from '@bowline/kit/http';
import type { Access } from '@bowline/kit/team';
import type { Settings } from '../config/schema.ts';

function alertsTokenOf({ console: { alerts_token_env: variable } }: Settings, access: Access): string | undefined {
  if (variable === undefined) return undefined;
  const token = headerVariable(process.env, variable, 'console.alerts_token_env');
  access.tokens.requireUnused(token, `${variable} (console.alerts_token_env)`);
  return token;
}

/** What the variables that the `console` section names hold. It throws if one is unset or unfit. */
export function readConsoleVariables(settings: Settings, access: Access) {
  return { alertsToken: alertsTokenOf(settings, access), notify: targetsOf(settings.console.notify, process.env) };
}
