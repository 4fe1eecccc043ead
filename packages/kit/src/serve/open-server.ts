import { z } from 'zod';
import { checkConfig, type ConfigFile } from '../config/file.ts';
import { schemaParts } from '../config/section.ts';
import type { Environment } from '../environment.ts';
import { ConfigError, messageOf, RefusedError, UsageError, type FailureKind } from '../errors.ts';
import { isJsonObject } from '../json.ts';
import { Redactor } from '../redaction/redactor.ts';
import type { Tool } from '../tools/define-tool.ts';
import { BackendHost } from './backend-host.ts';
import type { Backend, Runtime, ServerDefinition } from './definition.ts';
import type { JsonRoute, Service } from './tool-host.ts';
import type { Confirm } from './transport.ts';

export interface Launch {
  loadConfig(): ConfigFile | Promise<ConfigFile>;
  /** Keys of the section that flags have set. */
  overrides: Record<string, unknown>;
  env: Environment;
  confirm: Confirm;
  isStartedByApp?: boolean;
}

export interface OpenServer extends Service {
  close(): Promise<void>;
}

/** Loads the server's own section, applies the flags to it, and checks it. Starting a server counts as enabling it. */
export async function configure<Schema extends z.ZodType>(
  { section }: ServerDefinition<Schema>,
  launch: Launch,
): Promise<{ config: z.output<Schema>; runtime: Runtime }> {
  const { env, confirm, isStartedByApp = false } = launch;
  const file = await launch.loadConfig();
  const written = file.data[section.key] ?? {};
  const schema = z.object({ [section.key]: section.schema(schemaParts(file.directory, env)) });
  const data = { [section.key]: isJsonObject(written) ? { ...written, ...launch.overrides } : written };
  const config = checkConfig(file, schema, data)[section.key] as z.output<Schema>;
  const secrets = [...section.secretVariables(config), 'BOWLINE_HTTP_TOKEN'].map((name) => env[name]);
  return { config, runtime: { env, confirm, isStartedByApp, redactor: new Redactor(secrets), configFile: file } };
}

const ERRORS: Record<FailureKind, new (message: string) => Error> = {
  failed: Error,
  usage: UsageError,
  config: ConfigError,
  refused: RefusedError,
};

function toolRoute(connect: () => BackendHost<unknown>, tool: string): JsonRoute {
  return async (body, signal) => {
    const host = connect();
    const { text, failure } = await host
      .call(tool, body, { signal, meta: {}, progress: () => {} })
      .finally(() => host.close());
    if (failure) throw new ERRORS[failure](text);
    return JSON.parse(text) as unknown;
  };
}

function serviceOf({ name, version }: ServerDefinition, backend: Backend<unknown>, runtime: Runtime): OpenServer {
  const connect = (readsOnly: boolean): BackendHost<unknown> => new BackendHost(backend, runtime, readsOnly);
  const routes = Object.entries(backend.routes ?? {}).map(
    ([path, tool]) => [path, toolRoute(() => connect(true), tool)] as const,
  );
  return {
    name,
    version,
    connect: ({ readsOnly }) => connect(readsOnly),
    routes: Object.fromEntries(routes),
    close: async () => backend.close?.(),
  };
}

/**
 * The tools that an empty config would give. A server with a broken config offers these, and explains the fault in
 * each call. If it exited instead, its host would only show it as "failed".
 */
async function defaultTools(definition: ServerDefinition, runtime: Runtime): Promise<readonly Tool<unknown>[]> {
  const { section } = definition;
  try {
    const backend = await definition.open(section.schema(schemaParts('/', runtime.env)).parse({}), runtime);
    await backend.close?.();
    if (backend.tools.length > 0) return backend.tools;
  } catch {
    // The fault that we already have is the one to report.
  }
  return [
    {
      name: `${section.key}_status`,
      effect: 'read',
      description: 'Says why this server has no other tools.',
      input: {},
      run: () => '',
    },
  ];
}

/** Opens a server. It never fails: with a broken config, it gives one that explains the fault in each call. */
export async function openServer(definition: ServerDefinition, launch: Launch): Promise<OpenServer> {
  try {
    const { config, runtime } = await configure(definition, launch);
    return serviceOf(definition, await definition.open(config, runtime), runtime);
  } catch (error) {
    const runtime = { env: launch.env, confirm: 'host', redactor: new Redactor() } as const;
    const fault = runtime.redactor.redact(messageOf(error));
    const explain = (): never => {
      throw new ConfigError(`${definition.name} cannot work until its config is fixed and it is restarted.\n${fault}`);
    };
    const usualTools = await defaultTools(definition, runtime);
    const tools = usualTools.map((tool) => ({ ...tool, run: explain, preview: explain }));
    const backend: Backend<unknown> = { tools, connect: () => ({}), doctor: () => [{ status: 'fail', text: fault }] };
    return { ...serviceOf(definition, backend, runtime), fault };
  }
}
