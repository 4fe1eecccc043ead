// The step that chooses the aliases of ~/.ssh/config. It reaches no host.
import { plural } from '@bowline/kit';
import { readAliases, someFaultsOf } from '@bowline/ssh/setup';
import type { SshChoice } from './config-text.ts';
import { AGAIN, type Step } from './step.ts';

export async function askSsh({ dialogue, env }: Step): Promise<SshChoice | undefined> {
  const aliases = await readAliases(['*'], env);
  for (const fault of someFaultsOf(aliases)) dialogue.say(fault);
  if (aliases.names.length === 0) {
    dialogue.say(`No alias was found in ~/.ssh/config. Give each machine a Host line there, ${AGAIN}.`);
    return undefined;
  }
  const count = plural(aliases.names.length, 'alias', 'aliases');
  dialogue.say(`Found ${count} in ~/.ssh/config. Each command, each edit and each login elsewhere needs your yes.`);
  const { names, globs } = await dialogue.select(aliases.names, {
    aboutOne: (name) => `Add the host ${name}?`,
    aboutMany: 'Which hosts shall be added?',
  });
  if (names.length === 0) return undefined;
  const hosts = names.length === 1 ? names.join() : `these ${plural(names.length, 'host')}`;
  const readsUnasked = await dialogue.confirm(
    `Diagnose ${hosts} and read files there without asking each time?`,
    false,
  );
  // The yes was for these hosts. A glob would also cover those that are added or connected later.
  return { enabled: true, from_ssh_config: globs, allow_reads: readsUnasked && names };
}
