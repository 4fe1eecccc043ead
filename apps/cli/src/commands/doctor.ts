import { Records, type Check } from '@bowline/agent';
import { access, constants, mkdir } from 'node:fs/promises';
import { EXIT_STATUS, formatCheck, indent, messageOf, stateDirectory } from '@bowline/kit';
import type { Config } from '../config/load.ts';
import { SERVERS } from '../config/servers.ts';
import { sourceSettings } from '../config/sources.ts';
import type { Command } from './command.ts';

const ok = (text: string): Check => ({ status: 'ok', text });

function configChecks({ file, project }: Config): Check[] {
  const own = ok(file.exists ? file.path : `${file.path} does not exist; "bowline init" writes it`);
  return project ? [own, ok(`${project.file.path}, ${project.trusted ? 'trusted' : 'not trusted'}`)] : [own];
}

async function recordCheck(): Promise<Check> {
  const state = stateDirectory(process.env);
  try {
    await mkdir(state, { recursive: true, mode: 0o700 });
    await access(state, constants.W_OK);
    return ok(`${state}, conversations: ${(await new Records().list()).length}`);
  } catch (error) {
    return { status: 'fail', text: `Nothing can run, because nothing can be recorded: ${messageOf(error)}` };
  }
}

function switchedOff({ settings }: Config): string[] {
  const named = (kind: string, items: { name: string; enabled: boolean }[]): string[] =>
    items.filter(({ enabled }) => !enabled).map(({ name }) => `${kind} ${name}`);
  return [
    ...SERVERS.filter((section) => !sourceSettings(section, settings).enabled).map(({ key }) => key),
    ...named('MCP server', settings.mcp.servers),
    ...named('extension', settings.extensions),
  ];
}

export const command: Command = {
  async run({ app, print }) {
    const warnings: string[] = [];
    const config = await app.config();
    const agent = await app.agent({ onWarning: (message) => warnings.push(message) });
    const sources = (await agent.doctor()).filter(([name]) => name !== 'agent');
    const told = new Set(sources.flatMap(([, checks]) => checks.map(({ text }) => text)));
    const { permissions, guard } = config.settings;
    const guarding = `guard on ${guard.guarded_tools.join(', ') || 'no tool'}`;
    const parts: [string, Check[]][] = [
      [
        'config',
        [
          ...configChecks(config),
          ...warnings.filter((text) => !told.has(text)).map((text): Check => ({ status: 'warn', text })),
        ],
      ],
      [
        'policy',
        [
          ok(
            `mode ${agent.mode}; rules: ${permissions.deny.length} deny, ${permissions.ask.length} ask, ${permissions.allow.length} allow`,
          ),
          app.flags['no-guard'] ? { status: 'warn', text: `${guarding}, without its kubectl rules` } : ok(guarding),
        ],
      ],
      ['record', [await recordCheck()]],
      ...sources,
    ];
    for (const [name, checks] of parts) print(`${name}\n${indent(checks.map(formatCheck).join('\n'))}`);
    for (const name of switchedOff(config)) print(`${name}\n  off`);
    return parts.some(([, checks]) => checks.some(({ status }) => status === 'fail')) ? EXIT_STATUS.failed : 0;
  },
};
