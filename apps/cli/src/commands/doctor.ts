import { access, constants, mkdir } from 'node:fs/promises';
import { Records, type Check } from '@bowline/agent';
import { EXIT_STATUS, formatCheck, indent, messageOf, stateDirectory } from '@bowline/kit';
import type { Config } from '../config/load.ts';
import { SERVERS } from '../config/servers.ts';
import { sourceSettings } from '../config/sources.ts';
import type { Command } from './command.ts';

const ok = (text: string): Check => ({ status: 'ok', text });
const warning = (text: string): Check => ({ status: 'warn', text });

function configChecks({ file, project }: Config): Check[] {
  const checks = [ok(file.exists ? file.path : `${file.path} does not exist; "bowline init" writes it`)];
  if (project) checks.push(ok(`${project.file.path}, ${project.trusted ? 'trusted' : 'not trusted'}`));
  return checks;
}

function policyChecks({ settings }: Config, mode: string, kubectlRules: boolean): Check[] {
  const { deny, ask, allow } = settings.permissions;
  const guarding = `guard on ${settings.guard.guarded_tools.join(', ') || 'no tool'}`;
  return [
    ok(`mode ${mode}; rules: ${deny.length} deny, ${ask.length} ask, ${allow.length} allow`),
    kubectlRules ? ok(guarding) : warning(`${guarding}, without its kubectl rules`),
  ];
}

async function recordCheck(): Promise<Check> {
  const state = stateDirectory(process.env);
  try {
    await mkdir(state, { recursive: true, mode: 0o700 });
    await access(state, constants.W_OK);
    const conversations = await new Records().list();
    return ok(`${state}, conversations: ${conversations.length}`);
  } catch (error) {
    return { status: 'fail', text: `Nothing can run, because nothing can be recorded: ${messageOf(error)}` };
  }
}

async function teamPart({ settings: { team } }: Config): Promise<[string, Check[]][]> {
  if (!team) return [];
  const { checkTeam } = await import('@bowline/kit/team');
  return [['team', await checkTeam(team, process.env)]];
}

async function consolePart({ settings }: Config): Promise<[string, Check[]][]> {
  const { alerts_token_env, notify, public_url } = settings.console;
  if (alerts_token_env === undefined && notify.length === 0) return [];
  const { Access } = await import('@bowline/kit/team');
  const { readConsoleVariables } = await import('../serve/console-variables.ts');
  try {
    readConsoleVariables(settings, new Access(settings.team, process.env, public_url));
    return [['console', [ok('its variables are set; nothing was sent')]]];
  } catch (error) {
    return [['console', [{ status: 'fail', text: messageOf(error) }]]];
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
    // A source that did not start is both a warning and a failed check, and is shown once.
    const checkTexts = new Set(sources.flatMap(([, checks]) => checks.map(({ text }) => text)));
    const otherWarnings = warnings.filter((text) => !checkTexts.has(text)).map(warning);
    const parts: [string, Check[]][] = [
      ['config', [...configChecks(config), ...otherWarnings]],
      ['policy', policyChecks(config, agent.mode, !app.flags['no-guard'])],
      ['record', [await recordCheck()]],
      ...(await teamPart(config)),
      ...(await consolePart(config)),
      ...sources,
    ];
    for (const [name, checks] of parts) print(`${name}\n${indent(checks.map(formatCheck).join('\n'))}`);
    for (const name of switchedOff(config)) print(`${name}\n  off`);
    const hasFailure = parts.some(([, checks]) => checks.some(({ status }) => status === 'fail'));
    return hasFailure ? EXIT_STATUS.failed : 0;
  },
};
