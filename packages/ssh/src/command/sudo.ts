import { ConfigError, type Environment, RefusedError, requireVariable } from '@bowline/kit';
import type { Target } from '../target.ts';

/** A password for sudo, or none, and what has come of it. Hosts that share a password may share an account too. */
export class Sudo {
  readonly password: string | undefined;
  readonly #acceptedOn = new Set<string>();
  #wasRefused = false;
  #lastUnaskedTry: Promise<unknown> = Promise.resolve();

  constructor(password: string | undefined) {
    this.password = password;
  }

  noteAccepted(host: string): void {
    this.#acceptedOn.add(host);
  }

  noteRefused(host: string): void {
    this.#acceptedOn.delete(host);
    this.#wasRefused = true;
  }

  /**
   * For a use of sudo that comes before any question. Where the password has not worked yet, such uses take turns, and
   * end at its first refusal. A model could otherwise lock the account by calling again and again.
   */
  useUnasked<Result>(host: string, work: () => Promise<Result>): Promise<Result> {
    if (this.password === undefined || this.#acceptedOn.has(host)) return work();
    const result = this.#lastUnaskedTry.then(() => {
      if (!this.#wasRefused || this.#acceptedOn.has(host)) return work();
      throw new RefusedError(
        `Refused: sudo has refused this password, so it is not tried again unasked on ${host}. Mend sudo_password_env and restart, or first get it accepted there in a call of ssh with sudo.`,
      );
    });
    this.#lastUnaskedTry = result.catch(() => {});
    return result;
  }
}

/** Each server's `Sudo`s, by the variable that holds the password. */
const known = new WeakMap<Environment, Map<string, Sudo>>();

/** How to use sudo on this host. Throws if the password that the config names cannot be had. */
export function sudoOn({ name, sudoPasswordVariable: variable }: Target, env: Environment): Sudo {
  if (!variable) return new Sudo(undefined);
  const value = requireVariable(env, variable, `sudo_password_env of ${name}`);
  // A value that was read from a file often ends as its line did.
  const password = value.replace(/\r?\n$/, '');
  if (/[\r\n]/.test(password)) throw new ConfigError(`${variable} has several lines, and sudo reads only one.`);
  const byVariable = known.get(env) ?? new Map<string, Sudo>();
  const sudo = byVariable.get(variable) ?? new Sudo(password);
  known.set(env, byVariable.set(variable, sudo));
  return sudo;
}
