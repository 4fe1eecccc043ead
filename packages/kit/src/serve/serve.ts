import { INLINE_CONFIG_VARIABLE, loadConfigFile, parseConfig } from '../config/file.ts';
import type { Environment } from '../environment.ts';
import { EXIT_STATUS, failureKind, messageOf, UsageError } from '../errors.ts';
import { Redactor } from '../redaction/redactor.ts';
import { visible } from '../text/visible.ts';
import { formatCheck } from '../tools/protocol.ts';
import { helpText, parseCommandLine } from './command-line.ts';
import type { ServerDefinition } from './definition.ts';
import { configure, openServer, type Launch, type OpenServer } from './open-server.ts';
import { serveService } from './transport.ts';

interface Exit {
  status: number;
  stdout?: string;
  stderr?: string;
}

async function doctor(server: OpenServer): Promise<Exit> {
  const host = server.connect({ readsOnly: false, toolsChanged: () => {} });
  const checks = await host.doctor(new AbortController().signal);
  await host.close();
  const stdout = checks.map(formatCheck).join('\n');
  if (server.fault) return { status: EXIT_STATUS.config, stdout };
  const failed = checks.some(({ status }) => status === 'fail');
  return { status: failed ? EXIT_STATUS.failed : 0, stdout };
}

function failure(definition: ServerDefinition, error: unknown, redactor = new Redactor()): Exit {
  return {
    status: EXIT_STATUS[failureKind(error)],
    stderr: redactor.redact(`${definition.name}: ${messageOf(error)}`),
  };
}

async function run(definition: ServerDefinition, argv: string[], env: Environment): Promise<Exit> {
  const { command, args, configPath, overrides, transport } = parseCommandLine(definition, argv, env);
  if (command === 'help') return { status: 0, stdout: helpText(definition) };
  if (command === 'version') return { status: 0, stdout: definition.version };

  const inline = configPath === undefined ? env[INLINE_CONFIG_VARIABLE] : undefined;
  const loadConfig: Launch['loadConfig'] = () =>
    inline ? parseConfig(inline, INLINE_CONFIG_VARIABLE, process.cwd()) : loadConfigFile(configPath, env);
  // Only the app passes the config inline. Whoever starts a program with it holds that program's credentials anyway.
  const isStartedByApp = Boolean(inline) && transport.confirm === 'host' && !transport.http;
  const launch = { loadConfig, overrides, env, confirm: transport.confirm, isStartedByApp };

  if (command === undefined || command === 'doctor') {
    const server = await openServer(definition, launch);
    try {
      if (command === 'doctor') return await doctor(server);
      await serveService(server, transport, env);
      return { status: 0 };
    } finally {
      await server.close();
    }
  }

  const ownCommand = new Map(Object.entries(definition.commands ?? {})).get(command);
  if (!ownCommand) throw new UsageError(`There is no command "${command}". See ${definition.name} --help.`);
  const { config, runtime } = await configure(definition, launch);
  return ownCommand.run(args, config, runtime).then(
    (text) => ({ status: 0, stdout: runtime.redactor.redact(text) }),
    (error: unknown) => failure(definition, error, runtime.redactor),
  );
}

const flush = (stream: NodeJS.WriteStream, text: string | undefined): Promise<unknown> =>
  new Promise((resolve) => stream.write(text === undefined ? '' : `${visible(text)}\n`, resolve));

/**
 * A server's whole `main`: its command line, config, transports and `doctor`. Do not await it: a top-level `await` makes
 * the bundler split the program into many more files, which start more slowly.
 */
export async function serve(definition: ServerDefinition): Promise<never> {
  const exit = await run(definition, process.argv.slice(2), process.env).catch((error: unknown) =>
    failure(definition, error),
  );
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  await Promise.all([flush(process.stdout, exit.stdout), flush(process.stderr, exit.stderr)]);
  // An idle socket or a stuck helper must not keep a server alive after its host.
  process.exit(exit.status);
}
