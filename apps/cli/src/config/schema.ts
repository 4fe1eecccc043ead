import { isRule, MODES, PROVIDERS } from '@bowline/agent';
import { consoleSchema } from '@bowline/console/config';
import { guardSection } from '@bowline/guard/config';
import { httpUrl, teamSchema, variableName, type SchemaParts } from '@bowline/kit';
import { z } from 'zod';
import { SERVERS } from './servers.ts';

const rule = z.string().refine(isRule, 'must be a tool’s name, with * allowed, or a rule such as bash(git status)');
export const rules = z.array(rule).default([]);

const sourceName = z.string().regex(/^[\w-]{1,40}$/, 'must be 1 to 40 letters, digits, _ or -');
const seconds = z.number().positive().max(7200).optional();

const model = z
  .strictObject({
    provider: z.enum(PROVIDERS),
    name: z.string().min(1).optional(),
    base_url: httpUrl.optional(),
    api_key_env: variableName.optional(),
    region: z.string().min(1).optional(),
    context_tokens: z.int().min(2000).optional(),
    max_output_tokens: z.int().min(1).optional(),
    max_steps: z.int().min(1).optional(),
  })
  .refine(
    ({ provider, name, base_url }) => provider !== 'openai-compatible' || (name && base_url),
    'the provider openai-compatible needs a name and a base_url',
  )
  .refine(
    ({ provider, name }) => (provider !== 'azure' && provider !== 'bedrock') || name,
    'the providers azure and bedrock need a name: that of your deployment, or the model’s ID',
  );

/**
 * Variables that may not be named as secrets. The bundled servers would not get them, and would quietly use another
 * cluster or account.
 */
const SETTINGS =
  /^(?:KUBECONFIG|AWS_(?:PROFILE|REGION|CONFIG_FILE)|CLOUDSDK_CONFIG|AZURE_CONFIG_DIR|SSH_AUTH_SOCK|PATH|HOME)$/;
const secretVariable = variableName.refine((name) => !SETTINGS.test(name), 'is no secret: name it in inherit');

const programKeys = ({ path }: SchemaParts) => ({
  name: sourceName,
  deferred: z.boolean().default(false),
  args: z.array(z.string()).default([]),
  env: z.record(variableName, z.string()).default({}),
  pass_env: z.array(secretVariable).default([]),
  inherit: z.array(z.string().min(1)).default([]),
  cwd: path.prefault('.'),
  startup_timeout_seconds: seconds,
  timeout_seconds: seconds,
});

/** A bare name is looked up on the PATH, and anything else is a path like any other. */
const command = ({ path }: SchemaParts) =>
  z
    .string()
    .min(1)
    .overwrite((text) => (text.includes('/') ? path.parse(text) : text));

function namedOnce(items: { name: string }[], context: z.RefinementCtx): void {
  items.forEach(({ name }, index) => {
    if (items.findIndex((other) => other.name === name) < index)
      context.addIssue({ code: 'custom', path: [index, 'name'], message: `"${name}" is given twice` });
  });
}

const mcpServer = (parts: SchemaParts) =>
  z
    .strictObject({
      ...programKeys(parts),
      enabled: z.boolean().default(false),
      command: command(parts).optional(),
      url: httpUrl.optional(),
      headers_env: z.record(z.string(), variableName).optional(),
    })
    .superRefine(({ command: program, url, headers_env, args, env, pass_env, inherit }, context) => {
      const fault = (message: string): void => context.addIssue({ code: 'custom', message });
      const addresses = [program, url].filter((address) => address !== undefined);
      if (addresses.length !== 1) fault('needs exactly one of command and url');
      else if (program && headers_env) fault('headers_env goes with url, not with command');
      else if (url && [...args, ...Object.keys(env), ...pass_env, ...inherit].length > 0)
        fault('args, env, pass_env and inherit go with command, not with url');
    });

const extension = (parts: SchemaParts) =>
  z.strictObject({ ...programKeys(parts), enabled: z.boolean().default(true), command: command(parts) });

/** The schema of the whole file. Like each section's schema, it accepts its own output. */
export function configSchema(parts: SchemaParts) {
  const servers: object = Object.fromEntries(
    SERVERS.map((section) => [section.key, section.schema(parts).prefault({})]),
  );
  return z.strictObject({
    ...servers,
    $schema: z.string().optional(),
    model: model.optional(),
    permissions: z
      .strictObject({ mode: z.enum(MODES).default('default'), deny: rules, ask: rules, allow: rules })
      .prefault({}),
    guard: guardSection.schema(parts).prefault({}),
    team: teamSchema(parts).optional(),
    console: consoleSchema.prefault({}),
    mcp: z.strictObject({ servers: z.array(mcpServer(parts)).superRefine(namedOnce).default([]) }).prefault({}),
    extensions: z.array(extension(parts)).superRefine(namedOnce).default([]),
    skills: z
      .strictObject({
        paths: z.array(parts.path).default([]),
        bundled: z.boolean().default(false),
        deferred: z.boolean().default(false),
      })
      .prefault({}),
  });
}

/** The checked config. The servers' sections are there too, untyped, under their keys. */
export type Settings = z.output<ReturnType<typeof configSchema>> & Record<string, unknown>;
export type ProgramSettings = Omit<Settings['extensions'][number], 'command'>;
