// Runs Bowline as a user would, with its commands shown.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { demoPath, programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import type { Defer } from '../process/teardown.ts';

export const DUMP = demoPath('fixtures/shop.txt');
export const say = (text: string): void => console.log(`\n${text}`);

/** An argument as a user would type it. */
const asTyped = (word: string): string => (word.startsWith('{') ? `'${word}'` : word.replace(DUMP, 'shop.txt'));

/** Runs a command, and throws unless it ends with one of `statuses`. */
type Bowline = (args: string[], statuses?: number[]) => Promise<void>;

/** The program, with a config and a record of the demo's own. Of the user's config it takes only the model. */
export async function bowlineWith(sections: object, defer: Defer, variables: object = {}): Promise<Bowline> {
  const { path: folder, remove } = tempFolder('demo');
  defer(remove);
  const runbooks = { name: 'runbooks', enabled: true, description: 'The shop’s runbooks.', path: demoPath('runbooks') };
  const config = join(folder, 'config.json');
  await writeFile(config, JSON.stringify({ ...sections, rag: { corpora: [runbooks] }, workspace: { enabled: false } }));
  const env = {
    ...process.env,
    ...variables,
    BOWLINE_CONFIG: config,
    XDG_STATE_HOME: folder,
    BOWLINE_K8S_TOKEN: undefined,
  };

  return async (args, statuses = [0]) => {
    say(['$ bowline', ...args.map(asTyped)].join(' '));
    // Ctrl-C reaches the program from the terminal, and is the program's to handle.
    const ignore = (): void => {};
    process.on('SIGINT', ignore);
    const child = spawn(process.execPath, [programPath('cli'), ...args], { cwd: folder, env, stdio: 'inherit' });
    defer(async () => void child.kill('SIGTERM'));
    const [status] = (await once(child, 'exit').finally(() => process.off('SIGINT', ignore))) as [number | null];
    if (status === null || !statuses.includes(status))
      throw new Error(`The demo stopped: bowline ended with status ${status}.`);
  };
}
