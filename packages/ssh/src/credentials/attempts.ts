import type { Environment } from '@bowline/kit';
import type { AnyAuthMethod, KeyboardInteractiveAuthMethod, Prompt } from 'ssh2';
import { validityFault } from '../keys/certificate.ts';
import type { Target } from '../target.ts';
import { type KeyOffer, keyOffersOf } from './key-offers.ts';
import { Signer } from './signer.ts';
import { describeCertificate, doubtAbout } from './user-certificate.ts';

/** Hardened servers hang up after three failures. */
const KEYS_BEFORE_PASSWORD = 2;

export interface Attempt {
  /** What messages call the credential. */
  label: string;
  /** The method's name in the protocol. */
  method: 'publickey' | 'password' | 'keyboard-interactive';
  auth: AnyAuthMethod;
  /** Whether the host accepted it, and it is a certificate that runs one fixed command. */
  forcesCommand?(): boolean;
}

export interface Credentials {
  attempts: Attempt[];
  /** Why a credential cannot be offered, or is likely to be refused. It matters only if no other works. */
  faults: string[];
  /** What each certificate that has no such fault says. */
  certificates: string[];
}

/** Gives the password to the first hidden prompt, and to no other: a second one asks for a code or a new password. */
function answerOnce(password: string): KeyboardInteractiveAuthMethod['prompt'] {
  let isUsed = false;
  function answer({ echo }: Prompt): string {
    if (echo || isUsed) return '';
    isUsed = true;
    return password;
  }
  return (_name, _instructions, _language, prompts, finish) => finish(prompts.map(answer));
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

function keyAttempt(username: string, { label, shown, certificate, signingKey }: KeyOffer): Attempt {
  if (!certificate && 'privateKey' in signingKey) {
    return { label, method: 'publickey', auth: { type: 'publickey', username, key: signingKey.privateKey } };
  }
  const signer = new Signer(shown, signingKey);
  const hasForcedCommand = certificate?.criticalOptions.includes('force-command') ?? false;
  return {
    label,
    method: 'publickey',
    auth: { type: 'agent', username, agent: signer },
    forcesCommand: () => hasForcedCommand && signer.wasAccepted,
  };
}

function reviewCertificates(offers: KeyOffer[], user: string): { doubts: string[]; descriptions: string[] } {
  const doubts: string[] = [];
  const descriptions: string[] = [];
  for (const { label, certificate } of offers) {
    if (!certificate) continue;
    const subject = label.charAt(0).toUpperCase() + label.slice(1);
    const doubt = doubtAbout(certificate, user);
    if (doubt) doubts.push(`${subject} ${doubt}`);
    else descriptions.push(`${subject} ${describeCertificate(certificate)}`);
  }
  return { doubts, descriptions };
}

const isUntimely = ({ certificate }: KeyOffer): boolean => Boolean(certificate && validityFault(certificate));

/**
 * What to offer the server, in order: the agent, the key files, then the password. Servers allow few tries, so if the
 * agent holds several keys the named key files go first, and the password does not wait for all of the agent's keys.
 */
export async function credentialsOf(target: Target, env: Environment): Promise<Credentials> {
  const { user: username, passwordVariable } = target;
  const { fromFiles, fromAgent, keysInAgent, faults: keyFaults } = await keyOffersOf(target);
  const isAgentFirst = keysInAgent === 1 && target.certificateFiles.length === 0;
  let offers = isAgentFirst ? [...fromAgent, ...fromFiles] : [...fromFiles, ...fromAgent];
  if (target.usesDefaultKeys) {
    // Nobody chose these files for this host. As in OpenSSH, they wait for all that the agent holds.
    const needsFile = ({ signingKey }: KeyOffer) => Number('privateKey' in signingKey);
    offers = offers.toSorted((a, b) => needsFile(a) - needsFile(b));
  }
  const { doubts, descriptions } = reviewCertificates(offers, username);
  const faults = [...target.configFaults, ...keyFaults, ...doubts];

  const timely = offers.filter((offer) => !isUntimely(offer));
  const attempts = timely.map((offer) => keyAttempt(username, offer));
  if (passwordVariable) {
    const password = env[passwordVariable];
    const afterKeyFiles = timely.findLastIndex((offer) => fromFiles.includes(offer)) + 1;
    const position = Math.max(KEYS_BEFORE_PASSWORD, afterKeyFiles);
    if (password) attempts.splice(position, 0, ...passwordAttempts(username, password, passwordVariable));
    else faults.push(`The environment variable ${passwordVariable}, named by password_env, is not set.`);
  }
  // The host's clock decides, so these get a try too, but use up none that another credential needs.
  attempts.push(...offers.filter((offer) => !timely.includes(offer)).map((offer) => keyAttempt(username, offer)));

  if (attempts.length === 0 && faults.length === 0) {
    faults.push(
      'No identity_file is given, and no SSH agent holds a key. Name a key file, or have the user ssh-add one.',
    );
  }
  return { attempts, faults, certificates: descriptions };
}
