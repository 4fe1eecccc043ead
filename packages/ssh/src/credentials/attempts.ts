import type { Environment } from '@bowline/kit';
import type { AnyAuthMethod, KeyboardInteractiveAuthMethod } from 'ssh2';
import type { Target } from '../hosts/target.ts';
import { type AgentKey, agentKeys } from './agent.ts';
import { readIdentity } from './identity.ts';

/** Hardened servers hang up after three failures. */
const KEYS_BEFORE_PASSWORD = 2;

export interface Attempt {
  /** For a person. */
  label: string;
  /** The method's name in the protocol. */
  method: 'publickey' | 'password' | 'keyboard-interactive';
  auth: AnyAuthMethod;
}

export interface Credentials {
  attempts: Attempt[];
  /** Why a credential cannot be offered. It matters only if no other works. */
  faults: string[];
}

/** Gives the password to the first hidden prompt, and to no other: a second one asks for a code or a new password. */
function answerOnce(password: string): KeyboardInteractiveAuthMethod['prompt'] {
  const unused = [password];
  return (_name, _instructions, _language, prompts, finish) => {
    finish(prompts.map(({ echo }) => (echo ? '' : (unused.pop() ?? ''))));
  };
}

function passwordAttempts(username: string, password: string, variable: string): Attempt[] {
  const label = `the password in ${variable}`;
  return [
    { label, method: 'password', auth: { type: 'password', username, password } },
    {
      label,
      method: 'keyboard-interactive',
      auth: { type: 'keyboard-interactive', username, prompt: answerOnce(password) },
    },
  ];
}

/** The agent, the key files, then the password; but an agent's many keys never use up the tries that those need. */
export async function credentialsOf(target: Target, env: Environment): Promise<Credentials> {
  const { user: username, agentSocket, passwordVariable } = target;
  const identities = await Promise.all(target.identityFiles.map(readIdentity));
  const held = agentSocket ? await agentKeys(agentSocket) : [];
  const faults = held ? [] : [`The SSH agent at ${agentSocket} does not answer.`];
  const fromAgent = ({ agent }: AgentKey, label = 'the SSH agent'): Attempt => ({
    label,
    method: 'publickey',
    auth: { type: 'agent', username, agent },
  });

  const named: Attempt[] = [];
  const others = new Set(held);
  for (const { file, publicKey, privateKey: key, fault } of identities) {
    const copy = held?.find((candidate) => publicKey?.equals(candidate.publicKey));
    if (copy) {
      if (others.delete(copy)) named.push(fromAgent(copy, `the SSH agent’s copy of ${file}`));
    } else if (key) named.push({ label: file, method: 'publickey', auth: { type: 'publickey', username, key } });
    else faults.push(fault);
  }

  const unnamed = target.identitiesOnly ? [] : [...others].map((key) => fromAgent(key));
  const attempts = held?.length === 1 ? [...unnamed, ...named] : [...named, ...unnamed];
  if (passwordVariable) {
    const password = env[passwordVariable];
    const place = Math.max(KEYS_BEFORE_PASSWORD, attempts.findLastIndex((attempt) => named.includes(attempt)) + 1);
    if (password) attempts.splice(place, 0, ...passwordAttempts(username, password, passwordVariable));
    else faults.push(`The environment variable ${passwordVariable}, named by password_env, is not set.`);
  }
  if (attempts.length === 0 && faults.length === 0) {
    faults.push(
      'No identity_file is given, and no SSH agent holds a key. Name a key file, or have the user ssh-add one.',
    );
  }
  return { attempts, faults };
}
