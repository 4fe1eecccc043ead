import { ConfigError, type Environment, messageOf, RefusedError, untilAborted } from '@bowline/kit';
import ssh2, { type AuthHandlerMiddleware } from 'ssh2';
import { credentialsOf } from '../credentials/attempts.ts';
import { Negotiation } from '../credentials/negotiation.ts';
import { type HostKey, HostKeyCheck, type TrustOptions } from '../host-keys/host-key-check.ts';
import { loginOf, type Target } from '../target.ts';
import { algorithmsFor, explainMismatch } from './algorithms.ts';
import type { Connection } from './connection.ts';
import { ServerNotes } from './server-notes.ts';
import { overCommand, overJump, overTcp, type Transport } from './transport.ts';

const LOGIN_SECONDS = 20;
const KEEPALIVE = { keepaliveInterval: 10_000, keepaliveCountMax: 3 };

export interface LoginOptions {
  trust: TrustOptions;
  env: Environment;
  signal: AbortSignal;
}

/** Speaks SSH over the transport until the server has let us in. */
async function handshake(
  target: Target,
  transport: Transport,
  check: HostKeyCheck,
  negotiation: Negotiation,
): Promise<Connection> {
  const client = new ssh2.Client();
  const closing = new AbortController();
  const closed = new Promise<void>((resolve) => closing.signal.addEventListener('abort', () => resolve()));
  const close = () => {
    if (closing.signal.aborted) return;
    closing.abort();
    client.end();
    transport.close();
  };
  const server = new ServerNotes();
  let accepted: { blob: Buffer; hostKey: HostKey } | undefined;

  await new Promise<void>((resolve, reject) => {
    const fail = (error: Error) => {
      reject(error);
      close();
    };
    client
      .on('ready', resolve)
      .on('change password', () => fail(new Error('the password has expired.')))
      .on('end', () => fail(new Error('the connection was closed.')))
      .on('close', () => fail(new Error('the connection was closed.')))
      .on('error', (error) => {
        // ssh2 goes on to the next credential after this one.
        if (error.level === 'agent') negotiation.addFault(`The SSH agent did not sign: ${error.message}.`);
        else if (!error.message.startsWith('Handshake failed: no matching')) fail(error);
        else fail(new Error(`${error.message}. ${explainMismatch(target, server.lastAlgorithms)}`));
      })
      .connect({
        ...KEEPALIVE,
        sock: transport.stream,
        username: target.user,
        readyTimeout: 0,
        algorithms: algorithmsFor(target, check.algorithms()),
        // Must stay synchronous: ssh2 takes a promise for a yes.
        hostVerifier(blob: Buffer) {
          try {
            // The key is shown again whenever the session's keys are renewed, when its certificate may have expired.
            if (!accepted?.blob.equals(blob)) accepted = { blob: Buffer.from(blob), hostKey: check.judge(blob) };
            return true;
          } catch (refusal) {
            reject(refusal as Error);
            return false;
          }
        },
        authHandler: ((methods) => negotiation.next(methods)) satisfies AuthHandlerMiddleware,
        debug: (line) => server.read(line),
      });
  });

  try {
    if (!accepted) throw new Error('it showed no host key.');
    if (accepted.hostKey.status === 'pinned') check.pin(accepted.blob);
  } catch (error) {
    close();
    throw error;
  }
  return {
    software: server.software,
    forcesCommand: () => server.forcesCommand || negotiation.forcesCommand,
    client,
    user: target.user,
    hostKey: accepted.hostKey,
    credential: negotiation.lastOffered,
    openedAt: performance.now(),
    isOpen: () => !closing.signal.aborted,
    closed,
    close,
  };
}

/** A new connection to the target, through its jumps, each with its own host key check and credentials. */
export async function logIn(target: Target, options: LoginOptions): Promise<Connection> {
  const { trust, env } = options;
  const cannotLogIn = `Cannot log in to ${target.name} (${loginOf(target)})`;
  const credentials = await credentialsOf(target, env);
  if (credentials.attempts.length === 0) throw new ConfigError(`${cannotLogIn}. ${credentials.faults.join(' ')}`);
  const negotiation = new Negotiation(target.user, credentials);
  const check = await HostKeyCheck.read(target, trust);
  const jump = target.jump && (await logIn(target.jump, options));

  const timeout = AbortSignal.timeout(LOGIN_SECONDS * 1000);
  const signal = AbortSignal.any([options.signal, timeout]);
  let transport: Transport | undefined;
  try {
    if (jump) transport = await overJump(jump, target, signal);
    else if (target.proxyCommand) transport = overCommand(target.proxyCommand, env);
    else transport = await overTcp(target, signal);
    return await untilAborted(handshake(target, transport, check, negotiation), signal);
  } catch (error) {
    transport?.close();
    if (error instanceof RefusedError) throw error;
    const silence = transport ? 'it took the connection, but did not finish the SSH handshake' : 'it did not answer';
    const reason = timeout.aborted ? `${silence} in ${LOGIN_SECONDS} seconds` : messageOf(error).replace(/\.$/, '');
    const proxyStderr = await transport?.lastWords?.();
    const sentences = [`${cannotLogIn}: ${reason}.`];
    if (negotiation.hasBegun) sentences.push(negotiation.summary());
    if (proxyStderr) sentences.push(`The ProxyCommand said: ${proxyStderr}`);
    throw new Error(sentences.join(' '), { cause: error });
  }
}
