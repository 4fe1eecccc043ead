// Runs Bowline as a user would, with its commands shown.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { demoPath, programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import type { Defer } from '../process/teardown.ts';

export const DUMP = demoPath('fixtures/shop.txt');
export const say = (text: string): void => console.log(`\n${text}`);

/** An argument as a user would type it. */
const asTyped = (word: string): string => (word.startsWith('{') ? `'${word}'` : word.replace(DUMP, 'shop.txt'));

/** The user pressed Ctrl-C, and that ended Bowline. */
export class Interrupted extends Error {}

let isRunning = false;
/** While Bowline runs, Ctrl-C reaches it from the terminal, and is Bowline's to handle. */
export const isBowlineRunning = (): boolean => isRunning;

export interface Bowline {
  /** Runs a command, and throws unless it ends with one of `statuses`. */
  run(args: string[], statuses?: number[]): Promise<void>;
  /** Whether the record has a change that has not been undone. */
  hasChanges(): Promise<boolean>;
}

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

  async function runShown(args: string[], statuses = [0]): Promise<void> {
    say(['$ bowline', ...args.map(asTyped)].join(' '));
    const interrupt = new AbortController();
    const noteInterrupt = (): void => interrupt.abort();
    process.on('SIGINT', noteInterrupt);
    isRunning = true;
    const child = spawn(process.execPath, [programPath('cli'), ...args], { cwd: folder, env, stdio: 'inherit' });
    defer(async () => void child.kill('SIGTERM'));
    const [status, signal] = (await once(child, 'exit')) as [number | null, string | null];
    isRunning = false;
    process.off('SIGINT', noteInterrupt);
    if (interrupt.signal.aborted && status !== 0) throw new Interrupted();
    if (status === null || !statuses.includes(status))
      throw new Error(`The demo stopped: bowline ended with ${signal ?? `status ${status}`}.`);
  }

  async function hasChanges(): Promise<boolean> {
    const json = await run(process.execPath, [programPath('cli'), 'log', '--changes', '--json'], { cwd: folder, env });
    const changes = JSON.parse(json) as { undone?: string; undoes?: string }[];
    return changes.some(({ undone, undoes }) => undone === 'no' && undoes === undefined);
  }

  return { run: runShown, hasChanges };
}
