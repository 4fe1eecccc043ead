// opencode, an MCP host that has no elicitation. It reaches nothing but the model and the server that it is given.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { OWN_NETWORK, requireOwnNetwork, SYSTEM_PATH } from '../process/own-network.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromNpm } from '../programs/npm.ts';

const SWITCHED_OFF = ['MODELS_FETCH', 'AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
/** With a process namespace too, the relays inside end with opencode. */
const ISOLATE = [...OWN_NETWORK, '--pid', '--fork', '--kill-child', '--mount-proc'];

export async function opencodePath(): Promise<string> {
  await requireOwnNetwork('opencode');
  const name = `opencode-linux-${process.arch}`;
  return join(await fromNpm('opencode', [`${name}@1.19.5`]), name, 'bin/opencode');
}

export interface OpencodeTask {
  prompt: string;
  /** An OpenAI-compatible API, on loopback. */
  modelUrl: string;
  /** For its config, as `bowline init --host opencode` prints them. */
  settings: object;
  /** A server on loopback that the settings name. */
  mcpUrl?: string;
  env?: Record<string, string>;
}

function configFor({ modelUrl, settings }: OpencodeTask): object {
  const scripted = { npm: '@ai-sdk/openai-compatible', options: { baseURL: modelUrl }, models: { scripted: {} } };
  return { model: 'lab/scripted', provider: { lab: scripted }, ...settings };
}

/** Runs one task to its end, and gives what opencode printed. */
export async function runOpencode(task: OpencodeTask): Promise<string> {
  const { printed, stop } = await withTeardown(async (defer) => {
    const { path: folder, remove } = tempFolder('opencode');
    defer(remove);
    const ports = [task.modelUrl, task.mcpUrl].flatMap((url) => (url ? new URL(url).port : []));
    const relayArgs = [scriptPath('relay.js'), ...ports.flatMap((port) => [`${port}.sock`, port])];
    const relay = supervise(process.execPath, relayArgs, { cwd: folder, log: join(folder, 'relay.log') });
    defer(relay.stop);
    await relay.ready(async () => ports.every((port) => existsSync(join(folder, `${port}.sock`))));

    const config = join(folder, 'config.json');
    await writeFile(config, JSON.stringify(configFor(task)));
    const env = {
      PATH: SYSTEM_PATH,
      HOME: folder,
      TMPDIR: folder,
      NODE: process.execPath,
      PORTS: ports.join(' '),
      ...task.env,
      OPENCODE_CONFIG: config,
      npm_config_offline: 'true',
      ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, 'true'])),
    };
    const command = [scriptPath('with-ports.sh'), await opencodePath(), 'run', task.prompt];
    return { printed: await run('unshare', [...ISOLATE, ...command], { cwd: folder, env }) };
  });
  await stop();
  return printed;
}
