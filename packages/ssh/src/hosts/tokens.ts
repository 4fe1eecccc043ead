// The tokens and variables of ssh_config(5). `ssh -G` leaves them in some of the settings that it prints.
import { type Environment, expandHome } from '@bowline/kit';

/** The value of each token, by its letter. */
export type Tokens = Partial<Record<string, string>>;

/** These depend on the account, or on the release of OpenSSH, so ssh is made to expand them. */
const TOKENS_FROM_SSH = ['C', 'i', 'L', 'l', 'u'];

/** A ControlPath that `ssh -G` prints expanded, and never opens. */
export const TOKEN_PROBE = TOKENS_FROM_SSH.map((letter) => `/%${letter}`).join('');

export function tokensFromProbe(expanded: string): Tokens {
  const [, ...values] = expanded.split('/');
  return Object.fromEntries(TOKENS_FROM_SSH.map((letter, index) => [letter, values[index]]));
}

function valueOfToken(letter: string, tokens: Tokens): string {
  const value = letter === '%' ? '%' : tokens[letter];
  if (value === undefined) throw new Error(`%${letter} is not a token`);
  return value;
}

/** It has no variables of its own: `${NAME}` is left to the shell. */
export function expandCommand(command: string, tokens: Tokens): string {
  return command.replace(/%(.)/g, (whole, letter: string) => (letter === '%' ? '%' : (tokens[letter] ?? whole)));
}

/** Throws at an unknown token, or a variable that is not set. What a value holds is not expanded again. */
export function expandPath(path: string, tokens: Tokens, env: Environment): string {
  const withTilde = path.replace(`~${tokens.u}/`, '~/');
  const expanded = withTilde.replace(/%(.?)|\$\{([^}]*)\}/g, (_, letter: string | undefined, variable: string) => {
    if (letter !== undefined) return valueOfToken(letter, tokens);
    const value = env[variable];
    if (value === undefined) throw new Error(`the variable ${variable} is not set`);
    return value;
  });
  return expandHome(expanded, env);
}
