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

interface Ending {
  status: number;
  stdout?: string;
  stderr?: string;
}

async function doctor(server: OpenServer): Promise<Ending> {
  const host = server.connect({ readsOnly: false, toolsChanged: () => {} });
  const checks = await host.doctor(new AbortController().signal);
  await host.close();
  const failed = checks.some(({ status }) => status === 'fail');
  const status = server.fault ? EXIT_STATUS.config : failed ? EXIT_STATUS.failed : 0;
  return { status, stdout: checks.map(formatCheck).join('\n') };
}

function failure(definition: ServerDefinition, error: unknown, redactor = new Redactor()): Ending {
  return {
    status: EXIT_STATUS[failureKind(error)],
    stderr: redactor.redact(`${definition.name}: ${messageOf(error)}`),
  };
}

async function run(definition: ServerDefinition, argv: string[], env: Environment): Promise<Ending> {
  const { command, args, configPath, overrides, transport } = parseCommandLine(definition, argv, env);
  if (command === 'help') return { status: 0, stdout: helpText(definition) };
  if (command === 'version') return { status: 0, stdout: definition.version };

  const inline = configPath === undefined ? env[INLINE_CONFIG_VARIABLE] : undefined;
  const loadConfig: Launch['loadConfig'] = () =>
    inline ? parseConfig(inline, INLINE_CONFIG_VARIABLE, process.cwd()) : loadConfigFile(configPath, env);
  const launch = { loadConfig, overrides, env, confirm: transport.confirm };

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

  const own = new Map(Object.entries(definition.commands ?? {})).get(command);
  if (!own) throw new UsageError(`There is no command "${command}". See ${definition.name} --help.`);
  const { config, runtime } = await configure(definition, launch);
  return own.run(args, config, runtime).then(
    (text) => ({ status: 0, stdout: runtime.redactor.redact(text) }),
    (error: unknown) => failure(definition, error, runtime.redactor),
  );
}

const flush = (stream: NodeJS.WriteStream, text: string | undefined): Promise<unknown> =>
  new Promise((resolve) => stream.write(text === undefined ? '' : `${visible(text)}\n`, resolve));

/** A server's whole `main`: its command line, config, transports and `doctor`. */
export async function serve(definition: ServerDefinition): Promise<never> {
  const ending = await run(definition, process.argv.slice(2), process.env).catch((error: unknown) =>
    failure(definition, error),
  );
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  await Promise.all([flush(process.stdout, ending.stdout), flush(process.stderr, ending.stderr)]);
  // An idle socket or a stuck helper must not keep a server alive after its host.
  process.exit(ending.status);
}
