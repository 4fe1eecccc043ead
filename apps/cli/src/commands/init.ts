import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { codeOf, configDirectory, expandHome, UsageError, textFlag } from '@bowline/kit';
import { hostLines } from '../serve/hosts.ts';
import type { Command } from './command.ts';

const FIRST_CONFIG = `// Bowline's config. "bowline doctor" checks it. A secret is only ever named (*_env), never written here.
{
  // With no model here, the first of ANTHROPIC_API_KEY, OPENAI_API_KEY and GEMINI_API_KEY that is set chooses one.
  // "model": { "provider": "openai-compatible", "name": "qwen3", "base_url": "http://127.0.0.1:11434/v1" },

  // The mode is plan, default, accept-edits or auto. In none of them does a cluster write run unasked.
  "permissions": { "mode": "default", "deny": [], "ask": [], "allow": [] },

  // Reads through your kubeconfig. allow_writes is true, or a list of contexts such as ["staging"].
  "k8s": { "enabled": false, "allow_writes": false },

  // Alerts, metrics and stored logs. Each of prometheus, alertmanager and logs is { "url": "https://…" }.
  "monitoring": { "enabled": false, "allow_writes": false },

  // A host is { "name": "web1", "addr": "web1.example.com", "user": "ops" }.
  "ssh": { "enabled": false, "hosts": [] },

  // A corpus is { "name": "runbooks", "enabled": true, "description": "Our runbooks.", "path": "~/runbooks" }.
  "rag": { "corpora": [] },

  "search": { "enabled": false },

  // The files of the folder that you start in, and a sandboxed shell.
  "workspace": { "enabled": true },

  // Bowline's own skill for working an incident, and folders of yours.
  "skills": { "bundled": true, "paths": [] }
}
`;

export const command: Command = {
  async run({ app, flags, print }) {
    const { env } = process;
    const given = app.flags.config ?? (env.BOWLINE_CONFIG || undefined);
    const named = given && resolve(expandHome(given, env));
    const host = textFlag(flags, 'host');
    const url = textFlag(flags, 'url');
    if (host !== undefined) return print(hostLines(host, named, url));
    if (url !== undefined)
      throw new UsageError('--url goes with --host, which names the host to connect to that Bowline.');

    const path = named ?? join(configDirectory(env), 'config.json');
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, FIRST_CONFIG, { flag: 'wx', mode: 0o600 }).catch((error: unknown) => {
      throw codeOf(error) === 'EEXIST' ? new UsageError(`${path} already exists, and is left as it is.`) : error;
    });
    print(`Wrote ${path}. Switch on what you need there, then run "bowline doctor".`);
  },
};
