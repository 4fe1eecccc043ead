import ssh2, { type IdentityCallback, type ParsedKey, type SignCallback, type SigningRequestOptions } from 'ssh2';
import type { AgentKey } from './agent.ts';

/** What makes a signature: a key file's private key, or the SSH agent. */
export type SigningKey = { privateKey: ParsedKey } | AgentKey;

/**
 * To ssh2, an agent that holds one key or certificate. It would offer all of a real agent's keys in one go, and has no
 * other way to show a certificate while signing with the key in it.
 */
export class Signer extends ssh2.BaseAgent {
  /** A host asks for a signature only once it has accepted what was shown. */
  wasAccepted = false;
  readonly #shown: Buffer;
  readonly #signingKey: SigningKey;

  constructor(shown: Buffer, signingKey: SigningKey) {
    super();
    this.#shown = shown;
    this.#signingKey = signingKey;
  }

  getIdentities(done: IdentityCallback): void {
    done(null, [this.#shown]);
  }

  sign(_shown: unknown, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    if (typeof options === 'function') return this.sign(_shown, data, {}, options);
    this.wasAccepted = true;
    if ('socket' in this.#signingKey) {
      new ssh2.OpenSSHAgent(this.#signingKey.socket).sign(this.#signingKey.key, data, options, done);
      return;
    }
    const signature: Buffer | Error = this.#signingKey.privateKey.sign(data, options.hash);
    if (signature instanceof Error) done?.(signature);
    else done?.(null, signature);
  }
}
