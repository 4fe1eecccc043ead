import { join } from 'node:path';
import { extension, mcpServer, skills, type ToolSource } from '@bowline/agent';
import {
  configDirectory,
  INLINE_CONFIG_VARIABLE,
  messageOf,
  requireVariable,
  stateDirectory,
  type ConfigSection,
  type Environment,
  type SourceSettings,
} from '@bowline/kit';
import { NETWORK_VARIABLES } from '@bowline/kit/http';
import { environmentFor, secretVariables } from './environment.ts';
import type { Config } from './load.ts';
import type { ProgramSettings, Settings } from './schema.ts';
import { APP_FOLDER, programOf, SERVERS } from './servers.ts';

/** Whether a bundled server is on, and how it is reached. */
export function sourceSettings(section: ConfigSection, settings: Settings): SourceSettings {
  const own = settings[section.key];
  return section.source?.(own) ?? (own as SourceSettings);
}

function headersFrom(named: Record<string, string> = {}, key: string, env: Environment): Record<string, string> {
  const values = Object.entries(named).map(
    ([header, name]) => [header, requireVariable(env, name, key).trim()] as const,
  );
  return Object.fromEntries(values);
}

/**
 * Makes a source or, if that throws, one that fails to start. So an unset variable costs only the source that needs
 * it.
 */
function orBroken(name: string, make: () => ToolSource): ToolSource {
  try {
    return make();
  } catch (error) {
    return { name, start: () => Promise.reject(new Error(messageOf(error))) };
  }
}

/** What the workspace must hide: every section's credential files, the config and the state folder. */
function hiddenPaths({ own, settings, file }: Config, env: Environment): string[] {
  const credentials = [own, settings].flatMap((layer) =>
    SERVERS.flatMap((section) => section.credentialPaths(layer[section.key], env)),
  );
  return [...credentials, file.path, configDirectory(env), stateDirectory(env)];
}

function bundledServer(section: ConfigSection, config: Config, env: Environment): ToolSource {
  const { key: name, inheritedVariables: inherited = [] } = section;
  const { url, headers_env, deferred } = sourceSettings(section, config.settings);
  const common = { name, deferred, bundled: true, sandbox: name === 'workspace', hasPlaces: name === 'k8s' };
  if (url) return mcpServer({ ...common, url, headers: headersFrom(headers_env, `${name}.headers_env`, env) });

  const own = { ...(config.settings[name] as { hidden_paths?: string[] }) };
  if (name === 'workspace') own.hidden_paths = [...new Set([...(own.hidden_paths ?? []), ...hiddenPaths(config, env)])];
  const allowed = environmentFor({ secrets: section.secretVariables(own), inherited }, secretVariables(config), env);
  return mcpServer({
    ...common,
    command: process.execPath,
    args: [programOf(name), '--confirm', 'host'],
    env: { ...allowed, [INLINE_CONFIG_VARIABLE]: JSON.stringify({ [name]: own }) },
  });
}

function outsideOptions(program: ProgramSettings, config: Config, env: Environment) {
  const { name, deferred, args, cwd, pass_env: secrets, inherit } = program;
  const inherited = [...NETWORK_VARIABLES, ...inherit];
  for (const variable of secrets) requireVariable(env, variable, 'pass_env');
  return {
    name,
    deferred,
    args,
    cwd,
    env: { ...environmentFor({ secrets, inherited }, secretVariables(config), env), ...program.env },
    startupTimeoutSeconds: program.startup_timeout_seconds,
    timeoutSeconds: program.timeout_seconds,
  };
}

/** Every source that the config switches on, none of them started. */
export function sourcesOf(config: Config, env: Environment): ToolSource[] {
  const { settings } = config;
  const bundled = SERVERS.filter((section) => sourceSettings(section, settings).enabled).map((section) =>
    orBroken(section.key, () => bundledServer(section, config, env)),
  );
  const servers = settings.mcp.servers
    .filter(({ enabled }) => enabled)
    .map(({ command = '', url, headers_env, ...server }) =>
      orBroken(`MCP server ${server.name}`, () => {
        const address = url ? { url, headers: headersFrom(headers_env, 'headers_env', env) } : { command };
        return mcpServer({ ...outsideOptions(server, config, env), ...address });
      }),
    );
  const extensions = settings.extensions
    .filter(({ enabled }) => enabled)
    .map(({ command, ...program }) =>
      orBroken(`extension ${program.name}`, () => extension({ ...outsideOptions(program, config, env), command })),
    );
  const sources = [...bundled, ...servers, ...extensions];

  const paths = [...settings.skills.paths];
  if (settings.skills.bundled) paths.push(join(APP_FOLDER, 'skills'));
  if (paths.length > 0) sources.push(skills({ paths, deferred: settings.skills.deferred }));
  return sources;
}
