import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';

export interface ConsoleOptions {
  config: object;
  env?: Record<string, string>;
  /** For a console whose address others must know before it starts. */
  port?: number;
  /** An installed `bowline`, in place of the checkout's. */
  program?: string;
}

/** The built `bowline console`, with a home of its own. `output` gives what it has printed. */
export const startConsole = ({ config, env, port, program }: ConsoleOptions) =>
  withTeardown(async (defer) => {
    const home = tempFolder('console');
    defer(home.remove);
    const configFile = join(home.path, 'config.json');
    await writeFile(configFile, JSON.stringify(config));

    const address = `127.0.0.1:${port ?? (await freePort())}`;
    const url = `http://${address}`;
    const log = join(home.path, 'log');
    const args = [...(program ? [] : [programPath('cli')]), 'console', '--http', address];
    const server = supervise(program ?? process.execPath, args, {
      cwd: home.path,
      log,
      env: { PATH: process.env.PATH, HOME: home.path, BOWLINE_CONFIG: configFile, ...env },
    });
    defer(server.stop);
    await server.ready(async () => (await fetch(`${url}/healthz`)).ok);
    return { url, home: home.path, output: () => readFile(log, 'utf8') };
  });
