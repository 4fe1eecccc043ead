import { randomUUID } from 'node:crypto';
import { judge } from '@bowline/guard';
import { guardSection } from '@bowline/guard/config';
import { checkConfig, matchesAnyGlob, schemaParts } from '@bowline/kit';
import { defineServer, type Runtime } from '@bowline/kit/serve';
import { z } from 'zod';
import manifest from '../package.json' with { type: 'json' };
import { workspaceSection } from './config.ts';
import { doctor } from './doctor.ts';
import { openShell } from './sandbox/open.ts';
import { bash } from './tools/bash.ts';
import { edit } from './tools/edit.ts';
import { glob } from './tools/glob.ts';
import { grep } from './tools/grep.ts';
import { read } from './tools/read.ts';
import { rewind } from './tools/rewind.ts';
import { write } from './tools/write.ts';
import { type Session, Workspace } from './workspace.ts';

function guardConfig({ configFile, env }: Runtime) {
  const guard = guardSection.schema(schemaParts('/', env)).prefault({});
  return configFile ? checkConfig(configFile, z.object({ guard })).guard : guard.parse({});
}

export const workspaceServer = defineServer({
  name: 'bowline-workspace',
  version: manifest.version,
  summary: manifest.description,
  section: workspaceSection,
  flags: {
    root: { value: 'DIR', help: 'The folder that the tools work in. Default: the working directory.' },
    network: { help: 'Let commands use the network.' },
  },
  async open(config, runtime) {
    const { env } = runtime;
    const guard = guardConfig(runtime);
    const workspace = new Workspace(config, runtime);
    const shell = await openShell(workspace.root, env);
    // Bowline's app applies the guard itself. Under any other host, this server refuses what the guard denies, even if
    // the host does the asking.
    const hostGuards = runtime.isStartedByApp ?? false;
    const kubectlRules = matchesAnyGlob(guard.guarded_tools, 'bash');
    return {
      tools: [
        read,
        write,
        edit,
        glob,
        grep,
        ...(shell ? [bash(shell, { network: config.network, hostGuards })] : []),
        ...(workspace.checkpoints ? [rewind(workspace.checkpoints)] : []),
      ],
      instructions: [
        'File paths start from the workspace root, on this machine.',
        ...(shell?.sandbox ? ['bash runs in a sandbox, and has no credentials for clusters or other machines.'] : []),
      ].join('\n'),
      connect(): Session {
        const options = { config: guard, env, cwd: workspace.root, salt: randomUUID(), kubectlRules };
        return { workspace, judge: (command) => judge(command, options) };
      },
      doctor: () => doctor(workspace, shell, config, env),
      close: () => workspace.close(),
    };
  },
});
