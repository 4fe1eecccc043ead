import { ConfigError } from '@bowline/kit';
import { textFlag, type Command } from './command.ts';
import { callAndReport } from './report.ts';

export const command: Command = {
  arity: [0, 1],
  flags: { context: { type: 'string' } },
  async run(invocation) {
    const { app, args, flags } = invocation;
    const target = { change: args[0], context: textFlag(flags, 'context') };
    const names = (await (await app.agent()).tools()).map(({ name }) => name);
    if (names.includes('k8s_apply')) return callAndReport(invocation, 'k8s_apply', { action: 'undo', ...target });
    if (names.includes('k8s_undo')) return callAndReport(invocation, 'k8s_undo', target);
    throw new ConfigError('An undo is a cluster write, so it needs k8s.enabled and k8s.allow_writes in the config.');
  },
};
