import { ConfigError, isNotInstalled, oneLine, runProgram, type Environment } from '@bowline/kit';
import { z } from 'zod';

const EXPORT = ['configure', 'export-credentials', '--format', 'process'];
const RENEW_BEFORE_MS = 5 * 60_000;
const NO_CREDENTIALS =
  'The provider bedrock needs credentials: set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or install the AWS CLI and log in with it.';

const exported = z.object({
  AccessKeyId: z.string(),
  SecretAccessKey: z.string(),
  SessionToken: z.string().optional(),
  Expiration: z.string().optional(),
});

interface Keys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string | undefined;
}

/** The keys that sign requests to Bedrock. The AWS CLI resolves profiles, single sign-on and roles. */
export class AwsCredentials {
  readonly #env: Environment;
  readonly #onSecret: (secret: string | undefined) => void;
  #held: { keys: Keys; expires: number } | undefined;

  constructor(env: Environment, onSecret: (secret: string | undefined) => void) {
    this.#env = env;
    this.#onSecret = onSecret;
  }

  /** Keys that are valid now. It throws a `ConfigError` if there are none. */
  async get(signal?: AbortSignal): Promise<Keys> {
    if (this.#held && Date.now() < this.#held.expires - RENEW_BEFORE_MS) return this.#held.keys;
    this.#held = this.#fromVariables() ?? (await this.#fromCli(signal));
    this.#onSecret(this.#held.keys.secretAccessKey);
    this.#onSecret(this.#held.keys.sessionToken);
    return this.#held.keys;
  }

  #fromVariables() {
    const accessKeyId = this.#env.AWS_ACCESS_KEY_ID?.trim();
    const secretAccessKey = this.#env.AWS_SECRET_ACCESS_KEY?.trim();
    if (!accessKeyId || !secretAccessKey) return undefined;
    const sessionToken = this.#env.AWS_SESSION_TOKEN?.trim() || undefined;
    return { keys: { accessKeyId, secretAccessKey, sessionToken }, expires: Infinity };
  }

  async #fromCli(signal: AbortSignal | undefined) {
    const running = runProgram('aws', EXPORT, { env: this.#env, signal, timeoutMs: 60_000 });
    const { status, stdout, stderr } = await running.catch((error: unknown) => {
      throw isNotInstalled(error) ? new ConfigError(NO_CREDENTIALS) : error;
    });
    if (status !== 0) throw new ConfigError(`aws ${EXPORT.join(' ')} failed: ${oneLine(stderr)}`);
    const { AccessKeyId, SecretAccessKey, SessionToken, Expiration } = parseExported(stdout);
    return {
      keys: { accessKeyId: AccessKeyId, secretAccessKey: SecretAccessKey, sessionToken: SessionToken },
      expires: Expiration ? Date.parse(Expiration) : Infinity,
    };
  }
}

/** The parser's own error would quote the text, which holds the keys. */
function parseExported(text: string): z.output<typeof exported> {
  try {
    return exported.parse(JSON.parse(text));
  } catch {
    throw new ConfigError(`aws ${EXPORT.join(' ')} printed no credentials.`);
  }
}
