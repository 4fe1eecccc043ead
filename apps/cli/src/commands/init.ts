import { configPath, forShell, textFlag, UsageError } from '@bowline/kit';
import { hostLines } from '../serve/hosts.ts';
import { createConfig } from '../setup/config-file.ts';
import { firstConfig } from '../setup/config-text.ts';
import { Dialogue } from '../setup/dialogue.ts';
import { USUAL_PLACES } from '../setup/local-servers.ts';
import type { Person } from '../terminal/person.ts';
import type { Command, Invocation } from './command.ts';

async function askAndWrite(person: Person, path: string, { app, signal, print }: Invocation): Promise<void> {
  // The keyboard's own way is a SIGINT, which could arrive after the file was written.
  const interrupt = new AbortController();
  person.keyboard.onInterrupt = () => interrupt.abort();
  const stop = AbortSignal.any([signal, interrupt.signal]);
  const step = { dialogue: new Dialogue(person, stop), env: process.env, places: USUAL_PLACES };
  const program = forShell(app.flags.config === undefined ? ['bowline'] : ['bowline', '--config', path]);
  const { setUp } = await import('../setup/set-up.ts');
  try {
    print(`\n${await setUp(step, path, program)}`);
  } catch (error) {
    throw stop.aborted ? new Error('Stopped. Nothing was written.') : error;
  }
}

export const command: Command = {
  async run(invocation) {
    const { app, flags, print } = invocation;
    const { path, isNamed } = configPath(app.flags.config, process.env);
    const host = textFlag(flags, 'host');
    const url = textFlag(flags, 'url');
    if (host !== undefined) return print(hostLines(host, isNamed ? path : undefined, url));
    if (url !== undefined)
      throw new UsageError('--url goes with --host, which names the host to connect to that Bowline.');
    if (app.person) return askAndWrite(app.person, path, invocation);

    await createConfig(path, firstConfig({}));
    print(
      `Wrote ${path}. Switch on what you need there, or run "bowline init" in a terminal. Then run "bowline doctor".`,
    );
  },
};
